"""What covering and the longest trip share: a search from the least travel, and the tie-break."""

from __future__ import annotations

from dataclasses import replace
from typing import Callable, NamedTuple

import numpy as np

from ..arrays import Ints
from ..model.objectives import Surcharged
from ..model.problem import Problem
from ..progress import Progress
from . import tuning
from .instance import Instance
from .polish import polish
from .quotas import Quotas
from .selection import Effort, shake, with_penalties


class Attempt(NamedTuple):
    """Sites that are good for an aim."""

    sites: Ints
    radius: float  # the trips that are no longer than this must stay so
    bound: Callable[[Progress], float | None]  # for the aim's value, worked out when asked


# Searches from a start that meets the problem's counts. An aim makes one for an instance.
Search = Callable[[Problem, Ints, Effort, Progress], Attempt]
Aim = Callable[[Instance, Progress], Search]


class Pursuit(NamedTuple):
    """An aim's search, on costs that are built once for any number of new centers."""

    instance: Instance
    search: Search

    def __call__(
        self, problem: Problem, start: Ints, effort: Effort, progress: Progress
    ) -> Attempt:
        """Sites that stand no worse than `start`."""
        found = self.search(problem, start, effort, progress.part(0, 0.6))
        sites = self._settled(problem, found, effort, progress.part(0.6, 0.9))
        here = progress.at(0.9)
        if self.instance.standing(start, here) < self.instance.standing(sites, here):
            # Cells can mislead the search, but the tie-break works on the real places.
            sites = self._settled(problem, found._replace(sites=start), effort, here)
        return found._replace(sites=sites)

    def _settled(self, problem: Problem, found: Attempt, effort: Effort, bar: Progress) -> Ints:
        """Swaps that cover more within the radius, or as much with less travel."""
        instance = self.instance
        places, travel = instance.places, instance.standing(found.sites, bar.at(0)).travel
        objective = Surcharged.past(found.radius, places.weights, travel)
        if instance.fine is None:
            costs = objective.cost(instance.unweighted())
            penalty = objective.cost_of_unserved(problem.penalty)
            if np.isinf(penalty):  # Then serving one more place outweighs every surcharge.
                most = costs.max(where=np.isfinite(costs), initial=0) * places.weights.sum()
                penalty = Surcharged.past(0, places.weights, most).surcharge
            costs = with_penalties(costs, np.full(len(costs), penalty)) * places.weights[:, None]
            quotas, start = Quotas.of(problem, instance.columns), instance.slots(found.sites)
            sites = instance.columns[shake(costs, start, quotas, effort, bar)]
        else:
            demand = replace(places.demand, objective=objective)
            charged = replace(places, demand=demand, fallback=objective.cost(places.fallback))
            rng = np.random.default_rng(effort.seed)
            sites = polish(charged, found.sites, instance.usable, rng, bar)
        return min(found.sites, sites, key=lambda each: instance.standing(each, bar.at(1)))


def widened(radius: float) -> float:
    """The radius, such that a trip of just that length is within it however it was rounded."""
    return radius * (1 + tuning.ROUNDING)
