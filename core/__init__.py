"""Facility location and k-means with fixed centers, in NumPy and SciPy. Nothing imports QGIS."""

from .analysis.decay_fit import Verdict
from .api import fc_kmeans, fc_kmeans2, kmeans, locate
from .arguments import Capacity, CostMatrix
from .errors import Canceled, CoreError, TooFewPlaces
from .market_api import MarketResult, Sizes, compete
from .model.options import Search
from .objectives.backup import BackupCoverage
from .objectives.coverage import CoveredDemand
from .objectives.longest_trip import LongestDistance
from .objectives.market_share import HalvingDecay, MarketShare, NearestStore, PowerDecay
from .objectives.squared_distance import SquaredDistance
from .objectives.total_distance import TotalDistance
from .objectives.visits import Visits
from .result import Result

__all__ = [
    "BackupCoverage",
    "Canceled",
    "Capacity",
    "CoreError",
    "CostMatrix",
    "CoveredDemand",
    "HalvingDecay",
    "LongestDistance",
    "MarketResult",
    "MarketShare",
    "NearestStore",
    "PowerDecay",
    "Result",
    "Search",
    "Sizes",
    "SquaredDistance",
    "TooFewPlaces",
    "TotalDistance",
    "Verdict",
    "Visits",
    "compete",
    "fc_kmeans",
    "fc_kmeans2",
    "kmeans",
    "locate",
]
