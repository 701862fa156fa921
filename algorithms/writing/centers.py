"""Writes the layers of centers: all, new, closed, and those of the best plan."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsGeometry, QgsPointXY, QgsWkbTypes

from ...core.arrays import Floats
from ...core.progress import Progress
from ...i18n import tr
from ..messages.summaries import describe_destinations
from ..reading.antimeridian import wrap
from ..reading.spatial import SpatialContext, get_wgs84
from ..reading.study import CANDIDATES, COMPETITORS, FACILITIES, PROPOSED, Study
from ..results.advice import Advice
from ..results.naming import NamedCenters, list_facility_names
from ..results.outcome import Outcome
from ..styles import centers as styles
from ..styles.loading import Style
from .outputs import Outputs, split_into_batches
from .schema import Columns, LayerSchema, make_feature, make_fields
from .site_fields import SOURCE_KEY, carry_fields

CENTER_FIELDS: Columns = {
    **{"CLUSTER_ID": int, "CENTER": str, "IS_FIXED": int, "POINTS": int},
    **dict.fromkeys(("DEMAND", "MEAN_DIST", "MAX_DIST", "SSE"), float),
}
# The position is also written as fields, since a spreadsheet has no geometry.
POSITION: Columns = dict.fromkeys(("X", "Y", "LON", "LAT"), float)
CLOSED: Columns = {"CENTER": str, "DEMAND_OLD": float, "HARM": float, "GOES_TO": str}
# Each output carries the user's fields of these among `Study.site_layers`.
CARRIED_LAYERS = {
    "OUTPUT_ALL_CENTERS": {FACILITIES, CANDIDATES, PROPOSED, COMPETITORS},
    "OUTPUT_NEW_CENTERS": {CANDIDATES, PROPOSED},
    "OUTPUT_BEST_CENTERS": {CANDIDATES, PROPOSED},
    "OUTPUT_CLOSED": {FACILITIES},
}
# A record has a center's "xy", its "site", and its values by field. Each layer picks its own.
Record = dict[str, Any]


def describe_center(centers: NamedCenters, index: int) -> Record:
    """Return an open center's record, with the values of CENTER_FIELDS."""
    loads = centers.loads
    figures = (loads.points, loads.demand, loads.mean_distance, loads.max_distance, loads.sse)
    is_fixed = int(index < centers.fixed_count)
    values = [index, centers.names[index], is_fixed, *(each[index].item() for each in figures)]
    return dict(zip(CENTER_FIELDS, values), xy=centers.xy[index], site=centers.sites.item(index))


def write_centers(
    outputs: Outputs, study: Study, outcome: Outcome, progress: Progress, *, with_new: bool = True
) -> None:
    """Write those layers of one plan's centers that were asked for.

    Without `with_new`, OUTPUT_NEW_CENTERS is left to the caller.
    """
    centers = outcome.centers
    plan: Columns = {}
    if outcome.occupancy is not None:
        plan |= {"CAPACITY": float, "USED": float}
    if outcome.order is not None or outcome.unranked:
        plan |= {"RANK": int, "GAIN": float}
    write = CenterWriter(outputs, study, plan, progress).write

    columns = {**CENTER_FIELDS, "DEMAND_OLD": float, **POSITION, **plan}
    style = styles.build_centers_style(centers.legend, existing=True)
    write("OUTPUT_ALL_CENTERS", columns, _describe_plan(outcome, range(len(centers.names))), style)
    if with_new:
        records = _describe_plan(outcome, centers.new)
        style = styles.build_centers_style(centers.legend, existing=False)
        write("OUTPUT_NEW_CENTERS", CENTER_FIELDS | POSITION | plan, records, style)
    if (best := outcome.best_centers) is not None:
        new = [describe_center(best, index) for index in best.new]
        style = styles.build_best_style(len(new))
        write("OUTPUT_BEST_CENTERS", CENTER_FIELDS | POSITION, new, style)
    style = styles.build_closed_style(len(outcome.closures))
    write("OUTPUT_CLOSED", CLOSED | POSITION, _describe_closures(study, outcome), style)


def write_centers_by_count(
    outputs: Outputs, study: Study, advice: Advice, progress: Progress
) -> None:
    """Write the new centers of every count into one layer."""
    records = (
        describe_center(centers, index) | {"NEW_COUNT": len(centers.new)}
        for centers in advice.centers
        for index in centers.new
    )
    counts = [each.count for each in advice.series if each.count]
    style = styles.build_counts_style(counts, advice.centers[advice.suggested_index].legend)
    columns = {**CENTER_FIELDS, "NEW_COUNT": int, **POSITION}
    CenterWriter(outputs, study, {}, progress).write("OUTPUT_NEW_CENTERS", columns, records, style)


class CenterWriter:
    """Writes layers of centers, which all name the user's fields alike so that they can merge."""

    def __init__(self, outputs: Outputs, study: Study, plan: Columns, progress: Progress) -> None:
        self._outputs, self._spatial, self._progress = outputs, study.spatial, progress
        wanted = [each for name, each in outputs.destinations.items() if name in CARRIED_LAYERS]
        keys = [name for each in wanted for name in each.reserved_names]
        written = [*CENTER_FIELDS, *CLOSED, *POSITION, *plan, *keys]
        self._carried = carry_fields(study.site_layers, written) if wanted else []
        self._log_renamed_fields(study)

    def _log_renamed_fields(self, study: Study) -> None:
        for each in self._carried:
            for index, source in each.sources.items():
                old, new = source.field.name(), each.field.name()
                if old.casefold() != new.casefold() and new != SOURCE_KEY:
                    self._outputs.feedback.pushInfo(
                        tr(
                            "Field {name} of “{layer}” is {new} in the centers.",
                            name=old,
                            layer=study.site_layers[index].layer_name,
                            new=new,
                        )
                    )

    def write(self, name: str, columns: Columns, records: Iterable[Record], style: Style) -> None:
        """Write one layer, if it was asked for. Otherwise the records are never read."""
        if not self._outputs.wants(name):
            return
        carried = [each for each in self._carried if each.sources.keys() & CARRIED_LAYERS[name]]
        fields, records = make_fields(columns), list(records)
        for each in carried:
            fields.append(each.field)
        xy = np.array([record["xy"] for record in records]).reshape(-1, 2)
        for record, position in zip(records, np.hstack([xy, _to_degrees(self._spatial, xy)])):
            record.update(zip(POSITION, position.tolist()))
        features = (
            make_feature(
                [*map(record.get, columns), *(each.get_value(record["site"]) for each in carried)],
                QgsGeometry.fromPointXY(QgsPointXY(record["X"], record["Y"])),
            )
            for record in records
        )
        schema = LayerSchema(fields, QgsWkbTypes.Type.Point, self._spatial.crs)
        self._outputs.write_layer(name, schema, split_into_batches(features, self._progress), style)


def _describe_plan(outcome: Outcome, indexes: Iterable[int]) -> Iterator[Record]:
    """Yield the records of these open centers, with the figures that this run has for them."""
    centers, occupancy, order = outcome.centers, outcome.occupancy, outcome.order
    for index in indexes:
        record = describe_center(centers, index)
        if outcome.demand_before is not None:
            record["DEMAND_OLD"] = outcome.demand_before.item(index)
        if occupancy is not None:
            capacity, used = occupancy.capacity.item(index), occupancy.used.item(index)
            record.update(CAPACITY=None if capacity == np.inf else capacity, USED=used)
        if order is not None and (nth_new := index - centers.fixed_count) >= 0:
            record.update(RANK=order.ranks.item(nth_new), GAIN=order.gains.item(nth_new))
        yield record


def _describe_closures(study: Study, outcome: Outcome) -> Iterator[Record]:
    names = list_facility_names(study)
    for each in outcome.closures:
        harm, goes_to = each.harm and each.harm.gain, describe_destinations(outcome.centers, each)
        values = (names[each.site], each.demand, harm, goes_to)
        yield dict(zip(CLOSED, values), xy=study.fixed.xy[each.site], site=int(each.site))


def _to_degrees(spatial: SpatialContext, xy: Floats) -> Floats:
    """Return WGS 84 longitudes and latitudes, or NaN if the CRS is not tied to the Earth."""
    if QgsCoordinateTransform(spatial.crs, get_wgs84(), spatial.transforms).isValid():
        degrees = spatial.transform(xy, spatial.crs, get_wgs84())
        if not np.isnan(degrees).any():
            return wrap(degrees)
    return np.full_like(xy, np.nan)
