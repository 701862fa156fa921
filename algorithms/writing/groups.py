"""Writes OUTPUT_GROUPS, which has the figures of each zone or of each value of a field."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsGeometry, QgsWkbTypes

from ...core.progress import Progress
from ..reading.study import Study
from ..results.outcome import Outcome
from ..styles.groups import build_groups_style
from .outputs import Outputs, split_into_batches
from .schema import LayerSchema, make_feature, make_fields


def write_groups(outputs: Outputs, study: Study, outcome: Outcome, progress: Progress) -> None:
    """Write a row for each group, and one without a name for any demand that is in none."""
    groups, after = study.groups, outcome.after.groups
    if groups is None or after is None:
        return
    before, blank = outcome.before and outcome.before.groups, np.full(len(groups.names), np.nan)
    demand = after.demand + groups.unlocated
    figures = {
        "DEMAND": demand,
        "MEAN_DIST": after.mean,
        "MEAN_OLD": before.mean if before else blank,
        "MAX_DIST": after.longest,
        "COVERED": after.covered,
        "COV_OLD": before.covered if before else blank,
        "UNSERVED": after.unserved + groups.unlocated,
    }
    table = np.column_stack(list(figures.values())).tolist()
    shapes: dict[int, QgsGeometry] = dict(enumerate(groups.shapes))
    features = (
        make_feature([name or None, *table[index]], shapes.get(index))
        for index, name in enumerate(groups.names)
        if name or demand[index]
    )
    fields, style = make_fields({"GROUP": str, **dict.fromkeys(figures, float)}), None
    schema = LayerSchema(fields)
    if groups.zones is not None:
        schema = LayerSchema(fields, QgsWkbTypes.Type.MultiPolygon, groups.zones.crs)
        style = build_groups_style(study, after)
    outputs.write_layer("OUTPUT_GROUPS", schema, split_into_batches(features, progress), style)
