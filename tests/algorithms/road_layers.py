"""Small road layers in which a trip is 2,000 m on the direct way and 5,000 m on the detour."""

from functools import partial
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest

from fckmeans.algorithms.parameters.inputs import Mode
from fckmeans.tests.geometries import corners_of, geojson, line_string, polygon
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
    to_wkt = {"Polygon": polygon, "LineString": line_string}[kind]
    wkts = [to_wkt(to_degrees(each), origin=0) for each in outlines]
    return layer(wkts, "EPSG:4326", name, kind)


def around(*extent):
    """The vertices of a line that runs once around a rectangle."""
    corners = corners_of(*extent)
    return [*corners, corners[0]]


def write_geojson(folder, *lines):
    """Each line is its vertices in metres, and its fields."""
    geometries = [{"type": "LineString", "coordinates": to_degrees(line)} for line, _ in lines]
    path = folder / f"roads{len(list(folder.iterdir()))}.geojson"
    return geojson(path, geometries, [fields for _, fields in lines])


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
    """The trips, as a list that equals any list of nearly the same figures."""
    return pytest.approx(travel(network, *places, **more).column("DISTANCE"), rel=1e-4, abs=1e-3)


refused = partial(refusal_by, travel)
