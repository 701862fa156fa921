"""A question, prepared once so that it can be solved many times."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints
from ..geometry.nearest import nearest
from ..geometry.places import Places, in_morton_order
from ..progress import SILENT, Progress
from .demand import Demand
from .objectives import Objective
from .sites import Sites, Status
from .spread import Spread
from .travel import Travel

# Places that nearly always show that a region has room, without measuring all to its border.
SAMPLE_PER_NEW = 8
LEAST_SAMPLE = 256


@dataclass(frozen=True)
class Problem:
    """Demand, sites, travel and objective, and how many centers to open and to close."""

    given: Places  # the caller's rows, as they came
    demand: Demand  # the places of the rows that have weight
    place_of_row: Ints  # -1 for a row without weight
    sites: Sites
    nearest_required: Ints  # for each place, in a straight line; indexes `sites.required`
    travel: Travel
    new_count: int = 0
    close_count: int = 0  # exactly so many of the closable sites close
    travel_price: float = 1.0  # money for one unit of weight travelling one unit of distance
    row_loads: Floats | None = None  # what each row uses of a capacity, if not its weight
    shortfall: bool = False  # where capacity is short, serve as much as fits and do not refuse
    spread: Spread | None = None  # None if every row is a feature of its own
    # The length of trip that the caller counts for demand without a center; None for the default.
    unserved_cost: float | None = None
    # The length that the solvers charge such demand. `unserved.py` works it out once.
    unserved_penalty: float | None = None

    def asking(self, new_count: int) -> Problem:
        """The same problem with another number of new centers."""
        return replace(self, new_count=new_count)

    def closing(self, close_count: int) -> Problem:
        """The same problem with another number of closures."""
        return replace(self, close_count=close_count)

    def without(self, closed: Ints) -> Problem:
        """The problem that is left once these sites have closed and all the others must stay."""
        left = replace(self, sites=self.sites.marking(closed, Status.CLOSED), close_count=0)
        return left.keeping(left.sites.closable)

    def keeping_all(self) -> Problem:
        """The problem in which nothing closes."""
        return self.without(self.sites.closable[:0])

    def keeping(self, rows: Ints) -> Problem:
        """The problem in which these sites are required too."""
        if not len(rows):
            return self
        sites = self.sites.marking(rows, Status.REQUIRED)
        labels, fallback = _to_required(self.demand, sites, SILENT)
        demand = replace(self.demand, fallback=fallback)
        return replace(self, demand=demand, sites=sites, nearest_required=labels)

    def fees(self, sites: Ints) -> Floats:
        """The opening costs that bear on a choice of sites, as so much travel.

        One cost for every new center bears on none, since their number is given.
        """
        if not self.sites.priced_apart:
            return np.zeros(len(sites))
        return self.sites.opening_cost(sites) / self.travel_price

    @property
    def penalty(self) -> float:
        """`unserved_penalty`. Where it is infinite, the plan that serves the most comes first."""
        return np.inf if self.unserved_penalty is None else self.unserved_penalty

    @property
    def loads(self) -> Floats:
        """What each of the caller's rows uses of a capacity."""
        return self.given.weights if self.row_loads is None else self.row_loads

    @property
    def kept_count(self) -> int:
        """How many of the closable sites stay open."""
        return len(self.sites.closable) - self.close_count

    @property
    def required_points(self) -> Floats:
        """Where the centers stand that every solution has."""
        return self.sites.points[self.sites.required]

    @property
    def max_new(self) -> int:
        """How many new centers could each have demand of their own.

        Within a region, free centers are counted only until there are `new_count` of them.
        """
        if self.given.space.region is not None and not len(self.sites.candidates):
            stride = len(self.demand) // (SAMPLE_PER_NEW * self.new_count + LEAST_SAMPLE) + 1
            for some in (self.demand.subset(slice(None, None, stride)), self.demand):
                if (room := len(some.openings(some.fallback, SILENT)[0])) >= self.new_count:
                    break
            return room
        resolution = self.given.space.resolution(self.required_points)
        return int(np.count_nonzero(self.demand.fallback > resolution))

    @property
    def resolution(self) -> float:
        """Distances that differ by less than this differ only by rounding."""
        return self.travel.resolution(self.given.space.resolution(self.demand.points))

    @property
    def capped(self) -> bool:
        """Whether any center that could be open has a capacity."""
        sites = self.sites
        new = np.append(sites.capacities[sites.candidates], sites.new_capacity)
        limits = np.append(sites.capacities[sites.existing], new if self.new_count else [])
        return bool(np.isfinite(limits).any())

    @property
    def weightless(self) -> Places:
        """The rows that get a center but pull on none."""
        rows = np.flatnonzero(self.place_of_row < 0)
        return Places(self.given.points[rows], self.given.weights[rows], rows, self.given.space)


def prepare(
    given: Places, sites: Sites, objective: Objective, travel: Travel, progress: Progress = SILENT
) -> Problem:
    """Merge and order the rows, and measure them to the required sites."""
    counted = slice(None) if given.weights.all() else given.weights > 0
    weighted = Places(
        given.points[counted], given.weights[counted], given.rows[counted], given.space
    )
    places, codes, went = in_morton_order(weighted, progress.part(0, 0.7), merge=travel.by_position)
    place_of_row = np.full(len(given), -1, np.int32)
    place_of_row[counted] = went
    labels, fallback = _to_required(places, sites, progress.part(0.7, 1))
    demand = Demand(
        places.points, places.weights, places.rows, places.space, codes, fallback, objective
    )
    return Problem(given, demand, place_of_row, sites, labels, travel)


def _to_required(places: Places, sites: Sites, progress: Progress) -> tuple[Ints, Floats]:
    required = sites.points[sites.required]
    if required.size:
        return nearest(places.points, required, progress)
    return np.full(len(places), NO_CENTER, np.int32), np.full(len(places), np.inf)
