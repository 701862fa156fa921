"""The transportation problem: rows of demand, centers with a capacity, and the costs between.

After the k centers comes one more, the dummy. It has no limit, and a row that goes there is not
served and pays a penalty. So every problem has a solution, and every price a bound.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask, sums_by
from ...model.demand import Demand
from ...model.problem import Problem
from ...model.travel import Block
from . import tuning


@dataclass(frozen=True)
class Amounts:
    """What each row weighs in the objective, and what it uses of a capacity."""

    weights: Floats  # (n,) positive
    loads: Floats  # (n,) not all 0
    must_fit: bool = True  # false where a shortfall is allowed

    @classmethod
    def of(cls, problem: Problem, places: Demand) -> Amounts:
        """The amounts of places that each stand for one of the problem's rows."""
        return cls(places.weights, problem.loads[places.rows], not problem.shortfall)

    def __len__(self) -> int:
        return len(self.weights)

    def merged(self, starts: Ints) -> Amounts:
        """The amounts of the stretches of rows that begin at `starts`."""
        weights, loads = (np.add.reduceat(each, starts) for each in (self.weights, self.loads))
        return Amounts(weights, loads, self.must_fit)

    def part(self, rows: Ints, shares: Floats) -> Amounts:
        """The amounts of shares of some rows."""
        return Amounts(self.weights[rows] * shares, self.loads[rows] * shares, self.must_fit)

    @cached_property
    def sizes(self) -> Floats:
        """A blend of the two. Per unit of it, neither a cost nor a price is ever extreme."""
        return (self.weights + self.loads * (self.weights.sum() / self.loads.sum())) / 2

    @cached_property
    def claims(self) -> Floats:
        """How much it counts that a row is served: its weight.

        Where every row must fit, its load counts a little too, so that light rows get room.
        """
        return self.weights + tuning.LOAD_CLAIM * self.sizes if self.must_fit else self.weights


@dataclass(frozen=True)
class Transportation:
    """The least total of size × cost is wanted, with no center's loads over its capacity."""

    options: Ints  # (m, n) the centers that each row may go to, or (m, 1) for all rows alike
    costs: Floats  # (m, n) for a unit of size; infinite where there is no way
    sizes: Floats  # (n,)
    loads: Floats  # (n,)
    capacities: Floats  # (k + 1,) the dummy is the last center, and every row's last option

    @classmethod
    def of(
        cls, table: Floats, amounts: Amounts, capacities: Floats, penalty: Floats | float
    ) -> Transportation:
        """From (k, n) costs for a unit of weight, and the dummy's for a unit of claim."""
        costs = np.empty((len(table) + 1, len(amounts)))
        np.multiply(table, amounts.weights / amounts.sizes, out=costs[:-1])
        costs[-1] = penalty * amounts.claims / amounts.sizes
        options = np.arange(len(costs))[:, None]
        return cls(options, costs, amounts.sizes, amounts.loads, np.append(capacities, np.inf))

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def dummy(self) -> int:
        """The label of a row that is not served."""
        return len(self.capacities) - 1

    @cached_property
    def ratios(self) -> Floats:
        """Each row's load for a unit of size."""
        return self.loads / self.sizes

    @cached_property
    def centers(self) -> Ints:
        """The options, in the shape of the costs."""
        return np.broadcast_to(self.options, self.costs.shape)

    @cached_property
    def reaching(self) -> Mask:
        """Which rows have a way to some center."""
        return np.isfinite(self.costs[:-1].min(axis=0))

    @property
    def short(self) -> bool:
        """Whether their loads exceed what all centers hold together."""
        capacity = self.capacities[:-1].sum() * (1 + tuning.ROUNDING)
        return bool(self.loads[self.reaching].sum() > capacity)

    def subset(self, rows: Ints | Mask | slice) -> Transportation:
        """Some of the rows."""
        options = self.options if self.options.shape[1] == 1 else self.options[:, rows]
        sizes, loads = self.sizes[rows], self.loads[rows]
        return Transportation(options, self.costs[:, rows], sizes, loads, self.capacities)

    def strict(self) -> Transportation:
        """The same problem, with the dummy only for rows that reach no center."""
        costs = self.costs.copy()
        costs[-1, self.reaching] = np.inf
        return replace(self, costs=costs)

    def priced(self, prices: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """(m, rows) costs with each center's price for the load."""
        options = self.options if self.options.shape[1] == 1 else self.options[:, rows]
        priced = prices[options] * self.ratios[rows]
        priced += self.costs[:, rows]
        return priced

    def paid(self, labels: Ints) -> Floats:
        """What a unit of each row's size pays at its center."""
        return self.costs.min(axis=0, where=self.options == labels, initial=np.inf)

    def total(self, labels: Ints) -> float:
        """What all rows pay, penalties included."""
        return float((self.paid(labels) * self.sizes).sum())

    def room(self, labels: Ints) -> Floats:
        """What each center can still take. Negative only beyond the rounding of a sum."""
        used = sums_by(labels, self.loads, len(self.capacities))
        return self.capacities * (1 + tuning.ROUNDING) - used

    def vacancies(self, labels: Ints) -> Floats:
        """The room that may be given away. Some is kept, as the next sum will round otherwise."""
        used = sums_by(labels, self.loads, len(self.capacities))
        return self.capacities * (1 + tuning.ROUNDING / 2) - used


def shortlisted(
    blocks: Iterable[Block],
    amounts: Amounts,
    capacities: Floats,
    prices: Floats,
    pinned: Ints | None = None,
) -> Transportation:
    """The problem of these blocks of costs for a unit of weight, in bounded memory.

    If the whole table is too large, each row keeps the centers that are cheapest at these
    prices, and the one that `pinned` gives it.
    """
    count, dummy = len(amounts), len(capacities)
    width = max(tuning.TABLE // count, tuning.SHORTLIST)
    if width >= dummy:
        table = np.full((dummy, count), np.inf)
        for rows, columns, costs in blocks:
            table[np.ix_(columns, rows)] = costs.T
        return Transportation.of(table, amounts, capacities, penalty_for(table))

    options, table = np.full((count, width), dummy, np.int32), np.full((count, width), np.inf)
    ranks, rates = table.copy(), amounts.loads / amounts.weights
    rng = np.random.default_rng(0)
    for rows, columns, costs in blocks:
        priced = costs + rates[rows, None] * prices[columns]
        # Where many centers are as good as each other, all must get onto some shortlists.
        priced *= 1 + tuning.JITTER * rng.random(priced.shape)
        if pinned is not None:
            priced[pinned[rows, None] == columns] = -np.inf
        better = priced.min(axis=1, initial=np.inf) < ranks[rows].max(axis=1)
        rows, costs, priced = rows[better], costs[better], priced[better]
        best = np.argpartition(np.hstack([ranks[rows], priced]), width - 1, axis=1)[:, :width]
        for kept, new in ((options, columns), (table, costs), (ranks, priced)):
            both = np.hstack([kept[rows], np.broadcast_to(new, costs.shape)])
            kept[rows] = np.take_along_axis(both, best, axis=1)
    # Which of several infinite costs was kept is chance, so those all become the dummy's.
    options[np.isinf(table)] = dummy
    problem = Transportation.of(table.T, amounts, capacities, penalty_for(table))
    return replace(problem, options=np.vstack([options.T, np.full(count, dummy, np.int32)]))


def penalty_for(costs: Floats) -> float:
    """What a unit of weight pays for not being served, where trips cost this much."""
    return tuning.PENALTY * (float(costs.max(where=np.isfinite(costs), initial=0)) or 1)
