"""Running `allocation` on trips that are priced by whether they pass a limit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import Callable

import numpy as np

from ....arrays import NO_CENTER, Floats, Ints, sums_by
from ....model.solution import NO_SITE
from ....model.travel import Block
from ....progress import Progress
from .. import tuning
from ..allocation.beliefs import packs_by_beliefs
from ..allocation.dual_prices import median_regret, solve_dual
from ..allocation.rounding import needs_tabu_search
from ..allocation.shortlists import with_dummy
from ..allocation.solver import AllocationTask, WarmStart, allocate, serve_left_out
from ..movers import CenterSet
from ..placement import coreset_sizes
from .on_sites import SitePlacer

# Turns some rows' (rows, centers) trips and their own weights into costs.
Price = Callable[[Floats, Floats], Floats]


class CostKind(Enum):
    """What a trip beyond the limit costs. Dual prices are of use again only for the same kind."""

    PLAIN = auto()  # There is no limit.
    CUT = auto()  # It is forbidden.
    SURCHARGED = auto()


KnownPrices = dict[CostKind, dict[int, float]]  # These are the last dual prices of each site.


def cut_trips(trips: Floats, weights: Floats, limit: float) -> Floats:
    """Make the (rows, centers) `trips` beyond `limit` infinite, unless the row has no weight."""
    return np.where((trips <= limit) | (weights[:, None] == 0), trips, np.inf)


@dataclass(frozen=True)
class StandingCenters:
    """Centers that stand still, with the trips of the placer's rows to them."""

    placer: SitePlacer
    centers: CenterSet
    room: Floats
    known_prices: KnownPrices
    rng: np.random.Generator
    progress: Progress
    steps: int

    def list_trips(self) -> Iterable[Block]:
        """All trips to the centers. They are measured only once, if they are few enough to keep."""
        if len(self.placer.rows) * len(self.room) > tuning.FINE_TABLE_ENTRIES:
            return self.placer.blocks(self.placer.rows, self.centers, np.inf, self.progress)
        return self._kept_trips

    def allocate_within(self, limit: float, start: Ints | None) -> Ints:
        """Serve as much as fits, with the least travel, and no row with weight beyond `limit`."""
        kind = CostKind.CUT if np.isfinite(limit) else CostKind.PLAIN
        return self._allocate(kind, partial(cut_trips, limit=limit), 0, start)

    def cover_most(self, limit: float, surcharge: float, start: Ints | None) -> Ints:
        """Cover the most within `limit`. Among few centers, that serves the other rows too.

        Under the surcharge, all far centers seem alike until the prices have nearly converged. That
        is too slow if they are many, so then the other rows are left to `serve_rest`.
        """
        beyond = surcharge
        if self._serves_rest_apart:
            beyond, surcharge = np.inf, min(surcharge, tuning.DUMMY_PENALTY * limit or surcharge)
        return self._allocate(
            CostKind.SURCHARGED,
            lambda trips, _: trips + np.where(trips > limit, beyond, 0),
            surcharge,
            start,
        )

    def serve_rest(self, labels: Ints) -> Ints:
        """Give the room that `cover_most` left to the rows that it could not cover."""
        if not self._serves_rest_apart:
            return labels
        placer, is_out, loads = self.placer, labels == NO_CENTER, self.placer.amounts.loads
        room = np.maximum(self.room - sums_by(labels[~is_out], loads[~is_out], len(self.room)), 0)
        roomy = np.flatnonzero(room >= loads[is_out].min(initial=np.inf))
        rows = np.flatnonzero(is_out)
        if loads[rows].any() and len(roomy):
            amounts = placer.amounts.take(rows, np.ones(len(rows)))
            rest = replace(placer, rows=placer.rows.subset(rows), amounts=amounts)
            # The rows that are left do not count for the aim, so they are only rounded.
            centers = self.centers.subset(roomy)
            others = replace(self, placer=rest, centers=centers, room=room[roomy], steps=0)
            labels[rows] = np.append(roomy, NO_CENTER)[others.allocate_within(np.inf, None)]
        task = AllocationTask(lambda _: self.list_trips(), placer.amounts, self.room)
        return serve_left_out(task, labels, self.progress)

    @property
    def _serves_rest_apart(self) -> bool:
        rows, count = len(self.placer.rows), len(self.room)
        is_large = count > tuning.SURCHARGED_CENTERS or rows * count > tuning.SURCHARGED_ENTRIES
        return is_large and not needs_tabu_search(rows, count)

    @cached_property
    def _kept_trips(self) -> list[Block]:
        return list(self.placer.blocks(self.placer.rows, self.centers, np.inf, self.progress))

    def _allocate(self, kind: CostKind, price: Price, surcharge: float, start: Ints | None) -> Ints:
        placer, count, progress = self.placer, len(self.room), self.progress
        sites, known = self.centers.sites.tolist(), self.known_prices.setdefault(kind, {})
        # A site that is new here was most likely chosen for a place where room is dear.
        guess = max(known.values(), default=0.0)
        prices: Floats = np.array([*(known.get(site, guess) for site in sites), 0.0])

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
        if kind is CostKind.CUT and not has_shortlists:  # Travel only breaks ties here.
            is_careful = self.steps > 0 and packs_by_beliefs(len(placer.rows), count)
            task = task._replace(good_gap=np.inf, is_trial=not is_careful)
        found = allocate(task, WarmStart(prices, start), self.steps, self.rng, progress)
        # Among a few centers, or free ones, the prices change too much to be of use again.
        if not (needs_tabu_search(len(placer.rows), count) or NO_SITE in sites):
            known.update(zip(sites, found.prices.tolist()))
        return serve_left_out(task, found.labels, progress) if has_shortlists else found.labels
