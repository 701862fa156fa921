"""What else is nearly as good as a new center, as the layer, the log and the report need it."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from qgis.core import QgsGeometry

from ..core.analysis.alternatives import Move, RunnersUp
from ..core.analysis.zones import LEVELS, find_zones
from ..core.arrays import Floats
from ..core.geometry.vectors import norm
from ..core.progress import Progress
from ..core.travel.additions import Siting, prepare_siting
from .chart import LayerChart
from .inputs import RoadsInput, TerrainInput
from .reading.geometries import get_rings
from .reading.polygons import Polygons
from .reading.study import Study

QUOTED_LEVEL = 0.95  # The sentences are about this zone.
NEAR_A_ROAD = 250  # A center is tried up to this many metres from a road, and not out at sea.
GAP = 2  # A part of a zone is elsewhere if it begins this many times as far out as the rest ends.


@dataclass(frozen=True)
class Leeway:
    """How far a center may move in a straight line, and keep `QUOTED_LEVEL` of its gain."""

    anywhere: float  # It may move so far in any direction.
    farthest: float  # In some direction, it may move so far.
    elsewhere: float | None  # The distance to the nearest separate area, if there is one.


@dataclass(frozen=True)
class Alternatives:
    """Those of one new center. It has runners-up or zones, or neither if it gains nothing."""

    center: int  # its CLUSTER_ID
    name: str
    has_no_before: bool = False  # If true, a share compares the aim's values, and not gains.
    runners_up: RunnersUp | None = None
    zones: dict[float, QgsGeometry] = field(default_factory=dict)  # by level, the widest first
    leeway: Leeway | None = None


def prepare_study_siting(study: Study, cell_size: float, progress: Progress) -> Siting:
    """Prepare to try centers on single spots, or if it is above 0, in cells of this size."""
    travel, metre, limit = study.inputs.travel, study.spatial.metre, 0.0
    if isinstance(travel, RoadsInput):
        limit = min(max(cell_size, NEAR_A_ROAD * metre), travel.point_tolerance * metre)
    elif isinstance(travel, TerrainInput):
        limit = min(cell_size / 2, travel.point_tolerance * metre)
    return prepare_siting(study.problem, limit, progress)


def draw_zones(
    study: Study, move: Move, point: Floats, siting: Siting, progress: Progress
) -> tuple[dict[float, QgsGeometry], Leeway]:
    """Find the zones of the center at `point`, and cut them to the allowed region."""
    chart = LayerChart.around(study.spatial, point)
    zones = find_zones(move.baseline, move.center, chart, siting, progress)
    parts = {
        level: chart.enclose(
            zones.trace(level),
            lambda xy, level=level: zones.contains(xy, level),  # type: ignore[misc]
            study.region,
            progress,
        )
        for level in sorted(LEVELS)
    }
    leeway = _measure_leeway(chart, parts[QUOTED_LEVEL], zones.measure_radius(QUOTED_LEVEL))
    return {level: chart.wrap(each) for level, each in parts.items() if each}, leeway


def _measure_leeway(chart: LayerChart, parts: Polygons, radius: float) -> Leeway:
    outlines = (norm(chart.from_layer(get_rings(each.constGet())[0])) for each in parts)
    farthest = radius
    for index, (start, end) in enumerate(sorted((each.min(), each.max()) for each in outlines)):
        if index and start > GAP * farthest:
            return Leeway(radius, farthest, float(start))
        farthest = float(np.maximum(farthest, end))
    return Leeway(radius, farthest, None)
