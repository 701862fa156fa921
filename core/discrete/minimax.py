"""The shortest longest trip, on more places and sites than a table can hold.

Few places decide the longest trip. So the p-center problem is solved for some of them, those that
its answer leaves too far are added, and it is solved again.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Floats, Ints, least_by
from ..model.problem import Problem
from ..progress import Progress
from ..travel.costs import Costs
from . import tuning
from .aims import Attempt
from .instance import Instance
from .p_center import least_radius, longest, p_center
from .quotas import Quotas
from .selection import Effort


@dataclass(frozen=True)
class Minimax:
    """The search. It serves the places that its start serves."""

    instance: Instance

    @classmethod
    def of(cls, instance: Instance, progress: Progress) -> Minimax:
        """There is nothing to prepare."""
        return cls(instance)

    def __call__(self, problem: Problem, start: Ints, effort: Effort, bar: Progress) -> Attempt:
        instance, columns, here = self.instance, self.instance.columns, bar.at(0)
        served = np.isfinite(instance.places.paid(start, here))
        if instance.fine is None:
            table, quotas = instance.unweighted()[served], Quotas.of(problem, columns)
            best = columns[p_center(table, quotas, instance.slots(start), effort, bar)]
        else:
            columns = np.union1d(columns, start)
            best, table = self._grown(problem, columns, start, effort, bar.part(0, 0.5))
            if len(columns) < len(instance.usable):
                best = self._nearby(problem, best, effort, bar.part(0.5, 1))
        radius = float(instance.places.paid(best, bar.at(1))[served].max(initial=0))
        # If some demand is left out, another choice might leave out other demand.
        bound = partial(
            _bound, table if served.all() else None, Quotas.of(problem, columns), radius
        )
        return Attempt(best, radius * (1 + tuning.TABLE_ERROR), bound)

    def _nearby(self, problem: Problem, best: Ints, effort: Effort, progress: Progress) -> Ints:
        """Search among samples of the sites, densest around the best, while that helps."""
        instance, rng = self.instance, np.random.default_rng(effort.seed)
        effort = replace(effort, multiple=effort.multiple * tuning.GROWING_EFFORT)
        for stretch in progress.split(tuning.NEARBY_ROUNDS):
            near = instance.places.neighbours(best, instance.usable, rng)
            scattered = rng.permutation(instance.usable)[: tuning.SCATTERED]
            columns = np.unique(np.concatenate([best, near, scattered]))
            found = self._grown(problem, columns, best, effort, stretch)[0]
            if np.array_equal(found, best):
                break
            best = found
        return best

    def _grown(
        self, problem: Problem, columns: Ints, best: Ints, effort: Effort, progress: Progress
    ) -> tuple[Ints, Floats]:
        """The best choice among `columns`, and the table of the places that decided it."""
        places, rng = self.instance.places, np.random.default_rng(effort.seed)
        quotas, slots = Quotas.of(problem, columns), np.searchsorted(columns, best)
        paid = places.paid(best, progress.at(0))
        served = np.isfinite(paid)
        radius = paid[served].max(initial=0)
        hasty = replace(effort, multiple=effort.multiple * tuning.GROWING_EFFORT)
        table, used = np.empty((0, len(columns))), hasty
        far = np.flatnonzero(served)
        for stretch in progress.split(tuning.GROWING_ROUNDS):
            if len(far):
                rows = places.subset(self._farthest(far, paid[far], len(best), rng))
                table = np.vstack([table, _capped(rows, radius).table(columns, stretch.at(0))])
            slots = min(slots, np.searchsorted(columns, best), key=partial(longest, table))
            slots = p_center(table, quotas, slots, used, stretch)
            paid = np.where(served, places.paid(columns[slots], stretch.at(1)), 0)
            if paid.max() < radius:
                best, radius = columns[slots], paid.max()
            far = np.flatnonzero(paid > longest(table, slots) * (1 + tuning.TABLE_ERROR))
            if not len(far):
                if used is effort:
                    break
                used = effort
        return best, table

    def _farthest(self, far: Ints, paid: Floats, count: int, rng: np.random.Generator) -> Ints:
        """Of the `far` places, the farthest in some of the cells. The farthest of all is one."""
        cells = np.searchsorted(self.instance.starts, far, "right")
        worst = least_by(cells, -paid)
        worst = worst[np.argsort(-paid[worst], kind="stable")]
        most = tuning.FIRST_ROWS + tuning.ROWS_PER_CENTER * count
        return np.sort(far[np.append(worst[:count], rng.permutation(worst[count:])[:most])])


def _capped(costs: Costs, radius: float) -> Costs:
    """Trips that are clearly longer than the radius need not be measured."""
    return replace(costs, fallback=np.minimum(costs.fallback, radius * tuning.PAST_RADIUS))


def _bound(table: Floats | None, quotas: Quotas, radius: float, bar: Progress) -> float | None:
    return None if table is None else least_radius(table, quotas, radius, bar)
