"""K-means with some centers fixed, in NumPy and SciPy. Nothing here imports QGIS."""

from .api import fc_kmeans, fc_kmeans2, kmeans
from .errors import Canceled, CoreError, TooFewPlaces
from .result import Result
from .solver import Search

__all__ = [
    "Canceled",
    "CoreError",
    "Result",
    "Search",
    "TooFewPlaces",
    "fc_kmeans",
    "fc_kmeans2",
    "kmeans",
]
