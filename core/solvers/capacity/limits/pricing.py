"""Running `allocation` on trips that are priced by whether they pass a limit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Callable

import numpy as np

from ....arrays import NO_CENTER, Floats, Ints, sums_by
from ....model.solution import NO_SITE
from ....model.travel import Block
from ....progress import Progress
from .. import tuning
from ..allocation import AllocationTask, WarmStart, allocate, serve_left_out
from ..dual_prices import median_regret, solve_dual
from ..movers import CenterSet
from ..placement import coreset_sizes
from ..rounding import needs_tabu_search
from ..shortlists import with_dummy
from .on_sites import SitePlacer

# Turns some rows' (rows, centers) trips and their own weights into costs.
Price = Callable[[Floats, Floats], Floats]

# The last dual price of each site, by the kind of costs: "cut", "surcharged" or "plain".
KnownPrices = dict[str, dict[int, float]]


@dataclass(frozen=True)
class StandingCenters:
    """Centers that stand still, with the trips of the placer's rows to them."""

    placer: SitePlacer
    centers: CenterSet
    room: Floats
    known_prices: KnownPrices
    rng: np.random.Generator
    progress: Progress
    is_rough: bool  # If so, less is done to fit the last rows in within a limit.
    steps: int = tuning.TABU_STEPS

    def list_trips(self) -> Iterable[Block]:
        """All trips to the centers. They are measured only once, if they are few enough to keep."""
        if len(self.placer.rows) * len(self.room) > tuning.FINE_TABLE_ENTRIES:
            return self.placer.blocks(self.placer.rows, self.centers, np.inf, self.progress)
        return self._kept_trips

    def allocate_within(self, limit: float, start: Ints | None) -> Ints:
        """Serve as much as fits, with the least travel, and no row with weight beyond `limit`."""

        def cut(trips: Floats, weights: Floats) -> Floats:
            return np.where((trips <= limit) | (weights[:, None] == 0), trips, np.inf)

        return self._allocate("cut" if np.isfinite(limit) else "plain", cut, 0, start)

    def cover_most(self, limit: float, surcharge: float, start: Ints | None) -> Ints:
        """Cover the most within `limit`, and serve the rest as far as room remains.

        Under the surcharge, all far centers seem alike until the prices have nearly converged. That
        is too slow if they are many, so then the rest is allocated apart, after the covered rows.
        """
        beyond = surcharge
        if len(self.room) > tuning.SURCHARGED_CENTERS:
            beyond, surcharge = np.inf, min(surcharge, tuning.DUMMY_PENALTY * limit or surcharge)
        labels = self._allocate(
            "surcharged",
            lambda trips, _: trips + np.where(trips > limit, beyond, 0),
            surcharge,
            start,
        )
        if np.isfinite(beyond):
            return labels
        placer, is_out, loads = self.placer, labels == NO_CENTER, self.placer.amounts.loads
        room = np.maximum(self.room - sums_by(labels[~is_out], loads[~is_out], len(self.room)), 0)
        roomy = np.flatnonzero(room >= loads[is_out].min(initial=np.inf))
        rows = np.flatnonzero(is_out)
        if loads[rows].any() and len(roomy):
            amounts = placer.amounts.take(rows, np.ones(len(rows)))
            rest = replace(placer, rows=placer.rows.subset(rows), amounts=amounts)
            others = replace(
                self, placer=rest, centers=self.centers.subset(roomy), room=room[roomy]
            )
            if not needs_tabu_search(len(loads), len(self.room)):
                others = replace(others, steps=0)  # The few rows that are left get no more care.
            labels[rows] = np.append(roomy, NO_CENTER)[others.allocate_within(np.inf, None)]
        task = AllocationTask(lambda _: self.list_trips(), placer.amounts, self.room)
        return serve_left_out(task, labels, self.progress)

    @cached_property
    def _kept_trips(self) -> list[Block]:
        return list(self.placer.blocks(self.placer.rows, self.centers, np.inf, self.progress))

    def _allocate(self, kind: str, price: Price, surcharge: float, start: Ints | None) -> Ints:
        placer, count, progress = self.placer, len(self.room), self.progress
        sites, known = self.centers.sites.tolist(), self.known_prices.setdefault(kind, {})
        prices: Floats = np.array([*(known.get(site, 0.0) for site in sites), 0.0])

        def cost_blocks(progress: Progress) -> Iterator[Block]:
            for block in self.list_trips():
                progress()
                yield block._replace(values=price(block.values, placer.weights[block.rows]))

        if has_shortlists := len(placer.rows) * count > tuning.MAX_TABLE_ENTRIES:
            # Which centers are worth a place on a row's shortlist depends on their prices.
            cells, starts = placer.rows.coreset(coreset_sizes(count)[0], progress)
            costs = price(placer.tabulate(cells, self.centers, np.inf, progress).T, cells.weights).T
            transport = with_dummy(costs, placer.amounts.merge(starts), self.room, surcharge)
            width = tuning.COARSE_WIDTH * median_regret(transport, prices)
            tolerance = tuning.LOAD_TOLERANCE * tuning.COARSE_WIDTH * transport.loads.sum() / count
            prices = solve_dual(transport, prices, width, tolerance, progress).prices
        task = AllocationTask(cost_blocks, placer.amounts, self.room, surcharge)
        if kind == "cut" and not has_shortlists:  # Travel only breaks ties here.
            task = task._replace(good_gap=np.inf, is_rough=self.is_rough)
        found = allocate(task, WarmStart(prices, start), self.steps, self.rng, progress)
        # Among a few centers, or free ones, the prices change too much to be of use again.
        if not (needs_tabu_search(len(placer.rows), count) or NO_SITE in sites):
            known.update(zip(sites, found.prices.tolist()))
        return serve_left_out(task, found.labels, progress) if has_shortlists else found.labels
