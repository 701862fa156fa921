"""A problem as costs. This is all that the discrete engine sees of demand, sites and travel."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import NO_CENTER, Floats, Ints, Mask, chunks, run_starts
from ..geometry.nearest import nearest
from ..model.coreset import cells, central_places, coreset
from ..model.demand import Demand
from ..model.problem import Problem
from ..model.sites import Status
from ..model.solution import Solution, by_row, numbering, solution_of
from ..model.travel import Block
from ..progress import Progress
from .straight import Straight, to_centers

# Sites tried around a center: this many from its nearest 16, from its nearest 64, and so on.
NEIGHBOURS = 16
WIDER = 4
WIDEST = 1024  # the table of costs has already tried what lies farther out


@dataclass(frozen=True)
class Costs:
    """What a unit of demand at each of some places would pay at each site."""

    problem: Problem
    demand: Demand
    fallback: Floats  # what it pays at its nearest required site; infinite if it reaches none

    @classmethod
    def of(cls, problem: Problem, demand: Demand, progress: Progress) -> Costs:
        """The costs of some places, none above what the required sites ask."""
        uncapped = cls.uncapped(problem, demand)
        return replace(uncapped, fallback=uncapped.nearest(problem.sites.required, progress)[1])

    @classmethod
    def uncapped(cls, problem: Problem, demand: Demand) -> Costs:
        """The same with no fallback, for when required sites may be full."""
        return cls(problem, demand.without_fallback(), np.full(len(demand), np.inf))

    def __len__(self) -> int:
        return len(self.demand)

    @property
    def weights(self) -> Floats:
        """The demand at each place."""
        return self.demand.weights

    @property
    def penalty(self) -> float:
        """What a unit of demand pays if it has no center. See `Problem.penalty`."""
        return self.demand.objective.cost_of_unserved(self.problem.penalty)

    def subset(self, which: Ints | Mask) -> Costs:
        """The costs of some of the places."""
        return Costs(self.problem, self.demand.subset(which), self.fallback[which])

    def nearest(self, sites: Ints, progress: Progress) -> tuple[Ints, Floats]:
        """Each place's cheapest among `sites` and its cost there, whatever its fallback."""
        if not len(sites):
            return np.full(len(self), NO_CENTER, np.int32), np.full(len(self), np.inf)
        labels, distances = self.problem.travel.nearest(self.demand, sites, progress)
        return labels, self.demand.objective.cost(distances)

    def runner_up(self, sites: Ints, labels: Ints, progress: Progress) -> Floats:
        """Each place's cost at the cheapest of `sites` but the one that its label names."""
        travel, slots = self.problem.travel, np.arange(len(sites))
        if isinstance(travel, Straight) and len(sites) > 1:
            centers = travel.points[sites]
            one, other = cKDTree(centers).query(self.demand.points, 2)[1].T
            trips = to_centers(self.demand, centers, np.where(one == labels, other, one), progress)
            return self.demand.objective.cost(trips.distances)
        second = np.full(len(self), np.inf)
        # Its number differs in some bit, so it is the cheapest of a half without the first.
        for bit in range((len(sites) - 1).bit_length()):
            for half in (0, 1):
                rival = self.nearest(sites[(slots >> bit) & 1 == half], progress)[1]
                second = np.where((labels >> bit) & 1 == half, second, np.minimum(second, rival))
        return second

    def paid(self, sites: Ints, progress: Progress) -> Floats:
        """What each place pays when these sites are open beside the required ones."""
        return np.minimum(self.nearest(sites, progress)[1], self.fallback)

    def blocks(self, sites: Ints, under: Floats, progress: Progress) -> Iterator[Block]:
        """Blocks that hold, once, every cost that is less than the place's `under`."""
        objective = self.demand.objective
        within = objective.reach(np.maximum(under, 0))
        for block in self.problem.travel.blocks(self.demand, sites, within, progress):
            yield block._replace(values=objective.cost(block.values))

    def table(self, sites: Ints, progress: Progress) -> Floats:
        """(places, sites) costs, none above the fallback. Infinite where there is no way."""
        table = np.repeat(self.fallback[:, None], len(sites), axis=1)
        for rows, columns, costs in self.blocks(sites, self.fallback, progress):
            table[np.ix_(rows, columns)] = np.minimum(costs, self.fallback[rows, None])
        return table

    def coreset(self, size: int, progress: Progress) -> tuple[Costs, Ints]:
        """The costs of at most `size` cells, and each cell's first place.

        A cell travels from its mean, or from its most central place if travel starts at rows.
        """
        if len(self) <= size or not self.demand.points.size:
            return self, np.arange(len(self))
        (starts,) = cells(self.demand, [size], progress.at(0))
        summary = coreset(self.demand, starts)
        central = central_places(self.demand, starts, summary.points)
        summary = replace(summary, rows=self.demand.rows[central])
        if np.isinf(self.fallback).all():
            return Costs(self.problem, summary, self.fallback[central]), starts
        return Costs.of(self.problem, summary, progress), starts

    def around(self, chosen: Ints, among: Ints, rng: np.random.Generator) -> Ints:
        """A sample of the sites `among`, dense beside the `chosen` and thinner farther out."""
        points = self.problem.sites.points
        if not points.size:
            return among
        centers = len(chosen) + len(self.problem.sites.required)
        widest = min(max(WIDER * len(among) // centers, NEIGHBOURS), len(among), WIDEST)
        ranked = cKDTree(points[among]).query(points[chosen], widest)[1].reshape(len(chosen), -1)
        # Early sites are the likelier: where there are many, the promising ones come first.
        luck = (ranked + 1) * rng.exponential(size=ranked.shape)
        sample, pool = [ranked[:, :NEIGHBOURS]], NEIGHBOURS
        while pool < widest:
            ring = slice(pool, pool := WIDER * pool)
            drawn = np.argsort(luck[:, ring], axis=1, kind="stable")[:, :NEIGHBOURS]
            sample.append(np.take_along_axis(ranked[:, ring], drawn, axis=1))
        return among[np.unique(np.hstack(sample))]

    def neighbours(self, chosen: Ints, among: Ints, rng: np.random.Generator) -> Ints:
        """What may replace a chosen site: the closable ones `among`, and some `around` the new."""
        is_new = self.problem.sites.status == Status.CANDIDATE
        new, spots, closable = chosen[is_new[chosen]], among[is_new[among]], among[~is_new[among]]
        return np.append(closable, self.around(new, spots, rng)) if len(new) else closable

    def shortlist(self, among: Ints, most: int) -> Ints:
        """About `most` of the sites `among`: near each place the closest, and the earliest."""
        points = self.problem.sites.points
        if len(among) <= most or not points.size:
            return among
        tree, each = cKDTree(points[among]), max(most // len(self), 1)
        pool, kept = min(max(len(among) // len(self), 2 * each), len(among)), []
        for rows in chunks(len(self), pool):
            ranked = tree.query(self.demand.points[rows], pool)[1].reshape(-1, pool)
            kept += [ranked[:, 0], np.sort(ranked, axis=1)[:, : each - 1].ravel()]
        return among[np.unique(np.concatenate(kept))]


def usable_candidates(problem: Problem, *, capped: bool = False) -> Ints:
    """The candidates that could serve anybody, in an order that their layer's has no part in.

    Of several on one spot the cheapest counts, and one under a required site is left out. Where
    centers are `capped` by their capacity, a dearer twin counts too if it holds more, and so does
    a candidate under a required site that can fill up.
    """
    sites, rows = problem.sites, problem.sites.candidates
    if problem.sites.anywhere or not problem.travel.by_position or not len(rows):
        return rows
    spots = np.unique(sites.points[rows], axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((-sites.capacities[rows], sites.opening_cost(rows), spots))
    rows, spots = rows[order], spots[order].astype(np.int64)
    sizes = np.unique(sites.capacities[rows], return_inverse=True)[1] if capped else 0
    # The key rises with the spot, and within a spot only where a site holds more than all before.
    rows = rows[run_starts(np.maximum.accumulate(spots * len(rows) + sizes))]
    required = sites.required
    enough = sites.points[required[np.isinf(sites.capacities[required])] if capped else required]
    if len(enough):
        apart = nearest(sites.points[rows], enough)[1]
        rows = rows[apart > problem.given.space.resolution(enough)]
    return rows


def opened(problem: Problem, chosen: Ints, progress: Progress) -> Solution:
    """The solution in which the required and the `chosen` sites serve what is nearest.

    The chosen are the new sites and the closable ones that stay, in any order.
    """
    demand, travel, points = problem.demand, problem.travel, problem.sites.points
    sites = np.append(problem.sites.required, chosen)
    sites = sites[np.lexsort((sites, problem.sites.status[sites] == Status.CANDIDATE))]
    trips = travel.nearest(demand, sites, progress.part(0, 0.5))
    order = numbering(problem, points[sites], sites, trips.labels, demand.weights)
    if (np.diff(order) < 0).any():  # a tie goes to the lower number, so it is measured again
        sites = sites[order]
        trips = travel.nearest(demand, sites, progress.part(0.5, 1))
    weightless = travel.nearest(problem.weightless, sites, progress.at(1))
    return solution_of(problem, points[sites], sites, by_row(problem, trips, weightless))
