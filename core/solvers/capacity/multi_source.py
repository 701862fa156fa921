"""Simulated annealing over the centers, while a row may be divided among several of them.

The value of a set of centers is the optimum of its transportation problem plus its opening costs.
That is quick to compute, and a lower bound on the cost of assigning rows whole.

1. Swap one center for another. The dual prices suggest which to close and where to open one.
2. Descend by location-allocation: solve for the prices, move each center toward the demand that
   it serves, and repeat.
3. Accept the result by Metropolis's rule, and go to 1.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, draw, sums_by
from ...model.problem import Problem
from ...model.sites import Status
from ...progress import Progress
from . import tuning
from .annealing import Cooling, anneal, rank_with_noise
from .dual_prices import DualSolution, median_regret, solve_dual
from .movers import CenterSet, Mover, center_status, movable_centers
from .transportation import Transportation, dummy_penalty


class PricedCenters(NamedTuple):
    """Centers and their dual prices. Until they are evaluated, the prices are a guess."""

    centers: CenterSet
    prices: Floats
    value: float = np.inf  # travel, opening costs, and the penalties for unserved demand
    travel: float = np.inf  # the travel alone, which is the scale for gains and losses


@dataclass(frozen=True)
class MultiSourceSearch:
    """Evaluates and moves centers for the rows or cells of one `Mover`."""

    problem: Problem
    mover: Mover
    penalty: float  # for a unit of priority that must be served and is not
    smoothing: float  # the softmin's width, in median regrets
    width: float  # the softmin's width, as a cost
    evaluated: dict[object, PricedCenters] = field(default_factory=dict)  # by `CenterSet.key`

    @classmethod
    def of(
        cls, problem: Problem, mover: Mover, start: PricedCenters, smoothing: float
    ) -> MultiSourceSearch:
        """Set up a search whose penalty and softmin are scaled to the costs at `start`."""
        sites, amounts = start.centers.sites, mover.amounts
        fee_range = float(np.ptp(problem.fees(np.append(problem.sites.candidates, sites))))
        table = mover.cost_table(start.centers)
        penalty = dummy_penalty(table) + fee_range / amounts.weights.mean()
        transport = Transportation.of(table, amounts, problem.sites.capacity(sites), penalty)
        width = smoothing * median_regret(transport, start.prices)
        return cls(problem, mover, penalty, smoothing, width)

    def anneal(
        self, start: PricedCenters, effort: float, rng: np.random.Generator, progress: Progress
    ) -> list[PricedCenters]:
        """Return the distinct sets of centers that the annealing meets, the cheapest first."""
        current, uneven = self.descend(start, progress), has_uneven_sites(self.problem)
        count = len(movable_centers(self.problem, start.centers.sites))
        wanted = tuning.TRIALS_PER_CENTER * count * (tuning.UNEVEN_TRIALS_FACTOR if uneven else 1)
        work = len(self.mover.amounts) * len(start.centers.sites) + tuning.TRIAL_OVERHEAD
        affordable = max(tuning.ANNEALING_WORK // work, tuning.MIN_TRIALS)
        trials = int(np.ceil(min(wanted, affordable) * effort))
        temperature = tuning.UNEVEN_TEMPERATURE if uneven else tuning.TEMPERATURE
        found, swaps = [current], max(count // tuning.CENTERS_PER_SWAP, 1)

        def try_move(trial: PricedCenters, limit: float) -> PricedCenters | None:
            nonlocal swaps
            progress()
            for _ in range(swaps + (rng.random() < tuning.DOUBLE_SWAP_SHARE)):
                trial = self.propose_swap(trial, rng)
            trial = self.evaluated.get(trial.centers.key) or self.descend(trial, progress, limit)
            found.append(trial)
            if trial.value < limit:
                return trial
            swaps = max(swaps // 2, 1)
            return None

        cooling = Cooling(temperature, trials)
        anneal(current, lambda each: (each.value, each.travel / count), try_move, cooling, rng)
        found.sort(key=lambda each: each.value)
        gaps = np.diff([each.value for each in found], prepend=-np.inf)
        return [each for each, gap in zip(found, gaps) if gap > tuning.SAME_VALUE * each.travel]

    def relocate_last(
        self, start: PricedCenters, rng: np.random.Generator, progress: Progress
    ) -> PricedCenters:
        """Find a good place for the last center, which was added to a plan at an arbitrary one."""
        start, last = self.evaluate(start.centers, start.prices, progress)[0], len(start.prices) - 2
        tries = (self._swap_one(start, rng, last) for _ in range(tuning.ADDED_TRIES))
        return min((self.descend(each, progress) for each in tries), key=lambda each: each.value)

    def descend(
        self, start: PricedCenters, progress: Progress, limit: float = np.inf
    ) -> PricedCenters:
        """Alternate pricing and recentering, until it gains little or cannot get below `limit`."""
        best, dual = self.evaluate(start.centers, start.prices, progress)
        least_share = tuning.DESCENT_TOLERANCE * self.smoothing
        for _ in range(tuning.DESCENT_STEPS):
            moved = self.mover.recenter(best.centers, dual.shipments, progress, converge=False)
            if (known := self.evaluated.get(moved.key)) is not None:
                return min(best, known, key=lambda each: each.value)
            latest, dual = self.evaluate(moved, best.prices, progress)
            gain = best.value - latest.value
            best = latest if gain > 0 else best
            if gain <= max(least_share * best.travel, (best.value - limit) / tuning.CATCH_UP_STEPS):
                break
        return best

    def evaluate(
        self, centers: CenterSet, prices: Floats, progress: Progress
    ) -> tuple[PricedCenters, DualSolution]:
        """Solve for the prices from a guess at them. The shipments leave out the dummy's."""
        transport = self._build_transportation(centers)
        tolerance = tuning.LOAD_TOLERANCE * self.smoothing * transport.loads.sum() / transport.dummy
        dual = solve_dual(transport, prices, self.width, tolerance, progress)
        served = dual.shipments.subset(dual.shipments.centers != transport.dummy)
        rows, labels, shares = served
        travel = float((transport.costs[labels, rows] * transport.masses[rows] * shares).sum())
        # Prices that have not converged understate the cost, which must not let these centers win.
        residuals = np.where(dual.prices > 0, np.abs(dual.room), -dual.room)
        nonconvergence_penalty = np.maximum(residuals - tolerance, 0).sum() * dual.prices.max()
        value = float(dual.bound + nonconvergence_penalty + self.problem.fees(centers.sites).sum())
        found = self.evaluated[centers.key] = PricedCenters(centers, dual.prices, value, travel)
        return found, dual._replace(shipments=served)

    def propose_swap(self, start: PricedCenters, rng: np.random.Generator) -> PricedCenters:
        """Swap a center, and then others while the result is one that was already evaluated."""
        for _ in range(tuning.MAX_CHAINED_SWAPS):
            start = self._swap_one(start, rng)
            if start.centers.key not in self.evaluated:
                break
        return start

    def _swap_one(
        self, start: PricedCenters, rng: np.random.Generator, moving: int | None = None
    ) -> PricedCenters:
        problem, centers, prices = self.problem, start.centers, start.prices.copy()
        transport = self._build_transportation(centers)
        movable = movable_centers(problem, centers.sites)
        priced, every = transport.priced_costs(prices), np.arange(len(transport))
        labels, first = priced.argmin(axis=0), priced.min(axis=0)
        priced[labels, every] = np.inf
        second = np.minimum(priced.min(axis=0), transport.costs[-1])
        # Each branch picks the center to close. It also sets each row's priced cost (`paid`), the
        # cost that a new center must beat (`to_beat`), and the `odds` of looking near the row.
        if moving is None and rng.random() < tuning.NEARBY_SWAP_SHARE:
            # Move any center within its own area, or to the rows that have it as second choice.
            closing = rng.choice(movable)
            paid = to_beat = np.where(labels == closing, second, first)
            closeness = (priced[closing] <= second) + 2.0 * (labels == closing)
            odds = transport.masses * (closeness + tuning.TIE)
        else:
            # Close a center that is missed little: its rows pay extra, and its capacity is lost.
            losses = sums_by(labels, transport.masses * (second - first), len(prices))
            losses += prices * np.minimum(transport.capacities, transport.loads.sum())
            # Its load also raises its neighbours' prices, by an amount that can only be guessed.
            losses += rng.random() * prices.max() * sums_by(labels, transport.loads, len(prices))
            losses = losses[movable] - problem.fees(centers.sites[movable])
            spread = tuning.CLOSING_RANK_SPREAD * np.sqrt(len(movable))
            closing = movable[rank_with_noise(-losses, spread, rng)[0]]
            closing = closing if moving is None else moving
            # High prices overstate what a new center saves, since it would lower them.
            paid, unpriced = first, transport.costs[labels, every]
            to_beat = unpriced + rng.random() * (paid - unpriced)
            odds = transport.masses * (to_beat + tuning.TIE * self.width)

        if center_status(problem, centers.sites)[closing] == Status.CLOSABLE:
            choices = self.mover.centers_at(np.setdiff1d(problem.sites.closable, centers.sites))
        else:
            rows = draw(odds, max(tuning.MIN_PROPOSALS, len(movable)), rng)
            choices = self.mover.propose_near(rows, centers.sites, rng)
        if not len(choices.sites):
            return start
        gains = self._estimate_gains(choices, to_beat)[0]
        for choice in rank_with_noise(gains, tuning.OPENING_RANK_SPREAD, rng):
            centers = start.centers.substitute(closing, choices.subset(choice))
            if centers.key not in self.evaluated:
                break
        prices[closing] = self._estimate_gains(centers.subset(np.array([closing])), paid)[1][0]
        return PricedCenters(centers, prices)

    def _estimate_gains(self, choices: CenterSet, paid: Floats) -> tuple[Floats, Floats]:
        """Return what opening each choice would save, and the price at which it just fills up.

        Each is a fractional knapsack, which takes the rows that save most per unit of load.
        """
        amounts, table = self.mover.amounts, self.mover.cost_table(choices)
        savings = np.maximum(paid * amounts.masses - table * amounts.weights, 0)
        loads = np.maximum(amounts.loads, tuning.TIE * amounts.loads.mean())
        limits = np.minimum(self.problem.sites.capacity(choices.sites), loads.sum())
        prices = np.zeros(len(limits))
        for choice in np.flatnonzero(((savings > 0) * loads).sum(axis=1) > limits):
            saving = np.flatnonzero(savings[choice])
            rates = savings[choice, saving] / loads[saving]
            order = np.argsort(-rates, kind="stable")
            last = np.searchsorted(np.cumsum(loads[saving[order]])[:-1], limits[choice])
            prices[choice] = rates[order[last]]
        gains = np.maximum(savings - prices[:, None] * loads, 0).sum(axis=1) + prices * limits
        return gains - self.problem.fees(choices.sites), prices

    def _build_transportation(self, centers: CenterSet) -> Transportation:
        problem, amounts, table = self.problem, self.mover.amounts, self.mover.cost_table(centers)
        penalty: Floats | float = self.penalty
        if np.isfinite(problem.penalty):
            # A far larger cost would rank the centers alike, and keep the prices from converging.
            cost = min(problem.demand.trip_sum.cost_of_unserved(problem.penalty), self.penalty / 2)
            penalty = cost
            if amounts.must_fit:
                has_route = np.isfinite(table).any(axis=0)
                without_route = cost * amounts.weights / amounts.priorities
                penalty = np.where(has_route, self.penalty, without_route)
        return Transportation.of(table, amounts, problem.sites.capacity(centers.sites), penalty)


def has_uneven_sites(problem: Problem) -> bool:
    """Whether the sites differ in capacity or in who can reach them.

    Neighbouring sites can then be worth very different amounts, and good choices lie far apart.
    """
    sites = problem.sites
    groups = ((sites.candidates, problem.new_count), (sites.closable, problem.close_count))
    differ = (len(np.unique(sites.capacities[rows])) > 1 for rows, count in groups if count)
    return bool(np.isfinite(problem.penalty)) or any(differ)
