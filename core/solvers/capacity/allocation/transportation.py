"""The data of a transportation problem: n rows, k centers with capacities, and the costs between.

After the k centers comes one more, the dummy. It has no capacity limit, and a row that goes there
is not served and pays a penalty. So every problem is feasible, and every dual price is bounded.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....arrays import Floats, Ints, Mask, chunks, sums_by
from ....model.demand import Demand
from ....model.problem import Problem
from .. import tuning


@dataclass(frozen=True)
class Amounts:
    """What each row weighs in the objective, and what it uses of a capacity."""

    weights: Floats  # (n,) All are positive.
    loads: Floats  # (n,) At least one is positive.
    must_fit: bool = True  # It is false where a shortfall is allowed.

    @classmethod
    def of(cls, problem: Problem, rows: Demand) -> Amounts:
        """Take the amounts of `rows`, as `rows.unmerged_demand` lists them."""
        return cls(rows.weights, problem.loads[rows.rows], not problem.shortfall)

    def __len__(self) -> int:
        return len(self.weights)

    def merge(self, starts: Ints) -> Amounts:
        """Sum the amounts over cells of consecutive rows, which begin at `starts`."""
        weights, loads = (np.add.reduceat(each, starts) for each in (self.weights, self.loads))
        return Amounts(weights, loads, self.must_fit)

    def take(self, rows: Ints, shares: Floats) -> Amounts:
        """Keep only these shares of these rows."""
        return Amounts(self.weights[rows] * shares, self.loads[rows] * shares, self.must_fit)

    @cached_property
    def masses(self) -> Floats:
        """The mean of each row's weight and load, with the loads scaled to the weights' total.

        Costs are kept per unit of mass. Per unit of weight or of load they would be extreme for a
        row that has next to none of it.
        """
        return (self.weights + self.loads * (self.weights.sum() / self.loads.sum())) / 2

    @cached_property
    def priorities(self) -> Floats:
        """How much it counts that a row is served.

        This is its weight. Where every row must fit, a little of its mass is added, so that a row
        with a load and hardly any weight is given room too.
        """
        if not self.must_fit:
            return self.weights
        return self.weights + tuning.MASS_PRIORITY * self.masses


@dataclass(frozen=True)
class Transportation:
    """Minimize the sum of mass × cost, with no center's loads over its capacity.

    Each row has a shortlist of m centers that it may go to, and the last of them is the dummy.
    """

    shortlists: Ints  # (m, n) The shape is (m, 1) if every row may go to every center.
    costs: Floats  # (m, n) They are per unit of mass, and infinite where there is no route.
    masses: Floats  # (n,)
    loads: Floats  # (n,)
    capacities: Floats  # (k + 1,)
    surcharge: float = 0.0  # The costs include this for a trip beyond a limit, if there is one.

    @classmethod
    def of(
        cls, table: Floats, amounts: Amounts, capacities: Floats, penalty: Floats | float
    ) -> Transportation:
        """Build it from (k, n) costs per unit of weight and a `penalty` per unit of priority."""
        costs = np.empty((len(table) + 1, len(amounts)))
        np.multiply(table, amounts.weights / amounts.masses, out=costs[:-1])
        costs[-1] = penalty * amounts.priorities / amounts.masses
        shortlists = np.arange(len(costs))[:, None]
        return cls(shortlists, costs, amounts.masses, amounts.loads, np.append(capacities, np.inf))

    def __len__(self) -> int:
        return len(self.masses)

    @property
    def dummy(self) -> int:
        """The label of a row that is not served."""
        return len(self.capacities) - 1

    @property
    def has_many_centers(self) -> bool:
        """Whether the centers are so many that work on every pair of them is too slow."""
        return self.dummy > tuning.MANY_CENTERS

    @property
    def has_shortlists(self) -> bool:
        """Whether each row has its own few centers, and not all of them."""
        return self.shortlists.shape[1] > 1

    @cached_property
    def load_per_mass(self) -> Floats:
        """The factor that turns a price per unit of load into a row's cost per unit of mass."""
        return self.loads / self.masses

    @cached_property
    def centers(self) -> Ints:
        """(m, n): the center that each entry of `costs` belongs to."""
        return np.broadcast_to(self.shortlists, self.costs.shape)

    @cached_property
    def has_route(self) -> Mask:
        """Which rows can reach some center."""
        return np.isfinite(self.costs[:-1].min(axis=0))

    @property
    def lacks_capacity(self) -> bool:
        """Whether the rows that have a route need more than all centers hold together."""
        capacity = self.capacities[:-1].sum() * (1 + tuning.ROUNDING)
        return bool(self.loads[self.has_route].sum() > capacity)

    def subset(self, rows: Ints | Mask) -> Transportation:
        """Keep only these rows, with the full capacities."""
        costs, masses, loads = self.costs[:, rows], self.masses[rows], self.loads[rows]
        shortlists = self._shortlists_of(rows)
        return replace(self, shortlists=shortlists, costs=costs, masses=masses, loads=loads)

    def keep_centers(self, centers: Ints) -> Transportation:
        """Keep only these centers, and the dummy. There must be no shortlists."""
        kept = np.append(centers, self.dummy)
        costs, capacities = self.costs[kept], self.capacities[kept]
        shortlists = np.arange(len(kept))[:, None]
        return replace(self, shortlists=shortlists, costs=costs, capacities=capacities)

    def forbid_dummy(self) -> Transportation:
        """Close the dummy to every row that can reach a center."""
        costs = self.costs.copy()
        costs[-1, self.has_route] = np.inf
        return replace(self, costs=costs)

    def priced_costs(self, prices: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """(m, rows): the costs plus what each center charges for the row's load."""
        priced = prices[self._shortlists_of(rows)] * self.load_per_mass[rows]
        priced += self.costs[:, rows]
        return priced

    def price_in_chunks(
        self, prices: Floats, margin: float
    ) -> Iterator[tuple[slice, Ints, Floats]]:
        """Yield chunks of rows, with their shortlists and priced costs.

        Of many centers, those are left out that are dearer by `margin` than every row's cheapest.
        That is nearly all, since the rows of a chunk lie close together.
        """
        if self.has_shortlists or not self.has_many_centers:
            for rows in chunks(len(self), len(self.costs) // 4):
                yield rows, self._shortlists_of(rows), self.priced_costs(prices, rows)
            return
        for start, floors in zip(range(0, len(self), tuning.CHUNK_ROWS), self._chunk_floors.T):
            rows = slice(start, start + tuning.CHUNK_ROWS)
            costs, rates = self.costs[:, rows], self.load_per_mass[rows]
            least = floors + prices * rates.min()
            likely = np.argpartition(least, tuning.LIKELY_CENTERS)[: tuning.LIKELY_CENTERS]
            most = (costs[likely] + prices[likely, None] * rates).min(axis=0).max()
            kept = np.flatnonzero(least <= most + margin)[:, None]
            yield rows, kept, costs[kept[:, 0]] + prices[kept] * rates

    @cached_property
    def _chunk_floors(self) -> Floats:
        return np.minimum.reduceat(self.costs, np.arange(0, len(self), tuning.CHUNK_ROWS), axis=1)

    def assigned_costs(self, labels: Ints) -> Floats:
        """Each row's cost at its own center, per unit of mass."""
        return self.costs.min(axis=0, where=self.shortlists == labels, initial=np.inf)

    def is_plain_trip(self, labels: Ints, paid: Floats) -> Mask:
        """Which rows pay neither the dummy nor a surcharge, if each whole row has `paid` this."""
        return (labels != self.dummy) & (paid < (self.surcharge or np.inf) * self.masses / 2)

    def total_cost(self, labels: Ints) -> float:
        """What all rows pay, the dummy's penalties included."""
        return float((self.assigned_costs(labels) * self.masses).sum())

    def room(self, labels: Ints) -> Floats:
        """The capacity that each center has left. It is negative only if the center is overfull."""
        used = sums_by(labels, self.loads, len(self.capacities))
        return self.capacities * (1 + tuning.ROUNDING) - used

    def safe_room(self, labels: Ints) -> Floats:
        """The room that may be filled. A margin is kept, as the next sum will round differently."""
        used = sums_by(labels, self.loads, len(self.capacities))
        return self.capacities * (1 + tuning.ROUNDING / 2) - used

    def _shortlists_of(self, rows: Ints | Mask | slice) -> Ints:
        return self.shortlists[:, rows] if self.has_shortlists else self.shortlists


def measure_lumpiness(loads: Floats, center_count: int) -> float:
    """How much it matters that rows go whole, from 0 to 1. It falls if they are small."""
    # This is the load-weighted mean of the loads, as a share of the mean center's load.
    row_share = center_count * float(np.square(loads / loads.sum()).sum())
    return min(row_share / tuning.FULL_EFFORT_ROW_SHARE, 1)


def dummy_penalty(costs: Floats) -> float:
    """A cost for not being served that outweighs any rearrangement among these `costs`."""
    return tuning.DUMMY_PENALTY * (float(costs.max(where=np.isfinite(costs), initial=0)) or 1)
