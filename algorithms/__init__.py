"""The Processing algorithms. The sub-packages hold what they share."""

from .compare import Compare
from .compete import Compete
from .evaluate import Evaluate
from .fc_kmeans import FcKmeans, FcKmeans2
from .gains import MapGains
from .how_many import HowMany
from .kmeans import Kmeans
from .locate import Locate
from .matrix import TravelMatrix
from .reorganize import Reorganize

ALGORITHMS = (
    Locate,
    HowMany,
    Reorganize,
    Evaluate,
    MapGains,
    Compete,
    TravelMatrix,
    FcKmeans,
    FcKmeans2,
    Kmeans,
    Compare,
)
