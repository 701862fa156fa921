"""Choosing the sites along with the whole rows when trips have a limit, by `site_beliefs`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats
from ....model.solution import NO_SITE
from ....progress import Progress
from .. import tuning
from ..allocation.rounding import solve_and_round
from ..allocation.shortlists import with_dummy
from ..movers import CenterSet
from ..site_beliefs import choose_by_beliefs
from .pricing import cut_trips
from .whole_rows import LimitAllocator, LimitPlan


@dataclass(frozen=True)
class SiteOffer:
    """The sites to which centers may move, with their trips, which are measured only once."""

    allocator: LimitAllocator
    choices: CenterSet
    trips: Floats  # (c, n)

    @classmethod
    def of(cls, allocator: LimitAllocator, radius: float, progress: Progress) -> SiteOffer:
        """List the sites. Where centers are free, some spots have two rows at this `radius`."""
        placer, problem = allocator.placer, allocator.problem
        choices = placer.centers_at(problem.sites.closable)
        if problem.new_count:
            new = placer.propose(tuning.COVER_SITES, radius, allocator.rng, progress)
            choices = choices.join(new)
        return cls(allocator, choices, placer.tabulate(placer.rows, choices, np.inf, progress))

    def choose(self, centers: CenterSet, limit: float, progress: Progress) -> LimitPlan:
        """Move these centers so as to serve the most within `limit`, and leave out the rest."""
        allocator, choices, count = self.allocator, self.choices, len(centers.sites)
        placer, problem, rng = allocator.placer, allocator.problem, allocator.rng
        others = np.flatnonzero((choices.sites == NO_SITE) | ~np.isin(choices.sites, centers.sites))
        every = centers.join(choices.subset(others))
        own_trips = placer.tabulate(placer.rows, centers, np.inf, progress)
        costs = cut_trips(np.vstack([own_trips, self.trips[others]]).T, placer.weights, limit).T
        transport = with_dummy(costs, placer.amounts, problem.sites.capacity(every.sites), 0)
        opened = transport.keep_centers(np.arange(count))
        prices = solve_and_round(opened, np.zeros(count + 1), 0, rng, progress).prices
        found = choose_by_beliefs(problem, every.sites, transport, prices, rng, progress)
        return allocator.measure(every.subset(found.columns), found.labels, progress)
