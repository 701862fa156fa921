"""Moving the new centers to where they belong once capacity counts.

Demand is treated as divisible here, which is smooth and quick; `rounding` makes it whole. What a
center is, a position or a site, is known only to the engine's `Mover`.
"""

from __future__ import annotations

from typing import Any, Callable, NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, draw, sums_by
from ..model.options import Options
from ..progress import Progress
from . import tuning
from .dual_prices import Flow, balance
from .transportation import Transportation

Centers = Any  # an array with a row for each new center


class Mover(Protocol):
    """How an engine moves its new centers among one set of places."""

    def transportation(self, centers: Centers) -> Transportation:
        """Finite costs to the required sites, and then to these centers."""

    def recentered(self, centers: Centers, flow: Flow) -> Centers:
        """Each center on a better spot for what flows to it."""

    def moved(self, centers: Centers, which: int, place: int) -> Centers:
        """One center moved as near as it may come to a place."""

    def searched(
        self, centers: Centers, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Centers:
        """The centers improved for other weights, capacity aside."""


class Layout(NamedTuple):
    """New centers, and the dual prices of all centers."""

    centers: Centers
    prices: Floats


def level_sizes(center_count: int) -> list[int]:
    """The cells of the coarse and of the fine coreset."""
    return [base + each * center_count for base, each in tuning.CELLS]


def promising_layouts(
    coarse: Mover,
    fine: Callable[[Centers], Mover],
    start: Centers,
    row_count: int,
    options: Options,
    progress: Progress,
) -> list[Layout]:
    """The layouts worth making whole: found on the coarse places and settled on the fine ones."""
    few, rng = row_count <= tuning.FEW_ROWS, np.random.default_rng(options.seed)
    trials = tuning.TRIALS * options.effort * (tuning.FEW_ROWS_TRIALS if few else 1)
    found = _explore(coarse, _crowded(coarse, start, rng, progress.at(0)), trials, rng, progress)
    settled = (
        _relax(fine(centers), Layout(centers, flow.prices), tuning.FINE_TEMPERATURE, progress.at(1))
        for centers, flow in found[: tuning.FEW_ROWS_LAYOUTS if few else 1]
    )
    return [Layout(centers, flow.prices) for centers, flow in settled]


def _crowded(
    mover: Mover, centers: Centers, rng: np.random.Generator, progress: Progress
) -> Layout:
    """A start with more centers where loads are too high, by making that demand weigh more."""
    urgency: Floats | float = 1.0
    for _ in range(tuning.CROWDING_ROUNDS):
        problem = mover.transportation(centers)
        labels = problem.costs.argmin(axis=1)
        loads = sums_by(labels, problem.weights, len(problem.capacities))
        strain = loads / np.maximum(tuning.CROWDING_SLACK * problem.capacities, 1e-9 * loads.sum())
        urgency = urgency * strain.clip(1, tuning.CROWDING_MOST)[labels] ** tuning.CROWDING_EXPONENT
        centers = mover.searched(centers, problem.weights * urgency, rng, progress)
    return Layout(centers, np.zeros(len(loads)))


def _explore(
    mover: Mover, start: Layout, trials: int, rng: np.random.Generator, progress: Progress
) -> list[tuple[Centers, Flow]]:
    """Relocate one center at a time. Returns the distinct layouts met, the cheapest first."""
    found = [_relax(mover, start, tuning.SEARCH_TEMPERATURE, progress.at(0))]
    for stretch in progress.split(trials):
        best = found[0][1].total
        trial = _relocated(mover, *found[0], rng)
        centers, flow = _relax(mover, trial, tuning.SEARCH_TEMPERATURE, stretch.at(0), best)
        if all(abs(flow.total - other.total) > tuning.DISTINCT * best for _, other in found):
            found = sorted([*found, (centers, flow)], key=lambda each: each[1].total)
    return found


def _relax(
    mover: Mover, start: Layout, temperature: float, progress: Progress, rival: float = np.inf
) -> tuple[Centers, Flow]:
    """Alternate pricing and moving, until little is gained or `rival` is out of reach."""
    (moved, prices), previous = start, np.inf
    for _ in range(tuning.RELAX_STEPS):
        centers = moved
        flow = balance(mover.transportation(centers), prices, temperature, progress)
        settled = tuning.RELAX_SAVING * temperature * flow.total
        if previous - flow.total <= max(settled, (flow.total - rival) / tuning.CATCH_UP_STEPS):
            break
        moved, prices, previous = mover.recentered(centers, flow), flow.prices, flow.total
    return centers, flow


def _relocated(mover: Mover, centers: Centers, flow: Flow, rng: np.random.Generator) -> Layout:
    """The centers with one moved to where trips or prices are high, and a guess at the prices."""
    weights, first = mover.transportation(centers).weights, len(flow.prices) - len(centers)
    owners, trips = flow.options[0], flow.costs[0]
    # Without a center, its demand would pay extra elsewhere, and its capacity would be lost.
    losses = sums_by(owners, weights * (flow.leads + flow.prices[owners]), len(flow.prices))[first:]
    which = draw(1 / (losses + tuning.LEAST_LOSS * losses.sum() + 1e-300), 1, rng)[0]
    burden = trips + flow.prices[owners] * (rng.random() < tuning.PRICED_SHARE)
    moved = mover.moved(centers, which, draw(weights * burden, 1, rng)[0])

    # Its price is the one at which it would just fill up.
    problem, prices = mover.transportation(moved), flow.prices.copy()
    savings = trips + prices[owners] - problem.costs[:, first + which]
    keenest = np.argsort(-savings, kind="stable")
    full = np.searchsorted(np.cumsum(weights[keenest]), problem.capacities[first + which])
    prices[first + which] = max(savings[keenest[min(full, len(weights) - 1)]], 0)
    return Layout(moved, prices)
