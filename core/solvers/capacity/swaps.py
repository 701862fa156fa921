"""Proposing which centers to close and where to open others, from the dual prices.

The prices bound what closing a center costs, and a knapsack tells what a site would save.
"""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask, draw, ranks_within, sums_by
from ...model.problem import Problem
from ...model.sites import Status
from . import tuning
from .allocation.dual_prices import Shipments
from .allocation.transportation import Transportation
from .annealing import rank_with_noise
from .movers import CenterSet, Mover, center_status, movable_centers


class Openings(NamedTuple):
    """What each of some sites would do if it alone opened, and no other price changed."""

    gains: Floats
    prices: Floats  # At this price it just fills up.
    shipments: Shipments  # Their centers index the sites.


class SwapProposer(NamedTuple):
    """Some centers, and what each row pays at its first and its second choice among them."""

    problem: Problem
    mover: Mover
    centers: CenterSet
    prices: Floats
    transport: Transportation
    labels: Ints
    first: Floats
    second: Floats
    others: Floats  # (k + 1, n) These priced costs are infinite at a row's first choice.

    @classmethod
    def of(
        cls,
        problem: Problem,
        mover: Mover,
        centers: CenterSet,
        prices: Floats,
        transport: Transportation,
    ) -> SwapProposer:
        """Price the `transport` problem of these centers."""
        priced = transport.priced_costs(prices)
        labels, first = priced.argmin(axis=0), priced.min(axis=0)
        priced[labels, np.arange(len(transport))] = np.inf
        second = np.minimum(priced.min(axis=0), transport.costs[-1])
        return cls(problem, mover, centers, prices, transport, labels, first, second, priced)

    def swap_one(
        self,
        moving: int | None,
        tried: Container[object],
        least_odds: float,
        rng: np.random.Generator,
    ) -> tuple[CenterSet, Floats]:
        """Return centers that differ in one and were not `tried`, and a guess at their prices.

        The center that is `moving` is drawn, unless it is given.
        """
        centers, labels, masses = self.centers, self.labels, self.transport.masses
        movable = movable_centers(self.problem, centers.sites)
        # Each branch picks the center to close. It also sets each row's priced cost (`paid`), the
        # cost that a new center must beat (`to_beat`), and the `odds` of looking near the row.
        if moving is None and rng.random() < tuning.NEARBY_SWAP_SHARE:
            # Move any center within its own area, or to the rows that have it as second choice.
            closing = rng.choice(movable)
            paid = to_beat = np.where(labels == closing, self.second, self.first)
            closeness = (self.others[closing] <= self.second) + 2.0 * (labels == closing)
            odds = masses * (closeness + tuning.TIE)
        else:
            spread = tuning.CLOSING_RANK_SPREAD * np.sqrt(len(movable))
            ranked = rank_with_noise(-self._estimate_losses(movable, rng), spread, rng)
            closing = movable[ranked[0]] if moving is None else moving
            paid, to_beat = self.first, self._draw_costs_to_beat(rng)
            odds = masses * (to_beat + least_odds)

        choices = self.propose(
            closing, draw(odds, max(tuning.MIN_PROPOSALS, len(movable)), rng), rng
        )
        if not len(choices.sites):
            return centers, self.prices
        gains, prices = self.estimate_openings(choices, to_beat).gains, self.prices.copy()
        for choice in rank_with_noise(gains, tuning.OPENING_RANK_SPREAD, rng):
            centers = self.centers.substitute(closing, choices.subset(choice))
            if centers.key not in tried:
                break
        prices[closing] = self.estimate_openings(centers.subset(np.array([closing])), paid).prices[
            0
        ]
        return centers, prices

    def swap_many(self, count: int, rng: np.random.Generator) -> tuple[CenterSet, Floats]:
        """Return centers that differ in up to `count`, and a guess at their prices.

        The estimates add up only for swaps that lie apart. So no center closes beside another that
        does, and no two open where they take most from the same center.
        """
        problem, centers, labels = self.problem, self.centers, self.labels
        movable = movable_centers(problem, centers.sites)
        status = center_status(problem, centers.sites)
        movable = movable[status[movable] == status[rng.choice(movable)]]
        to_beat = self._draw_costs_to_beat(rng)
        odds = self.transport.masses * (to_beat + tuning.TIE * (to_beat.max() or 1))
        choices = self.propose(movable[0], draw(odds, tuning.PROPOSALS_PER_SWAP * count, rng), rng)
        if not len(choices.sites):
            return centers, self.prices
        gains = self.estimate_openings(choices, to_beat).gains
        hosts = labels[self.mover.cost_table(choices).argmin(axis=1)]
        ranked = np.argsort(-gains, kind="stable")
        # Rows without a center have no host to share.
        is_first = (ranks_within(hosts[ranked]) == 0) | (hosts[ranked] == self.transport.dummy)
        opening = ranked[is_first][:count]

        is_needed = np.isin(np.arange(len(self.prices)), hosts[opening])
        closed = self._pick_apart(movable, len(opening), is_needed, rng)
        opened = choices.subset(opening[: len(closed)])
        prices = self.prices.copy()
        prices[closed] = self.estimate_openings(opened, self.first).prices
        return centers.substitute(closed, opened), prices

    def relieve(self, rng: np.random.Generator) -> CenterSet:
        """Move new centers that are half empty beside those that are far too full.

        This needs no prices, which are slow to find while many centers are in the wrong region.
        """
        problem, centers, labels = self.problem, self.centers, self.labels
        transport = self.transport
        loads = sums_by(labels, transport.loads, len(self.prices))
        is_crowded = loads > tuning.CROWDED * transport.capacities
        if not is_crowded.any():
            return centers
        new = np.flatnonzero(center_status(problem, centers.sites) == Status.CANDIDATE)
        is_needed = loads > tuning.HALF_EMPTY * transport.capacities
        closed = self._pick_apart(new, int(is_crowded.sum()), is_needed, rng)
        rows = draw(transport.loads * is_crowded[labels], len(closed), rng)
        choices = self.mover.propose_near(rows, centers.sites, rng) if len(rows) else centers
        some = rng.permutation(len(choices.sites))[: len(closed)]
        return centers.substitute(closed[: len(some)], choices.subset(some))

    def _pick_apart(
        self, among: Ints, count: int, is_needed: Mask, rng: np.random.Generator
    ) -> Ints:
        """Pick centers that would be missed least, and none to which another's rows would go."""
        runners_up, picked = self.others.argmin(axis=0), list[int]()
        for center in among[np.argsort(self._estimate_losses(among, rng), kind="stable")]:
            if len(picked) < count and not is_needed[center]:
                picked.append(center)
                is_needed[runners_up[self.labels == center]] = True
        return np.array(picked, np.intp)

    def propose(self, closing: int, rows: Ints, rng: np.random.Generator) -> CenterSet:
        """Return what may replace a center: a closed facility, or else a new site near the rows."""
        problem, sites = self.problem, self.centers.sites
        if center_status(problem, sites)[closing] == Status.CLOSABLE:
            return self.mover.centers_at(np.setdiff1d(problem.sites.closable, sites))
        return self.mover.propose_near(rows, sites, rng)

    def bound_losses(self) -> Floats:
        """The least that closing each center costs: its rows pay more, and its capacity is lost."""
        transport, prices = self.transport, self.prices
        losses = sums_by(self.labels, transport.masses * (self.second - self.first), len(prices))
        losses += prices * np.minimum(transport.capacities, transport.loads.sum())
        return losses[:-1] - self.problem.fees(self.centers.sites)

    def _estimate_losses(self, movable: Ints, rng: np.random.Generator) -> Floats:
        """Add to the bounds a guess at how much a center's load raises its neighbours' prices."""
        loads = sums_by(self.labels, self.transport.loads, len(self.prices))[movable]
        return self.bound_losses()[movable] + rng.random() * self.prices.max() * loads

    def _draw_costs_to_beat(self, rng: np.random.Generator) -> Floats:
        """High prices overstate what a new center saves, since it would lower them."""
        unpriced = self.transport.costs[self.labels, np.arange(len(self.labels))]
        return unpriced + rng.random() * (self.first - unpriced)

    def estimate_openings(self, choices: CenterSet, paid: Floats) -> Openings:
        """Estimate what each choice would do if it alone opened, and the rows now `paid` this.

        Each is a fractional knapsack, which takes the rows that save most per unit of load.
        """
        amounts, table = self.mover.amounts, self.mover.cost_table(choices)
        loads = np.maximum(amounts.loads, tuning.TIE * amounts.loads.mean())
        capacities, count = self.problem.sites.capacity(choices.sites), len(table)
        rates = paid * amounts.masses / amounts.weights - table
        rates *= amounts.weights / loads
        choice, rows = _list_contenders(rates, loads, capacities)
        loads, rates = loads[rows], rates[choice, rows]
        order = np.lexsort((-rates, choice))
        choice, rows, loads, rates = choice[order], rows[order], loads[order], rates[order]
        wanted = sums_by(choice, loads, count)
        queued = np.cumsum(loads) - loads - (np.cumsum(wanted) - wanted)[choice]
        room = capacities[choice] - queued
        shares, prices = np.clip(room / loads, 0, 1), np.zeros(count)
        np.maximum.at(prices, choice[shares < 1], rates[shares < 1])
        gains = sums_by(choice, rates * loads * shares, count) - self.problem.fees(choices.sites)
        return Openings(gains, prices, Shipments(rows, choice, shares).subset(shares > 0))


def _list_contenders(rates: Floats, loads: Floats, capacities: Floats) -> tuple[Ints, Ints]:
    """List the pairs of a site and a row that may be in its knapsack, so that few need sorting.

    Those are the rows with a positive rate, or only the best if they overfill the site already.
    """
    is_listed, enough = rates > 0, tuning.KNAPSACK_MARGIN * capacities.max() / loads.mean()
    if enough < len(loads) / 2:
        last = len(loads) - int(enough) - 1
        is_best = rates >= np.partition(rates, last, axis=1)[:, last, None]
        sites, rows = np.divmod(np.flatnonzero(is_best), len(loads))
        is_listed &= is_best | (sums_by(sites, loads[rows], len(rates)) <= capacities)[:, None]
    return np.divmod(np.flatnonzero(is_listed), len(loads))
