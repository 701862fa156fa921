"""The style of the zones: the darker one is, the worse off its demand is."""

from __future__ import annotations

import math

import numpy as np
from qgis.core import QgsCategorizedSymbolRenderer, QgsRendererCategory, QgsVectorLayer

from ...core.analysis.groups import GroupService
from ...i18n import tr
from ..messages.wording import percent, round_up
from ..reading.study import Study
from ..results.figures import COVERED
from .loading import StackOrder, Style
from .symbols import ALERT, GREY, make_fill, make_hatching

# No center's colour is like these.
SHADES = ("#f4f1f8", "#d9d2e9", "#b4a7d6", "#8670bd", "#55389a")
LEAST_COVERED = (0.95, 0.8, 0.6, 0.4, 0)  # Each shade starts at one of these shares.
EMPTY, UNSERVED = -1, -2  # These categories stand beside the indexes of the shades.


def build_groups_style(study: Study, groups: GroupService) -> Style:
    """Shade the zones by their coverage, or without a service distance by their mean trip."""
    if study.service_distance is not None:
        field, measure = "COVERED", COVERED.title(study)
        tests = [f"{field} >= {least}" for least in LEAST_COVERED]
        spans = zip(LEAST_COVERED, (1, *LEAST_COVERED))
        ranges = [f"{percent(least)}–{percent(most)}" for least, most in spans]
    else:
        field, measure = "MEAN_DIST", study.unit.mean_title
        step = round_up(float(np.nanmax(groups.mean) or 1) / len(SHADES))
        ends = step * np.arange(1, max(math.ceil(np.nanmax(groups.mean) / step), 1) + 1)
        tests = [f"{field} <= {end:.9g}" for end in ends[:-1]] + [f"{field} >= 0"]
        ranges = [f"{study.unit.format(end - step)} – {study.unit.format(end)}" for end in ends]
    cases = " ".join(f"WHEN {test} THEN {shade}" for shade, test in enumerate(tests))
    special = f"WHEN DEMAND = 0 THEN {EMPTY} WHEN MEAN_DIST IS NULL THEN {UNSERVED}"

    def apply(layer: QgsVectorLayer) -> None:
        categories = [
            QgsRendererCategory(shade, make_fill(colour, 0.6, GREY, 0.3), f"{measure}: {span}")
            for shade, (colour, span) in enumerate(zip(SHADES, ranges))
        ]
        categories += [
            QgsRendererCategory(UNSERVED, make_hatching(ALERT, (45, 135)), tr("No center")),
            QgsRendererCategory(EMPTY, make_fill("white", 0, GREY, 0.3), tr("No demand")),
        ]
        layer.setRenderer(QgsCategorizedSymbolRenderer(f"CASE {special} {cases} END", categories))

    return Style(apply, StackOrder.GROUPS, ("DEMAND", "MEAN_DIST", field))
