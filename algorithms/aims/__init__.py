"""The aims that a user can choose, one file each. No other file asks which aim a run has."""

from __future__ import annotations

from qgis.core import QgsProcessingException

from .base import Aim
from .coverage import MOST_DEMAND_COVERED
from .longest_trip import SHORTEST_LONGEST_TRIP
from .squared_distance import LEAST_SQUARED_DISTANCE
from .total_distance import LEAST_TOTAL_DISTANCE
from .visits import MOST_VISITS

# These are the options of OBJECTIVE. Saved models store the index, so only ever append.
AIMS = (
    LEAST_TOTAL_DISTANCE,
    LEAST_SQUARED_DISTANCE,
    MOST_DEMAND_COVERED,
    SHORTEST_LONGEST_TRIP,
    MOST_VISITS,
)
OWN_FIGURES = tuple(figure for aim in AIMS for figure in aim.own_figures)


def choose_aim(index: int | None, service_distance: float | None) -> Aim:
    """Return the aim with this index. Without an index, a service distance implies coverage."""
    implied = LEAST_TOTAL_DISTANCE if service_distance is None else MOST_DEMAND_COVERED
    aim = implied if index is None else AIMS[index]
    if complaint := aim.check_distance(service_distance):
        raise QgsProcessingException(complaint)
    return aim
