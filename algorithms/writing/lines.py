"""OUTPUT_LINES: from each demand feature to its center."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from qgis.core import QgsGeometry, QgsLineString, QgsMultiLineString, QgsWkbTypes

from ...core.arrays import NO_CENTER, Floats, Mask, chunks
from ...core.geometry.space import GROUND
from ...core.geometry.vectors import unit
from ...core.progress import Progress
from ...core.travel.roads.network import Network
from ..outcome import Outcome
from ..reading.frame import EDGE, Frame, wgs84
from ..reading.study import Study
from ..styles.legend import Legend
from ..styles.renderers import lines_style
from .demand import LABEL_FIELDS
from .fields import make_feature, make_fields
from .layouts import Features, LayerSchema
from .outputs import Outputs
from .roads import cut_at_edge, routes_of

STRAIGHT = 100_000  # metres up to which a line needs no vertices to follow the Earth


def write_lines(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Along the roads, if any. A line is cut where it crosses the edge of the map."""
    fields = make_fields({**LABEL_FIELDS, "WEIGHT": float})
    layout = LayerSchema(fields, QgsWkbTypes.Type.MultiLineString, study.frame.crs)
    features = _features(study, outcome, progress)
    outputs.write_layer("OUTPUT_LINES", layout, features, progress.at(0), lines_style(legend))


def multiline(parts: list[list[list[float]]]) -> QgsGeometry:
    """A geometry from parts, each a list of x and a list of y."""
    lines = QgsMultiLineString()
    for xs, ys in parts:
        lines.addGeometry(QgsLineString(xs, ys))
    return QgsGeometry(lines)


def _features(study: Study, outcome: Outcome, progress: Progress) -> Features:
    centers, trips, travel = outcome.centers, outcome.after.features, study.problem.travel
    by_road = isinstance(travel, Network) and routes_of(study, travel, outcome, progress)
    for row, line in by_road or _straight(study, outcome, progress):
        label, distance = trips.labels.item(row), trips.distances.item(row)
        fixed, weight = int(label < centers.fixed_count), study.demand.weights.item(row)
        yield make_feature([label, centers.names[label], fixed, distance, weight], line)


def _straight(
    study: Study, outcome: Outcome, progress: Progress
) -> Iterator[tuple[int, QgsGeometry]]:
    frame, centers, everyone = study.frame, outcome.centers, outcome.after.features.labels
    served = np.flatnonzero(everyone != NO_CENTER)
    for some in chunks(len(served), 64):
        progress(some.start / len(served))
        rows = served[some]
        labels, points = everyone[rows], study.centroids[rows]
        lengths = frame.space.distance(points, centers.points[labels])
        ends = np.stack([study.demand.xy[rows], centers.xy[labels]], axis=2)  # (n, x and y, 2)
        bent = _bent(frame, ends, lengths)
        for index, (row, straight) in enumerate(zip(rows.tolist(), ends.tolist())):
            parts = [straight]
            if bent[index]:
                parts = _around(frame, points[index], centers.points[labels[index]], lengths[index])
            yield row, multiline(parts)


def _bent(frame: Frame, ends: Floats, distances: Floats) -> Mask:
    """Which lines are long, or would run the wrong way round the map."""
    if not frame.ground:
        return np.zeros(len(ends), bool)
    start, end = (frame.transform(ends[..., i], frame.crs, wgs84()) for i in (0, 1))
    if not frame.crs.isGeographic():
        start, end = frame.wrap(start), frame.wrap(end)
    return (distances > STRAIGHT) | (np.abs(start[:, 0] - end[:, 0]) > 180)


def _around(frame: Frame, start: Floats, end: Floats, distance: float) -> list[list[list[float]]]:
    """The shortest way over the Earth, cut at the map's edge."""
    path = unit(np.array([start, end]))
    for _ in range(math.ceil(math.log2(max(distance / STRAIGHT, 1)))):
        path = np.insert(path, range(1, len(path)), unit(path[:-1] + path[1:] + 1e-15), axis=0)
    parts = cut_at_edge(frame.wrap(GROUND.to_degrees(path)), frame.west)
    for part in parts:
        part[:, 0] = part[:, 0].clip(frame.west + EDGE, frame.west + 360 - EDGE)
    drawn = (frame.transform(part, wgs84(), frame.crs) for part in parts)
    return [part[~np.isnan(part).any(axis=1)].T.tolist() for part in drawn]
