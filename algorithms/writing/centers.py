"""The layers of centers: new, all, closed, and those of the best plan."""

from __future__ import annotations

from typing import Any

import numpy as np
from qgis.core import (
    QgsCoordinateTransform,
    QgsFeature,
    QgsField,
    QgsGeometry,
    QgsPointXY,
    QgsWkbTypes,
)

from ...core.arrays import Floats
from ...core.progress import Progress
from ..messages.summaries import destinations
from ..naming import Centers, fixed_names
from ..outcome import Advice, Outcome
from ..reading.frame import Frame, wgs84
from ..reading.study import Study
from ..styles.centers import best_style, centers_style, closed_style, counts_style
from ..styles.legend import Legend
from .fields import Columns, feature_of, fields_of, unused_name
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
CLOSED: Columns = {"CENTER": str, "DEMAND_OLD": float, "HARM": float, "GOES_TO": str}
Extras = dict[str, tuple[type, list[Any]]]  # further fields, with a value for each center


def center_values(centers: Centers, row: int) -> list[Any]:
    """The values of CENTER's fields."""
    loads = centers.loads
    figures = (loads.points, loads.demand, loads.mean_distance, loads.max_distance, loads.sse)
    fixed = int(row < centers.fixed_count)
    return [row, centers.names[row], fixed, *(column[row].item() for column in figures)]


def write_centers(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """The layers of centers."""
    centers, order, every = outcome.centers, outcome.order, range(len(outcome.centers.names))
    before = np.full(len(every), np.nan) if outcome.demand_before is None else outcome.demand_before
    more: Extras = {}
    if (usage := outcome.usage) is not None:
        limits = np.where(np.isinf(usage.capacity), np.nan, usage.capacity)
        more |= {"CAPACITY": (float, limits.tolist()), "USED": (float, usage.used.tolist())}
    if order is not None:
        none = [None] * centers.fixed_count
        more |= {
            "RANK": (int, none + order.ranks.tolist()),
            "GAIN": (float, none + order.gains.tolist()),
        }
    old: Extras = {"DEMAND_OLD": (float, before.tolist())}
    for name, rows, first in (
        ("OUTPUT_ALL_CENTERS", every, old),
        ("OUTPUT_NEW_CENTERS", centers.new, {}),
    ):
        features = _features(study.frame, centers, rows, first, more)
        outputs.write_layer(
            name,
            _layout(study, first, more),
            features,
            progress,
            centers_style(legend, existing=rows is every),
        )
    if (best := outcome.best_centers) is not None:
        features = _features(study.frame, best, best.new, {}, {})
        outputs.write_layer(
            "OUTPUT_BEST_CENTERS",
            _layout(study, {}, {}),
            features,
            progress,
            best_style(len(best.new)),
        )


def write_centers_by_count(
    outputs: Outputs, study: Study, advice: Advice, progress: Progress
) -> None:
    """The new centers of every count in one layer."""
    counted: list[Extras] = [
        {"NEW_COUNT": (int, [len(each.new)] * len(each.names))} for each in advice.centers
    ]
    features = (
        feature
        for each, extras in zip(advice.centers, counted)
        for feature in _features(study.frame, each, each.new, extras, {})
    )
    style = counts_style(
        [step.count for step in advice.steps if step.count], advice.suggested.count
    )
    outputs.write_layer(
        "OUTPUT_NEW_CENTERS", _layout(study, counted[0], {}), features, progress, style
    )


def write_closed(outputs: Outputs, study: Study, outcome: Outcome, progress: Progress) -> None:
    """The facilities that close, with their own fields last."""
    if not outputs.wants("OUTPUT_CLOSED"):
        return
    fields, fixed, names = fields_of({**CLOSED, **POSITION}), study.fixed, fixed_names(study)
    for own in map(QgsField, fixed.fields):
        own.setName(unused_name(own.name(), fields.names()))
        fields.append(own)
    places = _positions(study.frame, fixed.xy[[each.site for each in outcome.closures]])
    features = (
        _feature(
            [names[each.site], each.demand, each.harm, destinations(outcome.centers, each)],
            position,
            fixed.features[each.site].attributes(),
        )
        for each, position in zip(outcome.closures, places)
    )
    layout = Layout(fields, QgsWkbTypes.Type.Point, study.frame.crs)
    outputs.write_layer("OUTPUT_CLOSED", layout, features, progress, closed_style(len(places)))


def _layout(study: Study, first: Extras, last: Extras) -> Layout:
    before, after = ({name: kind for name, (kind, _) in each.items()} for each in (first, last))
    fields = fields_of({**CENTER, **before, **POSITION, **after})
    return Layout(fields, QgsWkbTypes.Type.Point, study.frame.crs)


def _features(frame: Frame, centers: Centers, rows: range, first: Extras, last: Extras) -> Features:
    """The centers in these rows, with extra values before and after their position."""
    for row, position in zip(rows, _positions(frame, centers.xy[list(rows)])):
        before, after = ([values[row] for _, values in each.values()] for each in (first, last))
        yield _feature([*center_values(centers, row), *before], position, after)


def _feature(before: list[Any], position: list[float], after: list[Any]) -> QgsFeature:
    return feature_of(
        [*before, *position, *after], QgsGeometry.fromPointXY(QgsPointXY(*position[:2]))
    )


def _positions(frame: Frame, xy: Floats) -> list[list[float]]:
    return np.hstack([xy, _degrees(frame, xy)]).tolist()


def _degrees(frame: Frame, xy: Floats) -> Floats:
    """WGS 84 longitude and latitude, or NaN for a plane that has no place on the Earth."""
    if not QgsCoordinateTransform(frame.crs, wgs84(), frame.transforms).isValid():
        return np.full_like(xy, np.nan)
    degrees = frame.transform(xy, frame.crs, wgs84())
    if np.isnan(degrees).any():
        return np.full_like(xy, np.nan)
    return np.where(degrees > 180, degrees - 360, degrees)
