"""A location problem, prepared once so that it can be solved many times."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import NO_CENTER, Floats, Ints
from ..geometry.nearest import find_nearest
from ..geometry.places import Places, sort_in_morton_order
from ..objectives.base import LloydObjective, MultiCenterObjective, Objective
from ..objectives.total_distance import TOTAL_DISTANCE
from ..progress import SILENT, Progress
from .demand import Demand
from .sites import Sites, Status
from .spread import Spread
from .travel import Travel

# Whether an allowed region has room for the new centers is first tried on a sample of the places:
# LEAST_SAMPLE, and SAMPLE_PER_NEW more for each center. That spares measuring them all.
SAMPLE_PER_NEW = 8
LEAST_SAMPLE = 256


@dataclass(frozen=True)
class Problem:
    """Demand, sites, travel and objective, and how many centers to open and to close.

    Attributes:
        given: The rows of demand, in the caller's order.
        demand: The distinct places of the rows that have weight.
        place_of_row: Each row's index in `demand`, or -1 for a row without weight.
        nearest_required: Each place's nearest in a straight line, as an index in `sites.required`.
        close_count: Exactly this many of the closable sites close.
        travel_price: The money for one unit of weight to travel one unit of distance.
        row_loads: What each row uses of a capacity, or None if that is its weight.
        shortfall: If capacity is short, serve as much as fits instead of refusing.
        spread: Which feature each row samples, or None if every row is a feature of its own.
        unserved_cost: The length of trip that the caller counts for demand without a center, or
            None for the default.
        unserved_penalty: The length that the solvers charge for such demand, or None until
            `with_unserved_penalty` has worked it out.
    """

    given: Places
    demand: Demand
    place_of_row: Ints
    sites: Sites
    nearest_required: Ints
    travel: Travel
    objective: Objective
    new_count: int = 0
    close_count: int = 0
    travel_price: float = 1.0
    row_loads: Floats | None = None
    shortfall: bool = False
    spread: Spread | None = None
    unserved_cost: float | None = None
    unserved_penalty: float | None = None

    def with_new_count(self, new_count: int) -> Problem:
        """Return a copy that asks for another number of new centers."""
        return replace(self, new_count=new_count)

    def with_close_count(self, close_count: int) -> Problem:
        """Return a copy that asks for another number of closures."""
        return replace(self, close_count=close_count)

    def after_closing(self, closed: Ints) -> Problem:
        """Return a copy in which these sites have closed, and all the others must stay."""
        left = replace(self, sites=self.sites.with_status(closed, Status.CLOSED), close_count=0)
        return left.requiring(left.sites.closable)

    def without_closures(self) -> Problem:
        """Return a copy in which every existing facility stays open."""
        return self.after_closing(self.sites.closable[:0])

    def requiring(self, more: Ints) -> Problem:
        """Return a copy in which these sites must be open too."""
        if not len(more):
            return self
        sites = self.sites.with_status(more, Status.REQUIRED)
        labels, distances = _measure_to_required(self.demand, sites, SILENT)
        demand = replace(self.demand, existing_distance=distances)
        return replace(self, demand=demand, sites=sites, nearest_required=labels)

    def with_only(self, centers: Ints) -> Problem:
        """Return a copy in which these sites must be open, and all other facilities are closed."""
        sites = self.sites.with_status(self.sites.existing, Status.CLOSED)
        nowhere = np.full(len(self.demand), NO_CENTER, np.int32)
        left = replace(self, demand=self.demand.ignoring_existing(), nearest_required=nowhere)
        return replace(left, sites=sites, close_count=0).requiring(centers)

    def fees(self, sites: Ints) -> Floats:
        """Return the opening costs of these sites, converted into units of total distance.

        They are 0 if every new center costs the same, since that favours no choice of sites.
        """
        if not self.sites.opening_costs_differ:
            return np.zeros(len(sites))
        return self.sites.opening_cost(sites) / self.travel_price

    @property
    def penalty(self) -> float:
        """The `unserved_penalty`. If it is infinite, the plan that serves the most comes first."""
        return np.inf if self.unserved_penalty is None else self.unserved_penalty

    @property
    def loads(self) -> Floats:
        """What each row uses of a capacity."""
        return self.given.weights if self.row_loads is None else self.row_loads

    @property
    def kept_count(self) -> int:
        """How many of the closable sites stay open."""
        return len(self.sites.closable) - self.close_count

    @property
    def required_points(self) -> Floats:
        """The positions of the centers that every solution has."""
        return self.sites.points[self.sites.required]

    @property
    def max_new(self) -> int:
        """How many new centers could each have demand of their own.

        Within an allowed region, the count stops once it has reached `new_count`. Where more than
        the nearest center counts, one on a taken place is of use too, so there is room for all.
        """
        if isinstance(self.objective, MultiCenterObjective):
            return self.new_count
        if self.given.space.region is not None and not len(self.sites.candidates):
            stride = len(self.demand) // (SAMPLE_PER_NEW * self.new_count + LEAST_SAMPLE) + 1
            for some in (self.demand.subset(slice(None, None, stride)), self.demand):
                room = len(some.useful_spots(some.existing_distance, SILENT)[0])
                if room >= self.new_count:
                    break
            return room
        resolution = self.given.space.resolution(self.required_points)
        return int(np.count_nonzero(self.demand.existing_distance > resolution))

    @property
    def resolution(self) -> float:
        """Distances that differ by less than this differ only by rounding."""
        return self.travel.resolution(self.given.space.resolution(self.demand.points))

    @property
    def has_capacity(self) -> bool:
        """Whether any center that could be open has a capacity."""
        sites = self.sites
        new = np.append(sites.capacities[sites.candidates], sites.new_capacity)
        limits = np.append(sites.capacities[sites.existing], new if self.new_count else [])
        return bool(np.isfinite(limits).any())

    @property
    def weightless(self) -> Places:
        """The rows with a weight of 0. They get a center, but do not affect where centers go."""
        rows = np.flatnonzero(self.place_of_row < 0)
        return Places(self.given.points[rows], self.given.weights[rows], rows, self.given.space)

    @property
    def rows_by_place(self) -> Places:
        """All rows in the order of their places, in which blocks of trips are small."""
        given, rows = self.given, np.argsort(self.place_of_row, kind="stable")
        return Places(given.points[rows], given.weights[rows], rows, given.space)


def prepare_problem(
    given: Places, sites: Sites, objective: Objective, travel: Travel, progress: Progress = SILENT
) -> Problem:
    """Merge the rows into places, sort those, and measure them to the required sites."""
    counted = slice(None) if given.weights.all() else given.weights > 0
    weighted = Places(
        given.points[counted], given.weights[counted], given.rows[counted], given.space
    )
    places, codes, merged_into = sort_in_morton_order(weighted, progress, merge=travel.by_position)
    place_of_row = np.full(len(given), -1, np.int32)
    place_of_row[counted] = merged_into
    labels, distances = _measure_to_required(places, sites, progress)
    # The search for any other objective starts from the plan with the least travel.
    trip_sum = objective if isinstance(objective, LloydObjective) else TOTAL_DISTANCE
    demand = Demand(
        places.points, places.weights, places.rows, places.space, codes, distances, trip_sum
    )
    return Problem(given, demand, place_of_row, sites, labels, travel, objective)


def _measure_to_required(places: Places, sites: Sites, progress: Progress) -> tuple[Ints, Floats]:
    required = sites.points[sites.required]
    if required.size:
        return find_nearest(places.points, required, progress)
    return np.full(len(places), NO_CENTER, np.int32), np.full(len(places), np.inf)
