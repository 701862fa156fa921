"""How free centers move while a capacity is kept."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, chunks
from ...geometry.nearest import find_nearest
from ...model.coreset import build_coreset
from ...model.demand import Demand
from ...model.problem import Problem
from ...model.solution import NO_SITE
from ...model.travel import Block
from ...progress import Progress
from ..kmeans.local_search import local_search
from . import tuning
from .dual_prices import Parts
from .movers import Centers
from .transportation import Amounts


@dataclass(frozen=True)
class FreeCenters:
    """How centers that may stand anywhere move among these places. See `movers.Mover`."""

    problem: Problem
    places: Demand
    amounts: Amounts
    closable: Ints

    def merged(self, starts: Ints) -> FreeCenters:
        """The same for cells of the places."""
        amounts = self.amounts.merged(starts)
        places = build_coreset(replace(self.places, weights=self.amounts.sizes), starts)
        return replace(self, places=replace(places, weights=amounts.weights), amounts=amounts)

    def table(self, centers: Centers) -> Floats:
        return self.places.trip_sum.table(centers.spots, self.places.points)

    def blocks(self, centers: Centers, progress: Progress) -> Iterator[Block]:
        places, columns = self.places, np.arange(len(centers.sites))
        for some in chunks(len(places), len(columns)):
            progress(some.start / len(places))
            costs = places.trip_sum.table(places.points[some], centers.spots)
            yield Block(np.arange(some.start, some.start + len(costs)), columns, costs)

    def part(self, rows: Ints, shares: Floats, taken: Ints) -> FreeCenters:
        amounts = self.amounts.part(rows, shares)
        places = replace(self.places.subset(rows), weights=amounts.weights)
        return FreeCenters(self.problem, places, amounts, np.setdiff1d(self.closable, taken))

    def closed(self, taken: Ints) -> Centers:
        return self.on(np.setdiff1d(self.closable, taken))

    def on(self, sites: Ints) -> Centers:
        return Centers(sites, self.problem.sites.points[sites])

    def near(self, places: Ints, taken: Ints, rng: np.random.Generator) -> Centers:
        places = np.unique(places)
        spots = self.places.space.confine(self.places.points[places])
        return Centers(np.full(len(places), NO_SITE), spots)

    def recentered(
        self, centers: Centers, parts: Parts, progress: Progress, *, exactly: bool
    ) -> Centers:
        free = (centers.sites[parts.centers] == NO_SITE) & (parts.shares > tuning.LEAST_SHARE)
        if not free.any():
            return centers
        places, labels = self.places.subset(parts.rows[free]), parts.centers[free]
        places, spots = replace(places, weights=places.weights * parts.shares[free]), centers.spots
        for _ in range(tuning.EXACT_STEPS if exactly else 1):
            progress()
            spots, before = places.trip_sum.recenter(places, labels, spots), spots
            if np.array_equal(spots, before):
                break
        return centers._replace(spots=spots)

    def searched(
        self, centers: Centers, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Centers:
        places, free = replace(self.places, weights=weights), centers.sites == NO_SITE
        if not free.all():
            places = replace(
                places, existing_distance=find_nearest(places.points, centers.spots[~free])[1]
            )
        spots = centers.spots.copy()
        spots[free] = local_search(places, spots[free], tuning.CROWDING_SWEEPS, rng, progress)
        return centers._replace(spots=spots)
