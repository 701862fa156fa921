"""Writing OUTPUT_LINES, a line from each demand feature to its center."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from qgis.core import QgsGeometry, QgsWkbTypes

from ...core.arrays import NO_CENTER, Floats, Mask, chunks
from ...core.geometry.space import GROUND
from ...core.geometry.vectors import unit
from ...core.progress import Progress
from ...core.travel.roads.network import Network
from ..outcome import Outcome
from ..reading import antimeridian
from ..reading.geometries import build_multiline
from ..reading.spatial import SpatialContext, get_wgs84
from ..reading.study import Study
from ..styles.catchments import build_lines_style
from ..styles.legend import Legend
from .demand import LABEL_FIELDS
from .fields import make_feature, make_fields
from .layouts import Features, LayerSchema
from .outputs import Outputs
from .roads import build_routes

LONGEST_SEGMENT = 100_000  # A line of more metres gets vertices, so that it follows the Earth.


def write_lines(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Write routes along the roads if there are any, and otherwise direct lines."""
    fields = make_fields({**LABEL_FIELDS, "WEIGHT": float})
    layout = LayerSchema(fields, QgsWkbTypes.Type.MultiLineString, study.spatial.crs)
    features = _build_features(study, outcome, progress)
    outputs.write_layer("OUTPUT_LINES", layout, features, progress, build_lines_style(legend))


def _build_features(study: Study, outcome: Outcome, progress: Progress) -> Features:
    centers, trips, travel = outcome.centers, outcome.after.features, study.problem.travel
    by_road = isinstance(travel, Network) and build_routes(study, travel, outcome, progress)
    for feature, line in by_road or _build_direct_lines(study, outcome, progress):
        label, distance = trips.labels.item(feature), trips.distances.item(feature)
        fixed, weight = int(label < centers.fixed_count), study.demand.weights.item(feature)
        yield make_feature([label, centers.names[label], fixed, distance, weight], line)


def _build_direct_lines(
    study: Study, outcome: Outcome, progress: Progress
) -> Iterator[tuple[int, QgsGeometry]]:
    """Yield the index of each served feature, and the shortest line from it to its center."""
    spatial, centers, labels = study.spatial, outcome.centers, outcome.after.features.labels
    served = np.flatnonzero(labels != NO_CENTER)
    for some in chunks(len(served), 64):
        progress()
        features = served[some]
        starts, ends = study.centroids[features], centers.points[labels[features]]
        lengths = spatial.space.distance(starts, ends)
        segments = np.stack([study.demand.xy[features], centers.xy[labels[features]]], axis=1)
        curved = _find_curved(spatial, segments, lengths)
        for index, feature in enumerate(features.tolist()):
            parts = [segments[index]]
            if curved[index]:
                parts = _trace_great_circle(spatial, starts[index], ends[index], lengths[index])
            yield feature, build_multiline(parts)


def _find_curved(spatial: SpatialContext, segments: Floats, lengths: Floats) -> Mask:
    """Mark the (n, 2, 2) segments that are long, or would run the wrong way round the map."""
    if not spatial.ground:
        return np.zeros(len(segments), bool)
    degrees = spatial.transform(segments.reshape(-1, 2), spatial.crs, get_wgs84())
    if not spatial.crs.isGeographic():
        degrees = antimeridian.wrap(degrees, spatial.west)
    crosses = antimeridian.find_crossings(degrees.reshape(-1, 2, 2))[:, 0]
    return crosses | (lengths > LONGEST_SEGMENT)


def _trace_great_circle(
    spatial: SpatialContext, start: Floats, end: Floats, length: float
) -> list[Floats]:
    """Return the line between two of the core's points, split at the edge of the layer's map."""
    path = unit(np.array([start, end]))
    for _ in range(math.ceil(math.log2(max(length / LONGEST_SEGMENT, 1)))):
        path = np.insert(path, range(1, len(path)), unit(path[:-1] + path[1:] + 1e-15), axis=0)
    degrees = antimeridian.wrap(GROUND.to_degrees(path), spatial.west)
    parts = antimeridian.split_line(degrees, spatial.west)
    for part in parts:
        part[:, 0] = part[:, 0].clip(*antimeridian.get_edges(spatial.west))
    projected = (spatial.transform(part, get_wgs84(), spatial.crs) for part in parts)
    return [part[~np.isnan(part).any(axis=1)] for part in projected]
