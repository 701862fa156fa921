"""How to solve, as opposed to what."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum

# A thorough search's work, in standard ones. It then hits every proven optimum in the benchmarks.
THOROUGH_EFFORT = 5


class Method(Enum):
    """The published methods. They differ only in how they start."""

    KMEANS = "K-means"
    KMEANS_PLUS_PLUS = "K-means++"
    FC_KMEANS = "FC-Kmeans"
    FC_KMEANS2 = "FC-Kmeans 2"


class Search(IntEnum):
    """How hard to look for a better placement than the method's own."""

    STANDARD = 0
    THOROUGH = 1
    NONE = 2


@dataclass(frozen=True)
class Options:
    """Effort is counted in steps, so a seed gives one answer on any machine."""

    search: Search = Search.STANDARD
    seed: int = 0
    max_iterations: int = 300
    method: Method = Method.FC_KMEANS2

    @property
    def effort(self) -> int:
        """How many times the standard search's work."""
        return THOROUGH_EFFORT if self.search is Search.THOROUGH else 1
