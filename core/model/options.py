"""The settings of a search, which are no part of the problem itself."""

from __future__ import annotations

from dataclasses import dataclass, replace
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
        """The work that is allowed, as a multiple of the standard search's."""
        return THOROUGH_EFFORT if self.search is Search.THOROUGH else 1


@dataclass(frozen=True)
class Effort:
    """How much work one stage of a search may do."""

    seed: int = 0
    multiple: float = 1  # The standard search's work is 1.

    def scaled(self, factor: float) -> Effort:
        """Return a copy that allows `factor` times the work."""
        return replace(self, multiple=self.multiple * factor)


STANDARD_EFFORT = Effort()
