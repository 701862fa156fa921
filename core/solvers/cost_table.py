"""A table of distances that is small enough to search, and the places that it stands for."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import Unreachable
from ..model.problem import Problem
from ..model.sites import Status
from ..objectives.base import TripSum
from ..objectives.total_distance import TOTAL_DISTANCE
from ..progress import Progress
from ..travel.costs import Costs
from ..travel.roads.network import Network
from ..travel.terrain.travel import Terrain
from .site_samples import shortlist_sites

# A table of this size is searched in seconds. Places that do not fit are merged into cells.
TABLE_ENTRIES = 3_000_000
WIDEST_TABLE = 2500  # With more sites the table grows instead, or its cells would be too coarse.
CELLS_PER_CENTER = 3  # With fewer cells than this, a center would have no choice.
# If centers may stand anywhere, the sites are shortlisted to fill a table of this size.
SHORTLIST_ENTRIES = 6_000_000
# For a sum of trips by road, this share of that size is enough: its search adds spots of its own.
ROAD_SHORTLIST = 0.6
# A choice is polished on this many cells at most. Finer ones no longer change it.
POLISH_PLACES = 200_000
TABLE_ERROR = 2e-7  # A table gives lengths on the ground to within this share.


@dataclass(frozen=True)
class CostTable:
    """The distances from cells of demand to sites, measured once for any number of new centers.

    Where the problem is small, every place is a cell and every usable site a column.

    Attributes:
        places: The places that can reach some site. Their costs are plain distances.
        usable: The sites that may be chosen: candidates, and closable facilities to keep.
        cells: The table's rows.
        starts: The first place of each cell.
        columns: The sites that are the table's columns.
        distances: (cells, columns) The trips, capped at that to the nearest required site.
        fine: Finer cells, on which a choice is polished. It is None if the table is complete.
    """

    places: Costs
    usable: Ints
    cells: Costs
    starts: Ints
    columns: Ints
    distances: Floats
    fine: Costs | None

    @classmethod
    def of(cls, problem: Problem, usable: Ints, progress: Progress) -> CostTable:
        """Measure a table that serves for up to the problem's number of new centers."""
        places = Costs.of(problem, problem.demand, progress).priced_by(TOTAL_DISTANCE)
        reached = np.isfinite(places.existing_distance)
        # Most places reach any site at all, and a search from a single one is much quicker.
        for sites in (usable[:1], usable):
            if len(unsure := np.flatnonzero(~reached)):
                reached[unsure] = np.isfinite(places.subset(unsure).trips(sites, progress))
        if not reached.any():
            raise Unreachable
        places = places if reached.all() else places.subset(reached)
        least = CELLS_PER_CENTER * (problem.new_count + problem.kept_count)
        size = max(TABLE_ENTRIES // min(len(usable), WIDEST_TABLE), least)
        cells, starts = places.coreset(size, progress)
        columns = usable
        if problem.sites.anywhere and problem.new_count:
            entries = SHORTLIST_ENTRIES
            if isinstance(problem.travel, Network) and isinstance(problem.objective, TripSum):
                entries = int(ROAD_SHORTLIST * entries)
            columns = shortlist_columns(cells, usable, max(entries // len(cells), least))
        complete = len(cells) == len(places) and len(columns) == len(usable)
        fine = None if complete else places.coreset(POLISH_PLACES, progress)[0]
        cells = cells if complete else allow_estimates(cells)
        return cls(places, usable, cells, starts, columns, cells.table(columns, progress), fine)

    @property
    def estimated(self) -> bool:
        """Whether the trips of the `cells` may be estimates. Those of the `places` never are."""
        return self.cells.problem.travel is not self.places.problem.travel

    def weighted_costs(self, trip_sum: TripSum, penalty: float) -> Floats:
        """Compute what each cell pays at each column.

        A cell that lacks a route to some column never pays more than `penalty` for a unit of
        demand. If the penalty is infinite, so is the cost of a missing route.
        """
        costs = trip_sum.cost(self.distances)
        if (incomplete := np.isinf(costs).any(axis=1)).any():
            costs = np.minimum(costs, np.where(incomplete, penalty, np.inf)[:, None])
        return costs * self.cells.weights[:, None]

    def find_columns(self, sites: Ints) -> Ints:
        """Find the positions of these sites among the columns."""
        return np.flatnonzero(np.isin(self.columns, sites))


def shortlist_columns(cells: Costs, usable: Ints, most: int) -> Ints:
    """List the closable facilities, and about `most` of the other usable sites near the cells."""
    problem = cells.problem
    is_closable = problem.sites.status[usable] == Status.CLOSABLE
    closable, spots = usable[is_closable], usable[~is_closable]
    # A shortlist alone could hold fewer sites than there are new centers.
    always = np.append(closable, spots[: problem.new_count])
    return np.union1d(shortlist_sites(cells, spots, most), always)


def allow_estimates(cells: Costs) -> Costs:
    """Let a first search work on estimates, where thousands of exact trips would take minutes."""
    travel = cells.problem.travel
    if not (isinstance(travel, Terrain) and travel.is_large):
        return cells
    return replace(cells, problem=replace(cells.problem, travel=replace(travel, exact=False)))
