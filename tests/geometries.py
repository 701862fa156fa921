"""Building shapes as WKT, and layers of them. Coordinates are offsets from `origin`."""

import json

import numpy as np

from fckmeans.tests.helpers import ORIGIN, UTM, layer

# This is the mean distance from the middle of a square whose side is 1.
MEAN_IN_A_SQUARE = (np.sqrt(2) + np.arcsinh(1)) / 6


def coordinates(vertices, origin=ORIGIN):
    return ",".join(f"{x!r} {y!r}" for x, y in np.add(vertices, origin).tolist())


def corners_of(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


def ring(vertices, origin=ORIGIN):
    return f"({coordinates([*vertices, vertices[0]], origin)})"


def outline(west, south, east, north, origin=ORIGIN):
    return ring(corners_of(west, south, east, north), origin)


def polygon(vertices, origin=ORIGIN):
    return f"Polygon({ring(vertices, origin)})"


def box(west, south, east, north, origin=ORIGIN):
    return polygon(corners_of(west, south, east, north), origin)


def line_string(vertices, origin=ORIGIN):
    return f"LineString({coordinates(vertices, origin)})"


def boxes(*extents, name="areas", **columns):
    """A layer of rectangles in UTM, each given as (west, south, east, north)."""
    return layer([box(*extent) for extent in extents], UTM, name, "Polygon", **columns)


def roads(*lines, **columns):
    """A layer of lines in UTM, each given as its vertices."""
    return layer([line_string(line) for line in lines], UTM, "roads", "LineString", **columns)


def geojson(path, geometries, properties=None):
    """Write GeoJSON geometries as they are, even if they are malformed or of mixed types."""
    features = [
        {"type": "Feature", "properties": values, "geometry": geometry}
        for geometry, values in zip(geometries, properties or [{}] * len(geometries))
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return str(path)
