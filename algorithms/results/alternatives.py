"""What else is nearly as good as a new center, as the layer, the log and the report need it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from qgis.core import QgsGeometry

from ...core.analysis.alternatives import Move, RunnersUp
from ...core.analysis.contours import LEVELS, Contours, find_contours
from ...core.arrays import GOLDEN, Floats
from ...core.progress import Progress
from ...core.travel.additions import Siting, prepare_siting
from ..ground.chart import LayerChart
from ..parameters.inputs import RoadsInput, TerrainInput
from ..reading.geometries import get_rings
from ..reading.polygons import Polygons
from ..reading.study import Study

QUOTED_LEVEL = 0.95  # The sentences are about this contour.
NEAR_A_ROAD = 250  # A center is tried up to this many metres from a road, and not out at sea.
MOST = 2 / 3  # This share of the places counts as most of them.
SPIRAL = 4000  # So many positions around a center tell that share.
GAP = (
    2  # A part of a contour is elsewhere if it begins this many times as far out as the rest ends.
)


@dataclass(frozen=True)
class Leeway:
    """How far a center may move in a straight line, and keep `QUOTED_LEVEL` of its gain."""

    anywhere: float  # It may move so far in any direction.
    mostly: float  # Most allowed places within this distance will do.
    farthest: float  # In some direction, it may move so far.
    elsewhere: tuple[float, float] | None  # How far the best separate area is, and its level.


@dataclass(frozen=True)
class Alternatives:
    """Those of one new center. It has runners-up or contours, or neither if it gains nothing."""

    center: int  # its CLUSTER_ID
    name: str
    point: Floats  # in the core's space
    others: Floats  # the points of the plan's other centers
    has_no_before: bool = False  # If true, a share compares the aim's values, and not gains.
    long_trip: float | None = None  # What demand counts as that has no other center, if any.
    runners_up: RunnersUp | None = None
    contours: dict[float, QgsGeometry] = field(default_factory=dict)  # by level, the widest first
    leeway: Leeway | None = None

    @property
    def has_any(self) -> bool:
        return bool(self.contours) or (
            self.runners_up is not None and len(self.runners_up.sites) > 0
        )


def prepare_study_siting(study: Study, cell_size: float, progress: Progress) -> Siting:
    """Prepare to try centers on single spots, or if it is above 0, in cells of this size."""
    travel, metre, limit = study.inputs.travel, study.spatial.metre, 0.0
    if isinstance(travel, RoadsInput):
        limit = min(max(cell_size, NEAR_A_ROAD * metre), travel.point_tolerance * metre)
    elif isinstance(travel, TerrainInput):
        limit = min(cell_size / 2, travel.point_tolerance * metre)
    return prepare_siting(study.problem, limit, progress)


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
    anywhere = around = contours.measure_radius(QUOTED_LEVEL)
    for index, (start, end) in enumerate(spans[min(LEVELS)]):
        if not index or start <= GAP * around:
            around = max(around, end)
    farthest = max([anywhere, *(end for start, end in spans[QUOTED_LEVEL] if start <= around)])
    apart = ((start, level) for level in LEVELS for start, _ in spans[level] if start > around)

    # Each position of a sunflower's spiral stands for the same area.
    nth = np.arange(SPIRAL) + 1
    radii, angles = farthest * np.sqrt(nth / SPIRAL), 2 * np.pi * GOLDEN * nth
    xy = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    if study.region is not None:
        allowed = study.region.contains(np.nan_to_num(chart.to_space(xy)))
        xy, radii = xy[allowed], radii[allowed]
    is_most = np.cumsum(contours.contains(xy, QUOTED_LEVEL)) >= MOST * nth[: len(xy)]
    return Leeway(anywhere, float(radii[is_most].max(initial=0)), farthest, next(apart, None))


def _list_spans(chart: LayerChart, polygons: Polygons) -> list[tuple[float, float]]:
    """List how near to the center each polygon's outline comes and how far, the nearest first."""
    if not (rings := [get_rings(each.constGet())[0] for each in polygons]):
        return []
    points = chart.spatial.to_space(np.vstack([chart.origin, *rings]), chart.spatial.crs)
    lengths = np.nan_to_num(chart.spatial.space.distance(points[:1], points[1:]))
    outlines = np.split(lengths, np.cumsum([len(ring) for ring in rings[:-1]], dtype=np.intp))
    return sorted((float(each.min()), float(each.max())) for each in outlines)
