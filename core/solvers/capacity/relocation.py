"""Moving centers to where they belong once capacity counts.

Demand is treated as divisible here, which is smooth and quick, and a lower bound on what whole
rows cost. The dual prices tell which swap of one center is worth trying.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, draw, sums_by
from ...model.problem import Problem
from ...model.sites import Status
from ...progress import Progress
from . import tuning
from .dual_prices import Flow, balance, typical_lead
from .movers import Centers, Mover
from .transportation import Transportation, penalty_for


class Layout(NamedTuple):
    """Centers and their dual prices."""

    centers: Centers
    prices: Floats
    value: float = np.inf  # with the opening costs, and the penalties of what is not served
    travel: float = np.inf  # the trips' part in that: the scale of a gain


@dataclass(frozen=True)
class Level:
    """One set of places, on which layouts are compared."""

    problem: Problem
    mover: Mover
    penalty: float
    width: float  # of the softmin
    temperature: float
    near_share: float = tuning.NEAR_SHARE  # of the swaps stay within the center's own area
    seen: dict[object, Layout] = field(default_factory=dict)

    @classmethod
    def of(cls, problem: Problem, mover: Mover, start: Layout, temperature: float) -> Level:
        """With the scales that these centers suggest."""
        fee = float(np.ptp(problem.fees(np.append(problem.sites.candidates, start.centers.sites))))
        table, amounts = mover.table(start.centers), mover.amounts
        penalty = penalty_for(table) + fee / amounts.weights.mean()
        capacities = problem.sites.capacity(start.centers.sites)
        lead = typical_lead(Transportation.of(table, amounts, capacities, penalty), start.prices)
        return cls(problem, mover, penalty, temperature * lead, temperature)

    def transportation(self, centers: Centers) -> Transportation:
        """Who goes to which of these centers."""
        capacities = self.problem.sites.capacity(centers.sites)
        table = self.mover.table(centers)
        return Transportation.of(table, self.mover.amounts, capacities, self._penalties(table))

    def _penalties(self, table: Floats) -> Floats | float:
        """What a unit of each row's claim pays for not being served."""
        problem, amounts = self.problem, self.mover.amounts
        if np.isinf(problem.penalty):
            return self.penalty
        # A far larger penalty would rank layouts alike, and keep their prices from settling.
        long_trip = min(problem.demand.trip_sum.cost_of_unserved(problem.penalty), self.penalty / 2)
        if not amounts.must_fit:
            return long_trip
        reaching = np.isfinite(table).any(axis=0)
        return np.where(reaching, self.penalty, long_trip * amounts.weights / amounts.claims)

    def priced(self, centers: Centers, prices: Floats, progress: Progress) -> tuple[Layout, Flow]:
        """The layout of these centers, from a guess at their prices."""
        problem = self.transportation(centers)
        slack = tuning.LOAD_TOLERANCE * self.temperature * problem.loads.sum() / problem.dummy
        flow = balance(problem, prices, self.width, slack, progress)
        served = flow.parts.centers != problem.dummy
        rows, labels, shares = parts = flow.parts.subset(served)
        travel = float((problem.costs[labels, rows] * problem.sizes[rows] * shares).sum())
        # Prices that did not settle understate the cost, and must not let a layout win.
        misfits = np.where(flow.prices > 0, np.abs(flow.spare), -flow.spare)
        doubt = float(np.maximum(misfits - slack, 0).sum() * flow.prices.max())
        value = flow.bound + doubt + float(self.problem.fees(centers.sites).sum())
        layout = self.seen[centers.key] = Layout(centers, flow.prices, value, travel)
        return layout, flow._replace(parts=parts)

    def relaxed(self, start: Layout, progress: Progress, rival: float = np.inf) -> Layout:
        """Alternate pricing and moving, until little is gained or `rival` is out of reach."""
        best, flow = self.priced(start.centers, start.prices, progress)
        for _ in range(tuning.RELAX_STEPS):
            moved = self.mover.recentered(best.centers, flow.parts, progress, exactly=False)
            if (known := self.seen.get(moved.key)) is not None:
                return min(best, known, key=lambda each: each.value)
            latest, flow = self.priced(moved, best.prices, progress)
            gain, settled = best.value - latest.value, tuning.RELAX_SAVING * self.temperature
            best = latest if gain > 0 else best
            if gain <= max(settled * best.travel, (best.value - rival) / tuning.CATCH_UP_STEPS):
                break
        return best

    def relocated(self, layout: Layout, rng: np.random.Generator) -> Layout:
        """One center somewhere else, or more if that was seen; and a guess at the prices."""
        for _ in range(tuning.WANDER):
            layout = self._swapped(layout, rng)
            if layout.centers.key not in self.seen:
                break
        return layout

    def _swapped(self, layout: Layout, rng: np.random.Generator) -> Layout:
        centers, prices = layout.centers, layout.prices.copy()
        problem, slots = self.transportation(centers), movable(self.problem, centers.sites)
        priced = problem.priced(prices)
        owners, first = priced.argmin(axis=0), priced.min(axis=0)
        priced[owners, np.arange(len(problem))] = np.inf
        second = np.minimum(priced.min(axis=0), problem.costs[-1])
        if rng.random() < self.near_share:
            slot = rng.choice(slots)
            paid = burdens = np.where(owners == slot, second, first)
            odds = problem.sizes * ((priced[slot] <= second) + 2.0 * (owners == slot) + tuning.TIED)
        else:
            # Without a center, its demand would pay extra elsewhere, and its capacity be lost.
            losses = sums_by(owners, problem.sizes * (second - first), len(prices))
            losses += prices * np.minimum(problem.capacities, problem.loads.sum())
            # Its load would also raise its neighbours' prices, by how much is not known.
            losses += rng.random() * prices.max() * sums_by(owners, problem.loads, len(prices))
            losses = losses[slots] - self.problem.fees(centers.sites[slots])
            spread = tuning.LOSS_RANK * np.sqrt(len(slots))
            slot = slots[_favouring(-losses, spread, rng)[0]]
            # Prices overstate what a center saves where they are high, since it would lower them.
            paid, trips = first, problem.costs[owners, np.arange(len(problem))]
            burdens = trips + rng.random() * (paid - trips)
            odds = problem.sizes * (burdens + tuning.TIED * self.width)

        if status(self.problem, centers.sites)[slot] == Status.CLOSABLE:
            choices = self.mover.closed(centers.sites)
        else:
            places = draw(odds, max(tuning.SPOTS, len(slots)), rng)
            choices = self.mover.near(places, centers.sites, rng)
        if not len(choices.sites):
            return layout
        for choice in _favouring(self._gains(choices, burdens)[0], tuning.GAIN_RANK, rng):
            centers = layout.centers.replaced(slot, choices.taken(choice))
            if centers.key not in self.seen:
                break
        prices[slot] = self._gains(centers.taken(np.array([slot])), paid)[1][0]
        return Layout(centers, prices)

    def _gains(self, choices: Centers, paid: Floats) -> tuple[Floats, Floats]:
        """What a center on each would save, and the price at which it would just fill up.

        That is a knapsack of divisible rows.
        """
        amounts = self.mover.amounts
        savings = np.maximum(paid * amounts.sizes - self.mover.table(choices) * amounts.weights, 0)
        loads = np.maximum(amounts.loads, tuning.TIED * amounts.loads.mean())
        limits = np.minimum(self.problem.sites.capacity(choices.sites), loads.sum())
        offers = np.zeros(len(limits))
        for choice in np.flatnonzero(((savings > 0) * loads).sum(axis=1) > limits):
            keen = np.flatnonzero(savings[choice])
            rates = savings[choice, keen] / loads[keen]
            order = np.argsort(-rates, kind="stable")
            full = np.searchsorted(np.cumsum(loads[keen[order]])[:-1], limits[choice])
            offers[choice] = rates[order[full]]
        gains = np.maximum(savings - offers[:, None] * loads, 0).sum(axis=1) + offers * limits
        return gains - self.problem.fees(choices.sites), offers


def status(problem: Problem, sites: Ints) -> Ints:
    """Each center's, where one that stands free counts as on a candidate."""
    return np.append(problem.sites.status, Status.CANDIDATE)[sites]


def movable(problem: Problem, sites: Ints) -> Ints:
    """Which of the centers on these sites could give way to another."""
    kinds = status(problem, sites)
    closable = (kinds == Status.CLOSABLE) & (problem.close_count > 0)
    return np.flatnonzero((kinds == Status.CANDIDATE) | closable)


def _favouring(merits: Floats, spread: float, rng: np.random.Generator) -> Ints:
    """A random order, in which the odds of coming first fall by e with every `spread` ranks."""
    order = np.argsort(-merits, kind="stable")
    return order[np.argsort(np.arange(len(order)) - spread * rng.gumbel(size=len(order)))]
