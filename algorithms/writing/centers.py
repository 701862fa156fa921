"""OUTPUT_NEW_CENTERS and OUTPUT_ALL_CENTERS."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsFeature, QgsGeometry, QgsPointXY, QgsWkbTypes

from ...core.progress import Progress
from ..outcome import Advice, Centers, Outcome
from ..reading.study import Study
from ..styles.legend import Legend
from ..styles.renderers import centers_style, counts_style
from .fields import Columns, feature_of, fields_of
from .outputs import Outputs
from .sinks import Layout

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
    new = (_feature(centers, row) for row in centers.new)
    with_old = (
        _feature(centers, row, None if before is None else before[row].item()) for row in every
    )
    layout, style = _layout(study, {"DEMAND_OLD": float}), centers_style(legend, every)
    outputs.write_layer("OUTPUT_ALL_CENTERS", layout, with_old, progress, style)
    layout, style = _layout(study, {}), centers_style(legend, centers.new)
    outputs.write_layer("OUTPUT_NEW_CENTERS", layout, new, progress, style)


def write_centers_by_count(
    outputs: Outputs, study: Study, advice: Advice, progress: Progress
) -> None:
    """The new centers of every count in one layer."""
    features = (
        _feature(centers, row, len(centers.new))
        for centers in advice.centers
        for row in centers.new
    )
    style = counts_style(
        [step.count for step in advice.steps if step.count], advice.suggested.count
    )
    layout = _layout(study, {"NEW_COUNT": int})
    outputs.write_layer("OUTPUT_NEW_CENTERS", layout, features, progress, style)


def _layout(study: Study, extra: Columns) -> Layout:
    return Layout(fields_of({**CENTER, **extra}), QgsWkbTypes.Type.Point, study.frame.crs)


def _feature(centers: Centers, row: int, *extra: Any) -> QgsFeature:
    point = QgsGeometry.fromPointXY(QgsPointXY(*centers.xy[row].tolist()))
    return feature_of([*center_values(centers, row), *extra], point)
