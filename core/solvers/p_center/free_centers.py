"""The p-center problem for centers that may stand anywhere. Lengths here are straight lines.

A circle can be slid toward a place until that place is on its rim, and turned about it until
another one is. So the search covers a place from the spots that have it and one more on their rim.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ...arrays import Floats, Ints
from ...geometry.circles import (
    RIM_MARGIN,
    find_allowed_intersections,
    find_allowed_one_center,
    find_rim_spots,
)
from ...geometry.nearest import find_nearest
from ...geometry.vectors import norm
from ...model.demand import Demand
from ...model.travel import Trips
from ...progress import Progress
from .tabu_search import CoveringCenters, SetCoverSearch

BORDER_SPOTS = 500  # Within an allowed region, a cover also tries about this many on its border.


@dataclass(frozen=True)
class FreeModel:
    """A `PCenterModel` whose plans are the new centers' positions, then the kept facilities'."""

    demand: Demand
    new_count: int
    closable: Floats  # The facilities that may be kept stand here.
    least_cut = 1e-4

    def measure(self, plan: Floats, progress: Progress) -> Trips:
        labels, distances = find_nearest(self.demand.points, plan, progress)
        return Trips(labels, np.minimum(distances, self.demand.existing_distance))

    def recenter(self, plan: Floats, slot: int, places: Ints) -> float:
        points, existing = self.demand.points[places], self.demand.existing_distance[places]
        if slot < self.new_count:
            plan[slot] = find_allowed_one_center(self.demand.space, points, existing, plan[slot])
        return float(np.minimum(norm(points - plan[slot]), existing).max())

    def cover(
        self, places: Ints, radius: float, start: Floats, swaps: int, search: SetCoverSearch
    ) -> Floats | None:
        space, inner, rng = self.demand.space, radius * (1 - RIM_MARGIN), search.rng
        points = self.demand.points[places[self.demand.existing_distance[places] >= radius]]
        spots = space.confine(points)
        if space.region is not None and len(points):
            border = find_allowed_intersections(space, points, inner, BORDER_SPOTS, rng)
            spots = np.vstack([spots, border])

        def find_covered(new: Floats, kept: Floats, rows: Ints) -> CoveringCenters:
            sites, groups = np.vstack([new, kept]), np.repeat([0, 1], [len(new), len(kept)])
            return CoveringCenters(sites, groups, rows, cdist(points[rows], sites) < radius)

        def list_covering(row: int) -> CoveringCenters:
            to_points, to_spots, to_closable = (
                cdist(points[row, None], each)[0] for each in (points, spots, self.closable)
            )
            others = points[(to_points > 0) & (to_points < 2 * inner)]
            rims = find_rim_spots(space, points[row], others, inner, rng)
            new, kept = np.vstack([rims, spots[to_spots < radius]]), to_closable < radius
            return find_covered(new, self.closable[kept], np.flatnonzero(to_points < 2 * radius))

        first = find_covered(
            start[: self.new_count], start[self.new_count :], np.arange(len(points))
        )
        found = search.find_cover(first, list_covering, swaps)
        if found is not None:
            found[: self.new_count] = space.project(found[: self.new_count])
        return found
