"""The most demand within a distance: from costs to a 0/1 table, and back to a bound."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..model.problem import Problem
from ..progress import Progress
from ..travel.costs import Costs
from . import tuning
from .aims import Attempt, widened
from .instance import Instance
from .max_cover import Covering, max_cover
from .quotas import Quotas
from .selection import Effort


@dataclass(frozen=True)
class Coverage:
    """Which of an instance's columns cover which cells."""

    instance: Instance
    radius: float
    starts: Ints  # each cell's first place
    weights: Floats  # of each cell
    wanted: Ints  # the cells that some column covers, and no required site
    covers: Mask  # (wanted, columns)

    @classmethod
    def of(cls, distance: float, instance: Instance, progress: Progress) -> Coverage:
        """A byte for each pair, and only near pairs measured, allow finer cells than costs do."""
        places, problem, width = instance.places, instance.places.problem, len(instance.columns)
        radius, size = widened(distance + problem.resolution), tuning.COVER // width
        if len(places) > size:
            size = min(size, tuning.CELLS_PER_COVER * (problem.new_count + problem.kept_count))
        if min(size, len(places)) <= len(instance.cells):
            cells, starts, covers = instance.cells, instance.starts, instance.unweighted() <= radius
        else:
            cells, starts = places.coreset(size, progress.at(0))
            covers = np.zeros((len(cells), width), bool)
            within = _within(cells, radius)
            for rows, columns, costs in cells.blocks(instance.columns, within, progress):
                covers[np.ix_(rows, columns)] = costs <= radius
        wanted = np.flatnonzero((cells.fallback > radius) & covers.any(axis=1))
        return cls(instance, radius, starts, cells.weights, wanted, covers[wanted])

    def __call__(self, problem: Problem, start: Ints, effort: Effort, bar: Progress) -> Attempt:
        instance, weights = self.instance, self.weights[self.wanted]
        quotas = Quotas.of(problem, instance.columns)
        covering = Covering(self.covers, weights, quotas)
        first = quotas.best(np.isin(instance.columns, start) * 1.0)
        sites, relaxed = max_cover(covering, first, effort, bar)
        shares = np.zeros(len(self.weights))
        shares[self.wanted] = relaxed.prices / weights
        bound = partial(self._bound, problem, shares)
        return Attempt(instance.columns[sites] if len(weights) else start, self.radius, bound)

    def _bound(self, problem: Problem, shares: Floats, progress: Progress) -> float:
        """The Lagrangian bound on the places, if each offers its cell's share of its weight."""
        places, usable = self.instance.places, self.instance.usable
        already = places.fallback <= self.radius
        prices = places.weights * np.repeat(shares, np.diff(self.starts, append=len(places)))
        prices[already] = 0
        earned, coverable = np.zeros(len(usable)), already.copy()
        for rows, columns, costs in places.blocks(usable, _within(places, self.radius), progress):
            covers = costs <= self.radius
            earned[columns] += np.einsum("n,nc->c", prices[rows], covers)
            coverable[rows] |= covers.any(axis=1)
        best = earned[Quotas.of(problem, usable).best(earned)].sum()
        bound = (places.weights - prices)[coverable].sum() + best
        bound = min(bound, places.weights[coverable].sum())
        whole = (places.weights % 1 == 0).all()  # then so is any covered weight
        return float(np.floor(widened(bound)) if whole else bound)


def _within(costs: Costs, radius: float) -> Floats:
    return np.where(costs.fallback > radius, np.nextafter(radius, np.inf), 0)
