"""Where free centers may stand and move when trips have a limit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ....arrays import Floats, Ints, Mask
from ....geometry.circles import RIM_MARGIN, find_allowed_intersections, find_allowed_one_center
from ....model.solution import NO_SITE, Solution
from ....model.travel import Block
from ....progress import Progress
from ....travel.costs import Costs
from ....travel.straight import Straight
from .. import tuning
from ..allocation.dual_prices import Shipments
from ..anywhere import FreeMover
from ..movers import CenterSet
from .on_sites import SitePlacer


class FreePlacer(SitePlacer):
    """New centers that may stand anywhere, with travel in straight lines."""

    def centers_at(self, sites: Ints) -> CenterSet:
        return CenterSet(sites, self.rows.problem.sites.points[sites])

    def centers_of(self, solution: Solution) -> CenterSet:
        return CenterSet(solution.sites, solution.centers)

    def blocks(
        self, places: Costs, centers: CenterSet, within: float, progress: Progress
    ) -> Iterator[Block]:
        limits, columns = np.full(len(places), np.nextafter(within, np.inf)), len(centers.sites)
        travel = Straight(centers.positions)
        return travel.blocks(places.demand, np.arange(columns), limits, progress)

    def propose(
        self, count: int, limit: float, rng: np.random.Generator, progress: Progress
    ) -> CenterSet:
        space, cells = self.rows.demand.space, self.rows.coreset(count // 2, progress)[0]
        points = space.project(cells.demand.points)
        spots = [space.confine(points, progress)]
        if 0 < limit < np.inf:
            radius = limit * (1 - RIM_MARGIN)
            spots.append(find_allowed_intersections(space, points, radius, count // 2, rng))
        return _at_spots(np.vstack(spots))

    def propose_enclosing(self) -> CenterSet:
        """Return the middle of every circle that up to three of a few rows define."""
        space, points = self.rows.demand.space, np.unique(self.rows.demand.points, axis=0)
        groups = [np.array(each) for size in (1, 2, 3) for each in combinations(points, size)]
        return _at_spots(
            np.array([self._enclose(each, space.confine(each[:1])[0]) for each in groups])
        )

    def propose_near(
        self, centers: CenterSet, count: int, limit: float, rng: np.random.Generator
    ) -> CenterSet:
        space, free = self.rows.demand.space, centers.positions[centers.sites == NO_SITE]
        spots = np.resize(free, (min(count, tuning.SPOTS_PER_CENTER * len(free)), free.shape[1]))
        scales = limit * 2 ** rng.uniform(*tuning.SPOT_SCALES, (len(spots), 1))
        moved = space.project(spots + scales * rng.standard_normal(spots.shape))
        return _at_spots(space.confine(moved))

    def recenter(
        self, centers: CenterSet, labels: Ints, limits: Floats, shorten: bool, progress: Progress
    ) -> CenterSet:
        demand, positions = self.rows.demand, centers.positions.copy()
        mover = FreeMover(self.rows.problem, demand, self.amounts)
        medians = mover.recenter(
            centers, Shipments.whole(labels), progress, converge=True
        ).positions
        for center in np.flatnonzero(centers.sites == NO_SITE):
            progress()
            own, start = np.flatnonzero((labels == center) & np.isfinite(limits)), positions[center]
            own = own[self._are_within(own, start, limits)]
            if shorten:
                positions[center] = self._enclose(demand.points[own], start) if len(own) else start
                continue
            # The positions that keep every row within its limit are convex, so halving finds the
            # last of them on the way to the median.
            step = medians[center] - start
            for halvings in range(tuning.RECENTER_HALVINGS):
                ahead = demand.space.project(positions[center : center + 1] + step / 2**halvings)
                spot = demand.space.confine(ahead)[0]
                if self._are_within(own, spot, limits * (1 - RIM_MARGIN)).all():
                    positions[center] = spot
                    if not halvings:
                        break
        return centers._replace(positions=positions)

    def _are_within(self, rows: Ints, spot: Floats, limits: Floats) -> Mask:
        demand = self.rows.demand
        return demand.space.table(demand.points[rows], spot[None])[:, 0] <= limits[rows]

    def _enclose(self, points: Floats, start: Floats) -> Floats:
        no_other = np.full(len(points), np.inf)
        return find_allowed_one_center(self.rows.demand.space, points, no_other, start)


def _at_spots(positions: Floats) -> CenterSet:
    return CenterSet(np.full(len(positions), NO_SITE), positions)
