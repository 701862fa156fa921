"""What else is nearly as good as each new center of a plan, if that center alone moves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..model.problem import Problem
from ..model.solution import Solution
from ..progress import Progress
from ..travel.additions import Additions
from .baseline import Baseline, list_baselines
from .gains import estimate_gains

RUNNERS_UP = 5  # Each new center gets this many other candidates at most.


@dataclass(frozen=True)
class Move:
    """One new center that is taken out of a plan, to be put back somewhere else.

    Attributes:
        baseline: How the places fare with all the other centers open.
        site: (1,) Where the center stands now, or NO_SITE for a free one.
        plan_states: The states of the problem's rows with the center there.
    """

    baseline: Baseline
    site: Ints
    plan_states: Floats

    @cached_property
    def gain(self) -> float:
        """What the center gains where it stands."""
        return self.measure_gain(self.baseline)

    @property
    def gains_nothing(self) -> bool:
        """Whether the plan is as good without the center, but for rounding."""
        return self.gain <= 1e-9 * self.baseline.price(self.baseline.states).max(initial=0)

    @property
    def long_trip(self) -> float | None:
        """What demand that has no other center counts as, if that is part of the gain."""
        baseline = self.baseline
        if baseline.is_first or np.isinf(baseline.long_trip):
            return None
        alone = self.find_helped(baseline) & np.isinf(baseline.states)
        return baseline.long_trip if alone.any() else None

    def measure_gain(self, some: Baseline) -> float:
        """Measure what the center gains for some of the baseline's places."""
        return some.measure_change(self.plan_states[some.places.rows])

    def find_helped(self, some: Baseline) -> Mask:
        """Mark those among some of the baseline's places that gain anything from the center."""
        return some.price(self.plan_states[some.places.rows]) < some.price(some.states)


@dataclass(frozen=True)
class RunnersUp:
    """The best other candidates for one center, the best first."""

    sites: Ints
    kept: Floats  # Each keeps this share of the center's gain, which is above 0.


def list_moves(problem: Problem, solution: Solution, progress: Progress) -> Iterator[Move]:
    """Yield a move for each new center, in the solution's order."""
    for index, baseline in enumerate(list_baselines(problem, solution, progress)):
        yield Move(baseline, solution.new[[index]], solution.states)


def find_runners_up(move: Move, solution: Solution, progress: Progress) -> RunnersUp:
    """Rank the candidates that the plan leaves free. Any extra opening cost is deducted."""
    problem = move.baseline.problem
    free = np.setdiff1d(problem.sites.candidates, solution.new)
    gains = estimate_gains(move.baseline, Additions.on_sites(problem, free), progress)
    gains = np.where(gains > 0, gains - problem.fees(free) + problem.fees(move.site), 0)
    kept = move.baseline.compare(gains, move.gain)
    # Positions break ties, so that the order of the layer does not.
    best = np.lexsort((*problem.sites.points[free].T[::-1], -kept.round(12)))[:RUNNERS_UP]
    best = best[gains[best] > 0]
    return RunnersUp(free[best], kept[best])
