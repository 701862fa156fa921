"""The aims that a user can choose, one file each. No other file asks which aim a run has."""

from __future__ import annotations

from .base import Aim
from .coverage import MostDemandCovered
from .longest_trip import ShortestLongestTrip
from .squared_distance import LeastSquaredDistance
from .total_distance import LeastTotalDistance
from .visits import MostVisits

# These are the options of OBJECTIVE. Saved models store the index, so only ever append.
AIMS: tuple[type[Aim], ...] = (
    LeastTotalDistance,
    LeastSquaredDistance,
    MostDemandCovered,
    ShortestLongestTrip,
    MostVisits,
)
OWN_FIGURES = tuple(figure for aim in AIMS for figure in aim.own_figures)


def choose_aim(index: int | None, service_distance: float | None) -> Aim:
    """Build the aim with this index. Without an index, a service distance implies coverage."""
    if index is not None:
        return AIMS[index](service_distance)
    return LeastTotalDistance() if service_distance is None else MostDemandCovered(service_distance)
