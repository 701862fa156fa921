"""Facility location and k-means with fixed centers, in NumPy and SciPy. Nothing imports QGIS."""

from .api import CostMatrix, fc_kmeans, fc_kmeans2, kmeans, locate
from .errors import Canceled, CoreError, TooFewPlaces
from .model.capacity import Capacity
from .model.objectives import CoveredDemand, LongestDistance, SquaredDistance, TotalDistance
from .model.options import Search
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
    "fc_kmeans",
    "fc_kmeans2",
    "kmeans",
    "locate",
]
