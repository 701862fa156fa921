"""Small road layers in which a trip is 2,000 m on the direct way and 5,000 m on the detour."""

import json
from functools import partial
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest

from fckmeans.algorithms.parameters.inputs import Mode
from fckmeans.tests.helpers import layer, refusal_by, run

DRIVING, WALKING, CYCLING = map(int, Mode)
FASTEST = {"STRATEGY": 1}
FROM_THE_CENTER = {"TRAVEL_DIRECTION": 1}
CLINIC, HOME = (0, 0), (2000, 0)
DIRECT, DETOUR = [CLINIC, (1000, 0), HOME], [CLINIC, (0, 1500), (2000, 1500), HOME]
STREET = {"highway": "residential"}


def to_degrees(metres):
    """East and north of a spot on the equator, to OpenStreetMap's seven decimals."""
    return np.round(np.divide(metres, (111_319.491, 110_574.276)) + np.array([10, 0]), 7).tolist()


def points(spots, name="demand", **columns):
    return layer(to_degrees(spots), "EPSG:4326", name, **columns)


def shapes(kind, *outlines, name="barriers"):
    texts = [",".join(f"{x} {y}" for x, y in to_degrees(each)) for each in outlines]
    wkts = [f"Polygon(({each}))" if kind == "Polygon" else f"{kind}({each})" for each in texts]
    return layer(wkts, "EPSG:4326", name, kind)


def box(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


def write_geojson(folder, *lines):
    """Each line is its vertices in metres, and its fields."""
    features = [
        {
            "type": "Feature",
            "properties": fields,
            "geometry": {"type": "LineString", "coordinates": to_degrees(line)},
        }
        for line, fields in lines
    ]
    path = folder / f"roads{len(list(folder.iterdir()))}.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return str(path)


def write_osm(folder, *ways, nodes=None):
    """Each way is its vertices in metres, and its tags. `nodes` has the tags of some vertices."""

    def to_xml(tags):
        return "".join(f"<tag k={quoteattr(k)} v={quoteattr(v)}/>" for k, v in tags.items())

    spots = list(dict.fromkeys(spot for line, _ in ways for spot in line))
    elements = [
        f'<node id="{i}" lon="{x:.7f}" lat="{y:.7f}">{to_xml((nodes or {}).get(spot, {}))}</node>'
        for i, (spot, (x, y)) in enumerate(zip(spots, to_degrees(spots)), 1)
    ]
    for i, (line, tags) in enumerate(ways, 1):
        references = "".join(f'<nd ref="{spots.index(spot) + 1}"/>' for spot in line)
        elements.append(f'<way id="{i}">{references}{to_xml(tags)}</way>')
    path = folder / f"roads{len(list(folder.iterdir()))}.osm"
    path.write_text(f'<?xml version="1.0"?><osm version="0.6">{"".join(elements)}</osm>')
    return str(path)


def travel(network, homes=(HOME,), clinics=(CLINIC,), name="evaluate", **more):
    given = {"INPUT": points(homes), "FIXED": points(clinics, "clinics"), "NETWORK": network}
    return run(name, **{**given, **more})


def trips(network, *places, **more):
    """To compare with round figures."""
    return pytest.approx(travel(network, *places, **more).column("DISTANCE"), rel=1e-4, abs=1e-3)


refused = partial(refusal_by, travel)
