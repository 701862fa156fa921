"""What a specialised solver adds for an objective that is no sum of trips."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, NamedTuple

from ..arrays import Floats, Ints
from ..model.demand import Demand
from ..model.problem import Problem
from ..progress import Progress
from .cost_table import CostTable
from .effort import Effort


class SearchResult(NamedTuple):
    """Sites that are good for the objective, before any tie-break."""

    sites: Ints
    # Gives a bound on the objective's value. That takes time, so it is computed only on request.
    prove: Callable[[Progress], float | None]


# Improves on sites that meet the problem's counts.
SiteSearch = Callable[[Problem, Ints, Effort, Progress], SearchResult]


@dataclass(frozen=True)
class Specialist:
    """The parts of a solver that are particular to one objective."""

    # Prepares a search on a table, once for any number of new centers.
    prepare_search: Callable[[CostTable, Progress], SiteSearch]
    # The radius of the circles that a better plan needs, given the value of the best so far. Free
    # centers try the positions from which two places lie on such a circle.
    rim_radius: Callable[[Problem, float], float]
    # Moves free centers to better positions for the places that they serve.
    recenter: Callable[[Demand, Floats, Progress], Floats] | None = None
