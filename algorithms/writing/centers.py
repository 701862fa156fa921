"""OUTPUT_NEW_CENTERS and OUTPUT_ALL_CENTERS."""

from __future__ import annotations

from typing import Any

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsGeometry, QgsPointXY, QgsWkbTypes

from ...core.arrays import Floats
from ...core.progress import Progress
from ..outcome import Advice, Centers, Outcome
from ..reading.frame import Frame, wgs84
from ..reading.study import Study
from ..styles.legend import Legend
from ..styles.renderers import centers_style, counts_style
from .fields import Columns, feature_of, fields_of
from .layouts import Features, Layout
from .outputs import Outputs

CENTER: Columns = {
    "CLUSTER_ID": int,
    "CENTER": str,
    "IS_FIXED": int,
    "POINTS": int,
    "DEMAND": float,
    "MEAN_DIST": float,
    "MAX_DIST": float,
    "SSE": float,
}
# As fields too, since a spreadsheet has no geometry.
POSITION: Columns = dict.fromkeys(("X", "Y", "LON", "LAT"), float)


def center_values(centers: Centers, row: int) -> list[Any]:
    """The values of CENTER's fields."""
    loads = centers.loads
    figures = (loads.points, loads.demand, loads.mean_distance, loads.max_distance, loads.sse)
    fixed = int(row < centers.fixed_count)
    return [row, centers.names[row], fixed, *(column[row].item() for column in figures)]


def write_centers(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Both layers of centers."""
    centers, before = outcome.centers, outcome.demand_before
    every = range(len(centers.names))
    old = [None] * len(every) if before is None else before.tolist()
    features = _features(study.frame, centers, {row: [old[row]] for row in every})
    layout, style = _layout(study, {"DEMAND_OLD": float}), centers_style(legend, every)
    outputs.write_layer("OUTPUT_ALL_CENTERS", layout, features, progress, style)
    features = _features(study.frame, centers, {row: [] for row in centers.new})
    layout, style = _layout(study, {}), centers_style(legend, centers.new)
    outputs.write_layer("OUTPUT_NEW_CENTERS", layout, features, progress, style)


def write_centers_by_count(
    outputs: Outputs, study: Study, advice: Advice, progress: Progress
) -> None:
    """The new centers of every count in one layer."""
    features = (
        feature
        for each in advice.centers
        for feature in _features(study.frame, each, {row: [len(each.new)] for row in each.new})
    )
    style = counts_style(
        [step.count for step in advice.steps if step.count], advice.suggested.count
    )
    layout = _layout(study, {"NEW_COUNT": int})
    outputs.write_layer("OUTPUT_NEW_CENTERS", layout, features, progress, style)


def _layout(study: Study, extra: Columns) -> Layout:
    fields = fields_of({**CENTER, **extra, **POSITION})
    return Layout(fields, QgsWkbTypes.Type.Point, study.frame.crs)


def _features(frame: Frame, centers: Centers, extras: dict[int, list[Any]]) -> Features:
    """The centers in these rows, each with its extra values."""
    xy = centers.xy[list(extras)]
    positions = np.hstack([xy, _degrees(frame, xy)]).tolist()
    for (row, extra), position in zip(extras.items(), positions):
        point = QgsGeometry.fromPointXY(QgsPointXY(*position[:2]))
        yield feature_of([*center_values(centers, row), *extra, *position], point)


def _degrees(frame: Frame, xy: Floats) -> Floats:
    """WGS 84 longitude and latitude, or NaN for a plane that has no place on the Earth."""
    if not QgsCoordinateTransform(frame.crs, wgs84(), frame.transforms).isValid():
        return np.full_like(xy, np.nan)
    degrees = frame.transform(xy, frame.crs, wgs84())
    if np.isnan(degrees).any():
        return np.full_like(xy, np.nan)
    return np.where(degrees > 180, degrees - 360, degrees)
