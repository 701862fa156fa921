"""Draws the contours within which a new center keeps its gain, and measures how wide they are."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from qgis.core import QgsGeometry

from ...core.analysis.alternatives import Move
from ...core.analysis.contour_samples import LEVELS
from ...core.analysis.contours import Contours, find_contours
from ...core.arrays import GOLDEN, Floats
from ...core.progress import Progress
from ...core.travel.additions import Siting
from ..reading.geometries import get_rings
from ..reading.polygons import Polygons
from ..reading.study import Study
from .chart import LayerChart

QUOTED_LEVEL = 0.95  # The log and the report describe the contour of this level.
MAJORITY = 2 / 3  # From this share on, they speak of “most places”.
SPIRAL_POINTS = 4000  # That share is estimated from so many positions around the center.
# A part of a contour is a separate area if it begins this many times as far out as the rest ends.
SEPARATION = 2


@dataclass(frozen=True)
class Leeway:
    """How far a center may move in a straight line, and keep `QUOTED_LEVEL` of its gain."""

    anywhere: float  # It may move so far in any direction.
    mostly: float  # Most allowed places within this distance will do.
    farthest: float  # In some direction, it may move so far.
    elsewhere: tuple[float, float] | None  # The best separate area has this distance and level.


def draw_contours(
    study: Study, move: Move, point: Floats, siting: Siting, progress: Progress
) -> tuple[dict[float, QgsGeometry], Leeway]:
    """Find the contours of the center at `point`, and cut them to the allowed region."""
    chart = LayerChart.around(study.spatial, point)
    contours = find_contours(move, chart, siting, progress)
    parts = {
        level: chart.enclose(
            contours.trace(level),
            partial(contours.contains, level=level),
            study.region,
            progress,
        )
        for level in sorted(LEVELS)
    }
    leeway = _measure_leeway(study, chart, contours, parts)
    return {level: chart.wrap(each) for level, each in parts.items() if each}, leeway


def _measure_leeway(
    study: Study, chart: LayerChart, contours: Contours, parts: dict[float, Polygons]
) -> Leeway:
    spans = {level: _list_spans(chart, polygons) for level, polygons in parts.items()}
    # `around` grows to where the ground that hangs together with the center ends.
    anywhere = around = contours.measure_radius(QUOTED_LEVEL)
    for index, (start, end) in enumerate(spans[min(LEVELS)]):
        if not index or start <= SEPARATION * around:
            around = max(around, end)
    farthest = max([anywhere, *(end for start, end in spans[QUOTED_LEVEL] if start <= around)])
    apart = ((start, level) for level in LEVELS for start, _ in spans[level] if start > around)

    # Each position of a sunflower's spiral stands for the same area.
    nth = np.arange(SPIRAL_POINTS) + 1
    radii, angles = farthest * np.sqrt(nth / SPIRAL_POINTS), 2 * np.pi * GOLDEN * nth
    xy = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    if study.region is not None:
        allowed = study.region.contains(np.nan_to_num(chart.to_space(xy)))
        xy, radii = xy[allowed], radii[allowed]
    is_most = np.cumsum(contours.contains(xy, QUOTED_LEVEL)) >= MAJORITY * nth[: len(xy)]
    return Leeway(anywhere, float(radii[is_most].max(initial=0)), farthest, next(apart, None))


def _list_spans(chart: LayerChart, polygons: Polygons) -> list[tuple[float, float]]:
    """List how near to the center each polygon's outline comes and how far, the nearest first."""
    if not (rings := [get_rings(each.constGet())[0] for each in polygons]):
        return []
    points = chart.spatial.to_space(np.vstack([chart.origin, *rings]), chart.spatial.crs)
    lengths = np.nan_to_num(chart.spatial.space.distance(points[:1], points[1:]))
    outlines = np.split(lengths, np.cumsum([len(ring) for ring in rings[:-1]], dtype=np.intp))
    return sorted((float(each.min()), float(each.max())) for each in outlines)
