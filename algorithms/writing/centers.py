"""Writes the layers of centers: all, new, closed, and those of the best plan."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsDataSourceUri, QgsGeometry, QgsPointXY, QgsWkbTypes

from ...core.arrays import Floats
from ...core.progress import Progress
from ...i18n import tr
from ..messages.summaries import describe_destinations
from ..outcome import Advice, NamedCenters, Outcome, list_facility_names
from ..reading.antimeridian import wrap
from ..reading.spatial import SpatialContext, get_wgs84
from ..reading.study import Study
from ..styles.centers import (
    build_best_style,
    build_centers_style,
    build_closed_style,
    build_counts_style,
)
from ..styles.legend import Legend
from ..styles.loading import Style
from .fields import Columns, make_feature, make_fields
from .formats import SERVER
from .layouts import Features, LayerSchema
from .outputs import Outputs
from .site_fields import SOURCE_KEY, CarriedField, carry_fields

CENTER_FIELDS: Columns = {
    **{"CLUSTER_ID": int, "CENTER": str, "IS_FIXED": int, "POINTS": int},
    **dict.fromkeys(("DEMAND", "MEAN_DIST", "MAX_DIST", "SSE"), float),
}
# The position is also written as fields, since a spreadsheet has no geometry.
POSITION: Columns = dict.fromkeys(("X", "Y", "LON", "LAT"), float)
CLOSED: Columns = {"CENTER": str, "DEMAND_OLD": float, "HARM": float, "GOES_TO": str}
PLAN: Columns = {"CAPACITY": float, "USED": float, "RANK": int, "GAIN": float}
LAYERS = ("OUTPUT_ALL_CENTERS", "OUTPUT_NEW_CENTERS", "OUTPUT_BEST_CENTERS", "OUTPUT_CLOSED")
FACILITIES = 0  # The existing facilities are the first of the layers of sites.


class CenterRecord(NamedTuple):
    """What is written about one center. Each layer picks the values that it has fields for."""

    xy: Floats
    site: int
    values: dict[str, Any]


def list_center_values(centers: NamedCenters, index: int) -> list[Any]:
    """Return one center's values for the fields that every layer of open centers has."""
    loads = centers.loads
    figures = (loads.points, loads.demand, loads.mean_distance, loads.max_distance, loads.sse)
    is_fixed = int(index < centers.fixed_count)
    return [index, centers.names[index], is_fixed, *(each[index].item() for each in figures)]


def write_centers(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Write those layers of one plan's centers that were asked for."""
    centers, figures = outcome.centers, _collect_plan_figures(outcome)
    plan = {name: PLAN[name] for name in figures}
    carried = _choose_carried_fields(outputs, study, plan)
    of_new_sites = [each for each in carried if each.sources.keys() - {FACILITIES}]
    if outcome.demand_before is not None:
        figures["DEMAND_OLD"] = outcome.demand_before.tolist()
    write = partial(_write_points, outputs, study, progress)

    records = _describe_centers(centers, range(len(centers.names)), figures)
    columns = {**CENTER_FIELDS, "DEMAND_OLD": float, **POSITION, **plan}
    write(
        "OUTPUT_ALL_CENTERS", columns, carried, records, build_centers_style(legend, existing=True)
    )
    records = _describe_centers(centers, centers.new, figures)
    style = build_centers_style(legend, existing=False)
    write("OUTPUT_NEW_CENTERS", {**CENTER_FIELDS, **POSITION, **plan}, of_new_sites, records, style)
    if (best := outcome.best_centers) is not None:
        records, style = _describe_centers(best, best.new, {}), build_best_style(len(best.new))
        write("OUTPUT_BEST_CENTERS", {**CENTER_FIELDS, **POSITION}, of_new_sites, records, style)
    of_facilities = [each for each in carried if FACILITIES in each.sources]
    records, style = _describe_closures(study, outcome), build_closed_style(len(outcome.closures))
    write("OUTPUT_CLOSED", {**CLOSED, **POSITION}, of_facilities, records, style)


def write_centers_by_count(
    outputs: Outputs, study: Study, advice: Advice, progress: Progress
) -> None:
    """Write the new centers of every count into one layer."""
    carried = _choose_carried_fields(outputs, study, {})
    carried = [each for each in carried if each.sources.keys() - {FACILITIES}]
    records = (
        record._replace(values=record.values | {"NEW_COUNT": len(centers.new)})
        for centers in advice.centers
        for record in _describe_centers(centers, centers.new, {})
    )
    counts = [step.count for step in advice.steps if step.count]
    style = build_counts_style(counts, advice.suggested.count)
    columns = {**CENTER_FIELDS, "NEW_COUNT": int, **POSITION}
    _write_points(outputs, study, progress, "OUTPUT_NEW_CENTERS", columns, carried, records, style)


def _collect_plan_figures(outcome: Outcome) -> dict[str, list[Any]]:
    """Return every center's values for those fields of PLAN that apply to this run."""
    figures: dict[str, list[Any]] = {}
    if (usage := outcome.usage) is not None:
        figures["CAPACITY"] = np.where(np.isinf(usage.capacity), np.nan, usage.capacity).tolist()
        figures["USED"] = usage.used.tolist()
    if (order := outcome.order) is not None:
        existing = [None] * outcome.centers.fixed_count
        figures["RANK"] = existing + order.ranks.tolist()
        figures["GAIN"] = existing + order.gains.tolist()
    elif outcome.unranked:
        figures["RANK"] = figures["GAIN"] = [None] * len(outcome.centers.names)
    return figures


def _choose_carried_fields(outputs: Outputs, study: Study, plan: Columns) -> list[CarriedField]:
    """Name the sites' fields once for all layers of centers, so that those can be merged."""
    wanted = [outputs.destinations[name] for name in LAYERS if outputs.wants(name)]
    if not wanted:
        return []
    # A field named like a database table's key would become the key, though its values repeat.
    keys = [QgsDataSourceUri(each.address).keyColumn() for each in wanted if each.format is SERVER]
    carried = carry_fields(study.site_layers, [*CENTER_FIELDS, *CLOSED, *POSITION, *plan, *keys])
    for each in carried:
        for index, source in each.sources.items():
            old, new, layer = source.field.name(), each.field.name(), study.site_layers[index]
            if old.casefold() != new.casefold() and new != SOURCE_KEY:
                outputs.feedback.pushInfo(
                    tr(
                        "Field {name} of “{layer}” is {new} in the centers.",
                        name=old,
                        layer=layer.layer_name,
                        new=new,
                    )
                )
    return carried


def _describe_centers(
    centers: NamedCenters, indexes: range, figures: dict[str, list[Any]]
) -> Iterator[CenterRecord]:
    for index in indexes:
        values = dict(zip(CENTER_FIELDS, list_center_values(centers, index)))
        values |= {name: column[index] for name, column in figures.items()}
        yield CenterRecord(centers.xy[index], centers.sites.item(index), values)


def _describe_closures(study: Study, outcome: Outcome) -> Iterator[CenterRecord]:
    names = list_facility_names(study)
    for each in outcome.closures:
        harm, goes_to = each.harm and each.harm.gain, describe_destinations(outcome.centers, each)
        values = dict(zip(CLOSED, (names[each.site], each.demand, harm, goes_to)))
        yield CenterRecord(study.fixed.xy[each.site], int(each.site), values)


def _write_points(
    outputs: Outputs,
    study: Study,
    progress: Progress,
    name: str,
    columns: Columns,
    carried: list[CarriedField],
    records: Iterable[CenterRecord],
    style: Style,
) -> None:
    def make_features() -> Features:
        listed = list(records)
        xy = np.array([each.xy for each in listed]).reshape(-1, 2)
        for record, position in zip(
            listed, np.hstack([xy, _to_degrees(study.spatial, xy)]).tolist()
        ):
            values = record.values | dict(zip(POSITION, position))
            yield make_feature(
                [*map(values.get, columns), *(each.get_value(record.site) for each in carried)],
                QgsGeometry.fromPointXY(QgsPointXY(*position[:2])),
            )

    fields = make_fields(columns)
    for each in carried:
        fields.append(each.field)
    layout = LayerSchema(fields, QgsWkbTypes.Type.Point, study.spatial.crs)
    outputs.write_layer(name, layout, make_features(), progress, style)


def _to_degrees(spatial: SpatialContext, xy: Floats) -> Floats:
    """Return WGS 84 longitudes and latitudes, or NaN if the CRS is not tied to the Earth."""
    if QgsCoordinateTransform(spatial.crs, get_wgs84(), spatial.transforms).isValid():
        degrees = spatial.transform(xy, spatial.crs, get_wgs84())
        if not np.isnan(degrees).any():
            return wrap(degrees)
    return np.full_like(xy, np.nan)
