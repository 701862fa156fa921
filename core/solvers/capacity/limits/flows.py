"""The most demand that some centers can cover within their capacities, if rows may be divided.

That is a maximum flow from the centers to the rows within their reach.

1. Merge the rows that the same centers reach, which leaves a small graph.
2. Find the maximum flow. The load that it misses is lost for want of room.
3. If loads differ from weights, room goes first to the rows with most weight per load. So the rows
   are graded by that, and step 2 is done for the best grade, for the best two, and so on.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from ....arrays import Floats, Ints, Mask, sums_by
from .. import tuning

FLOW_UNITS = 2**29  # SciPy's flows are 32-bit integers, so the total load is scaled to this.


class Flow(NamedTuple):
    """A maximum flow. Its nodes are the source, the centers, the groups of rows and the sink."""

    graph: sparse.csr_matrix
    flows: sparse.csr_matrix
    missed: float  # This much load has a center in reach, but no room.

    def find_cut(self) -> Mask:
        """The nodes on the sink's side of a minimum cut: full centers, and the rows they limit."""
        residual, is_cut = self.graph - self.flows > 0, np.zeros(self.graph.shape[0], bool)
        is_cut[breadth_first_order(residual.T, len(is_cut) - 1, return_predecessors=False)] = True
        return is_cut


class Cover(NamedTuple):
    """What one choice of centers covers."""

    chosen: Ints
    value: float  # This much weight is covered.
    groups: Ints  # (n,) Rows that the same centers reach share a group. Group 0 reaches none.
    flows: list[Flow]  # There is one for each grade.


@dataclass(frozen=True)
class CoverFlows:
    """Which of c sites reach which of n rows, and what those hold and weigh."""

    reaches: sparse.csr_matrix  # (c, n) An entry is 1 where the site reaches the row.
    capacities: Floats  # (c,) These are in whole flow units, like the loads.
    weights: Floats  # (n,)
    loads: Floats  # (grades, n) A row of a worse grade has 0.
    worths: Floats  # (grades,) Each is a grade's weight per flow unit, less the next grade's.
    keys: Floats  # (c,) These are random, so their sum tells one set of centers from another.

    @classmethod
    def of(
        cls, reaches: sparse.csr_matrix, capacities: Floats, weights: Floats, loads: Floats
    ) -> CoverFlows:
        """Scale and grade the loads. Rounding never makes a load miss room that it has."""
        scale = FLOW_UNITS / (loads.sum() or 1)
        units, room = np.floor(loads * scale), np.ceil(np.minimum(capacities * scale, FLOW_UNITS))
        ratios = np.round(loads / weights * (weights.sum() / (loads.sum() or 1)), 6)
        order, shares = np.argsort(ratios), np.arange(1, tuning.GRADES + 1) / tuning.GRADES
        running = np.cumsum(units[order])
        limits = np.unique(ratios[order[np.searchsorted(running, shares * running[-1])]])
        grades = np.searchsorted(limits, ratios).clip(max=len(limits) - 1)
        densities = sums_by(grades, weights * (units > 0)) / np.maximum(sums_by(grades, units), 1)
        graded = units * (grades <= np.arange(len(densities))[:, None])
        keys = 1 + np.random.default_rng(0).random(len(capacities))
        return cls(reaches, room, weights, graded, -np.diff(densities, append=0), keys)

    def find_ceiling(self, room: float) -> float:
        """The most weight that any of the sites can cover, if together they have this `room`."""
        reached = self.reaches.getnnz(axis=0) > 0
        missed = np.maximum(self.loads[:, reached].sum(axis=1) - room, 0)
        return float(self.weights[reached].sum() - sum(self.worths * missed))

    def cover(self, chosen: Ints) -> Cover:
        """Find what the `chosen` sites cover. A site may be chosen more than once."""
        reach, count = self.reaches[chosen], len(chosen)
        centers, rows = np.repeat(np.arange(count), np.diff(reach.indptr)), reach.indices
        sums = sums_by(rows, self.keys[chosen][centers], len(self.weights))
        _, firsts, groups = np.unique(np.append(0, sums), return_index=True, return_inverse=True)
        # Numbered by their first rows, each center's groups ascend, so SciPy need not sort them.
        is_first = np.zeros(len(groups), bool)
        is_first[firsts] = True
        groups, size = (np.cumsum(is_first) - 1)[firsts][groups[1:]], len(firsts)
        kept = is_first[rows + 1]
        sink = count + size + 1
        heads = [1 + np.arange(count), 1 + count + groups[rows[kept]], np.full(size, sink)]
        degrees = np.r_[0, count, np.bincount(centers[kept], minlength=count), np.ones(size), 0]
        edges = np.concatenate(heads).astype(np.int32)
        starts = np.cumsum(degrees).astype(np.int32)
        flows = []
        for loads in self.loads:
            wanted = sums_by(groups, loads, size)
            limits = [self.capacities[chosen], np.full(kept.sum(), FLOW_UNITS), wanted]
            data = np.concatenate(limits).astype(np.int32), edges.copy(), starts
            graph = sparse.csr_matrix(data, (sink + 1, sink + 1))
            found = maximum_flow(graph, 0, sink)
            # Before SciPy 1.8, the flows were named `residual`.
            moved = found.flow if hasattr(found, "flow") else found.residual
            flows.append(Flow(graph, moved, wanted[1:].sum() - found.flow_value))
        lost = sum(worth * flow.missed for worth, flow in zip(self.worths, flows))
        return Cover(chosen, float(self.weights[groups > 0].sum() - lost), groups, flows)

    def bound_gains(self, cover: Cover) -> Floats:
        """(2, c): the least and the most that each site adds, if it joins the centers of `cover`.

        A site surely takes the load in its reach that has no place. At most, it also takes all
        that competes with such load for a center, which the minimum cut tells.
        """
        first, gains = len(cover.chosen) + 1, np.zeros((2, len(self.capacities)))
        for worth, loads, flow in zip(self.worths, self.loads, cover.flows):
            graph, flows, sink = flow.graph, flow.flows, flow.graph.shape[0] - 1
            competing = flow.find_cut()
            wanted = graph.data[graph.indptr[first] :]
            missing = 1 + flows[sink].toarray()[0, first:sink] / np.maximum(wanted, 1)
            for bounds, shares in zip(gains, (missing, competing[first:sink])):
                within = self.reaches @ (loads * shares[cover.groups])
                bounds += worth * np.minimum(within, self.capacities)
        # A row that comes within reach may weigh more or less than its grade, or have no load.
        surplus = (self.weights - np.einsum("g,gn->n", self.worths, self.loads)) * (
            cover.groups == 0
        )
        if np.abs(surplus).max() > 2 * self.weights.sum() / FLOW_UNITS:
            gains += self.reaches @ surplus
        return gains

    def estimate_gains(self, cover: Cover) -> Floats:
        """Guess what each site adds to the centers of `cover`, as the mean of its two bounds."""
        return self.bound_gains(cover).mean(axis=0)
