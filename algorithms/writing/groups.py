"""Writes OUTPUT_GROUPS, which has the figures of each zone or of each value of a field."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsGeometry, QgsWkbTypes

from ...core.arrays import Floats
from ...core.progress import Progress
from ..reading.groups import Groups
from ..reading.study import Study
from ..results.market import MarketOutcome
from ..results.outcome import Outcome
from ..styles.groups import build_groups_style
from ..styles.loading import Style
from ..styles.market import build_zone_shares_style
from .outputs import Outputs, split_into_batches
from .schema import LayerSchema, make_feature, make_fields


def write_groups(outputs: Outputs, study: Study, outcome: Outcome, progress: Progress) -> None:
    """Write a plan's trips and coverage by group."""
    groups, after = study.groups, outcome.after.groups
    if groups is None or after is None:
        return
    before, blank = outcome.before and outcome.before.groups, np.full(len(groups.names), np.nan)
    figures = {
        "DEMAND": after.demand + groups.unlocated,
        "MEAN_DIST": after.mean,
        "MEAN_OLD": before.mean if before else blank,
        "MAX_DIST": after.longest,
        "COVERED": after.covered,
        "COV_OLD": before.covered if before else blank,
        "UNSERVED": after.unserved + groups.unlocated,
    }
    style = None if groups.zones is None else build_groups_style(study, after)
    _write_figures(outputs, groups, figures, style, progress)


def write_group_shares(
    outputs: Outputs, study: Study, outcome: MarketOutcome, progress: Progress
) -> None:
    """Write a chain's market share by group. Demand without a location counts in no share."""
    groups, market = study.groups, outcome.groups
    if groups is None or market is None:
        return
    figures = {
        "DEMAND": market.demand + groups.unlocated,
        "SHARE": market.shares,
        "SHARE_OLD": market.shares_before,
        "WON": np.nan_to_num(market.shares - market.shares_before) * market.demand,
    }
    style = None if groups.zones is None else build_zone_shares_style()
    _write_figures(outputs, groups, figures, style, progress)


def _write_figures(
    outputs: Outputs,
    groups: Groups,
    figures: dict[str, Floats],
    style: Style | None,
    progress: Progress,
) -> None:
    """Write a row for each group, and one without a name for any demand that is in none."""
    table = np.column_stack(list(figures.values())).tolist()
    shapes: dict[int, QgsGeometry] = dict(enumerate(groups.shapes))
    features = (
        make_feature([name or None, *table[index]], shapes.get(index))
        for index, name in enumerate(groups.names)
        if name or figures["DEMAND"][index]
    )
    fields = make_fields({"GROUP": str, **dict.fromkeys(figures, float)})
    schema = LayerSchema(fields)
    if groups.zones is not None:
        schema = LayerSchema(fields, QgsWkbTypes.Type.MultiPolygon, groups.zones.crs)
    outputs.write_layer("OUTPUT_GROUPS", schema, split_into_batches(features, progress), style)
