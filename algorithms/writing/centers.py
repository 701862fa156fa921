"""The layers of centers: new, all, closed, and those of the best plan."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from qgis.core import (
    QgsCoordinateTransform,
    QgsDataSourceUri,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsWkbTypes,
)

from ...core.arrays import Floats
from ...core.progress import Progress
from ...i18n import tr
from ..messages.closures import destinations
from ..naming import Centers, fixed_names
from ..outcome import Advice, Outcome
from ..reading.frame import Frame, wgs84
from ..reading.study import Study
from ..styles.centers import best_style, centers_style, closed_style, counts_style
from ..styles.legend import Legend
from .carried import SOURCE_KEY, Column, carried_columns
from .fields import Columns, feature_of, fields_of
from .formats import SERVER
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
LAYERS = ("OUTPUT_ALL_CENTERS", "OUTPUT_NEW_CENTERS", "OUTPUT_BEST_CENTERS", "OUTPUT_CLOSED")
FACILITIES = 0  # their number among the layers of sites


class Added(NamedTuple):
    """What one layer has besides CENTER and POSITION."""

    first: Extras  # before the position
    last: Extras
    own: list[Column]


def center_values(centers: Centers, row: int) -> list[Any]:
    """The values of CENTER's fields."""
    loads = centers.loads
    figures = (loads.points, loads.demand, loads.mean_distance, loads.max_distance, loads.sse)
    fixed = int(row < centers.fixed_count)
    return [row, centers.names[row], fixed, *(column[row].item() for column in figures)]


def write_centers(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """The layers of centers: all, new, closed, and those of the best plan."""
    centers, every = outcome.centers, range(len(outcome.centers.names))
    before = np.full(len(every), np.nan) if outcome.demand_before is None else outcome.demand_before
    old: Extras = {"DEMAND_OLD": (float, before.tolist())}
    more = _plan_figures(outcome)
    own = _own_columns(outputs, study, [*more])
    of_sites = [column for column in own if column.parts.keys() - {FACILITIES}]
    for name, rows, first, carried in (
        ("OUTPUT_ALL_CENTERS", every, old, own),
        ("OUTPUT_NEW_CENTERS", centers.new, {}, of_sites),
    ):
        added, style = Added(first, more, carried), centers_style(legend, existing=rows is every)
        features = _features(study, centers, rows, added)
        outputs.write_layer(name, _layout(study, added), features, progress, style)
    if (best := outcome.best_centers) is not None:
        added, style = Added({}, {}, of_sites), best_style(len(best.new))
        features = _features(study, best, best.new, added)
        outputs.write_layer("OUTPUT_BEST_CENTERS", _layout(study, added), features, progress, style)
    _write_closed(outputs, study, outcome, [c for c in own if FACILITIES in c.parts], progress)


def write_centers_by_count(
    outputs: Outputs, study: Study, advice: Advice, progress: Progress
) -> None:
    """The new centers of every count in one layer."""
    own = [each for each in _own_columns(outputs, study, []) if each.parts.keys() - {FACILITIES}]
    added = [
        Added({"NEW_COUNT": (int, [len(each.new)] * len(each.names))}, {}, own)
        for each in advice.centers
    ]
    features = (
        feature
        for each, extras in zip(advice.centers, added)
        for feature in _features(study, each, each.new, extras)
    )
    style = counts_style(
        [step.count for step in advice.steps if step.count], advice.suggested.count
    )
    outputs.write_layer("OUTPUT_NEW_CENTERS", _layout(study, added[0]), features, progress, style)


def _write_closed(
    outputs: Outputs, study: Study, outcome: Outcome, own: list[Column], progress: Progress
) -> None:
    if not outputs.wants("OUTPUT_CLOSED"):
        return
    names, sites = fixed_names(study), [each.site for each in outcome.closures]
    features = (
        _feature(
            [
                names[each.site],
                each.demand,
                each.harm and each.harm.gain,
                destinations(outcome.centers, each),
            ],
            position,
            [column.value(FACILITIES, each.site) for column in own],
        )
        for each, position in zip(outcome.closures, _positions(study.frame, study.fixed.xy[sites]))
    )
    layout = _points(study, {**CLOSED, **POSITION}, own)
    outputs.write_layer("OUTPUT_CLOSED", layout, features, progress, closed_style(len(sites)))


def _plan_figures(outcome: Outcome) -> Extras:
    more: Extras = {}
    if (usage := outcome.usage) is not None:
        limits = np.where(np.isinf(usage.capacity), np.nan, usage.capacity)
        more |= {"CAPACITY": (float, limits.tolist()), "USED": (float, usage.used.tolist())}
    if (order := outcome.order) is not None:
        none = [None] * outcome.centers.fixed_count
        more |= {
            "RANK": (int, none + order.ranks.tolist()),
            "GAIN": (float, none + order.gains.tolist()),
        }
    elif outcome.unranked:
        none = [None] * len(outcome.centers.names)
        more |= {"RANK": (int, none), "GAIN": (float, none)}
    return more


def _own_columns(outputs: Outputs, study: Study, more: list[str]) -> list[Column]:
    """The same for all of a run's layers, so that those can be merged."""
    places = [outputs.destinations[name] for name in LAYERS if outputs.wants(name)]
    if not places:
        return []
    # A server would make a field of its key's name the key, though its values repeat.
    keys = [QgsDataSourceUri(each.address).keyColumn() for each in places if each.format is SERVER]
    columns = carried_columns(study.site_layers, [*CENTER, *CLOSED, *POSITION, *more, *keys])
    for column in columns:
        for layer, part in column.parts.items():
            name, new = part.field.name(), column.field.name()
            if name.casefold() != new.casefold() and new != SOURCE_KEY:
                outputs.feedback.pushInfo(
                    tr(
                        "Field {name} of “{layer}” is {new} in the centers.",
                        name=name,
                        layer=study.site_layers[layer].layer_name,
                        new=new,
                    )
                )
    return columns


def _layout(study: Study, added: Added) -> Layout:
    first, last = ({name: kind for name, (kind, _) in each.items()} for each in added[:2])
    return _points(study, {**CENTER, **first, **POSITION, **last}, added.own)


def _points(study: Study, columns: Columns, own: list[Column]) -> Layout:
    fields = fields_of(columns)
    for column in own:
        fields.append(column.field)
    return Layout(fields, QgsWkbTypes.Type.Point, study.frame.crs)


def _features(study: Study, centers: Centers, rows: range, added: Added) -> Features:
    """The centers in these rows."""
    starts = [0, *accumulate(len(layer.names) for layer in study.site_layers)]
    for row, position in zip(rows, _positions(study.frame, centers.xy[list(rows)])):
        first, last = ([values[row] for _, values in each.values()] for each in added[:2])
        site = centers.sites.item(row)
        layer = bisect_right(starts, site) - 1  # no layer's number, if it stands on no listed site
        own = [column.value(layer, site - starts[layer]) for column in added.own]
        yield _feature([*center_values(centers, row), *first], position, [*last, *own])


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
