"""Facility location and k-means with fixed centers, in NumPy and SciPy. Nothing imports QGIS."""

from .api import CostMatrix, fc_kmeans, fc_kmeans2, kmeans, locate
from .errors import Canceled, CoreError, TooFewPlaces
from .model.capacity import Capacity
from .model.options import Search
from .objectives.coverage import CoveredDemand
from .objectives.longest_trip import LongestDistance
from .objectives.squared_distance import SquaredDistance
from .objectives.total_distance import TotalDistance
from .objectives.visits import Visits
from .result import Result

__all__ = [
    "Canceled",
    "Capacity",
    "CoreError",
    "CostMatrix",
    "CoveredDemand",
    "LongestDistance",
    "Result",
    "Search",
    "SquaredDistance",
    "TooFewPlaces",
    "TotalDistance",
    "Visits",
    "fc_kmeans",
    "fc_kmeans2",
    "kmeans",
    "locate",
]
