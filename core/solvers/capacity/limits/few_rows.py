"""The optimum for a few rows, for the most demand covered and for the shortest longest trip.

Both use the dynamic program in `exact` on every choice of centers. A free center serves each
subset of the rows from the spot that suits that subset best.

- For coverage, a subset's cost is a complex number, since NumPy orders those by the real part
  first. That part is the weight beyond the limit, and the imaginary part is the travel.
- For the longest trip, a first pass takes maxima in place of sums. A second finds the least travel
  with no longer trip.
"""

from __future__ import annotations

from typing import Any, Callable

import numpy as np

from ....arrays import NO_CENTER, Floats, Ints, Mask
from ....objectives.base import SHARE_DIGITS
from ....progress import Progress
from ..allocation import exact
from ..allocation.transportation import Amounts
from ..enumeration import combine_choices

WEIGHT_BITS = 45  # Weights are rounded to this many bits of their sum, so that they add up exactly.


class FewRows:
    """The (n, c) `trips` to some sites, and the choices among them.

    Each of the `options` lists the columns on which one center may stand, and each of the `choices`
    lists the options that are open together.
    """

    def __init__(
        self,
        trips: Floats,
        amounts: Amounts,
        capacities: Floats,
        options: list[Ints],
        choices: list[list[int]],
    ) -> None:
        self._trips, self._amounts, self._capacities = trips, amounts, capacities
        self._options, self._choices = options, choices
        self._holds = exact.subset_members(len(amounts))
        shares = (~self._holds * amounts.weights).sum(axis=1) / amounts.weights.sum()
        self._unserved = np.round(shares, SHARE_DIGITS)

    def cover_most(self, limit: float, progress: Progress) -> tuple[Ints, Ints]:
        """Return the columns and labels that cover most, then serve most, then travel least."""
        weights = self._amounts.weights
        unit = 2.0 ** (np.ceil(np.log2(weights.sum())) - WEIGHT_BITS)
        weights = np.round(weights / unit) * unit
        travel = self._measure_travel(self._trips)
        tables = np.array(
            [(self._holds * (weights * (each > limit))).sum(1) for each in self._trips.T]
        )
        tables = np.where(np.isfinite(travel), tables + 1j * np.nan_to_num(travel), np.inf)
        outside = (~self._holds * weights).sum(axis=1)

        def rank(costs: Any, _: list[int]) -> tuple[Floats, ...]:
            uncovered = np.round((costs.real + outside) / weights.sum(), SHARE_DIGITS - 2)
            return uncovered, self._unserved, costs.imag

        return self._solve(tables, rank, progress)

    def shorten_longest(self, counted: Mask, progress: Progress) -> tuple[Ints, Ints]:
        """Return the columns and labels that serve most, then have the shortest longest trip of
        the `counted` rows, and then travel least.

        Where all must fit, a choice that leaves out a row with a route comes last.
        """
        trips = np.where(counted[:, None], self._trips, 0)
        longest = np.array([np.where(self._holds, each, 0).max(axis=1) for each in trips.T])
        longest[np.isinf(self._measure_travel(self._trips))] = np.inf

        def rank(costs: Floats, choice: list[int]) -> tuple[Any, ...]:
            columns = np.concatenate([self._options[option] for option in choice])
            needed = np.isfinite(self._trips[:, columns]).any(axis=1) & self._amounts.must_fit
            left_out = (needed & ~self._holds).any(axis=1)
            return np.isinf(costs) * 1.0, left_out * 1.0, self._unserved, costs

        limit = self._find_best(longest, rank, np.maximum, progress)[0][-1]
        within = np.where(trips <= limit * (1 + 1e-9), self._trips, np.inf)
        return self._solve(self._measure_travel(within), rank, progress)

    def _measure_travel(self, trips: Floats) -> Floats:
        """(c, subsets): the travel of each subset to each column; infinite if it does not fit."""
        columns = zip(trips.T, self._capacities)
        return np.array([exact.subset_costs(each, self._amounts, held) for each, held in columns])

    def _find_best(
        self, tables: Any, rank: Callable[..., tuple[Floats, ...]], join: Any, progress: Progress
    ) -> tuple[tuple[float, ...], list[int], int]:
        """The least rank, and the choice and the subset that have it."""
        alone, found = [tables[columns].min(axis=0) for columns in self._options], []
        for choice, costs in combine_choices(self._choices, alone, progress, join):
            keys = rank(costs, choice)
            subset = int(np.lexsort(keys[::-1])[0])
            found.append((tuple(float(key[subset]) for key in keys), choice, subset))
        return min(found)

    def _solve(
        self, tables: Any, rank: Callable[..., tuple[Floats, ...]], progress: Progress
    ) -> tuple[Ints, Ints]:
        _, choice, subset = self._find_best(tables, rank, np.add, progress)
        options = [self._options[option] for option in choice]
        alone = [tables[columns].min(axis=0) for columns in options]
        labels = exact.split_among(alone, lambda _: subset, progress)
        bits, served = 1 << np.arange(len(labels)), labels != NO_CENTER
        subsets = np.bincount(labels[served], bits[served], len(options)).astype(np.intp)
        columns = [each[tables[each, own].argmin()] for each, own in zip(options, subsets)]
        return np.array(columns, np.intp), labels
