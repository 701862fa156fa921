"""The settings of a search, which are no part of the problem itself."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum

# A thorough search does this many times the work. It then finds every proven benchmark optimum.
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
