"""Decides where on a study's roads or terrain a new center may be tried."""

from __future__ import annotations

from ...core.progress import Progress
from ...core.travel.additions import Siting, prepare_siting
from ..parameters.inputs import RoadsInput, TerrainInput
from ..reading.study import Study

NEAR_A_ROAD = 250  # A center is tried up to this many metres from a road, and not out at sea.


def prepare_study_siting(study: Study, cell_size: float, progress: Progress) -> Siting:
    """Prepare to try centers on single spots, or if it is above 0, in cells of this size."""
    travel, metre, limit = study.inputs.travel, study.spatial.metre, 0.0
    if isinstance(travel, RoadsInput):
        limit = min(max(cell_size, NEAR_A_ROAD * metre), travel.point_tolerance * metre)
    elif isinstance(travel, TerrainInput):
        limit = min(cell_size / 2, travel.point_tolerance * metre)
    return prepare_siting(study.problem, limit, progress)
