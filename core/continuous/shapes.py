"""Free centers under capacity, where each row is a shape that goes whole to one of them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..allocation.dual_prices import Parts
from ..allocation.movers import Centers
from ..allocation.transportation import Amounts
from ..arrays import Floats, Ints, chunks, group_sums, members, run_starts, sums_by
from ..model.demand import Demand
from ..model.spread import Spread
from ..model.travel import Block
from ..progress import Progress
from .movers import FreeCenters

SEARCH_SAMPLES = 3000  # of all the cells together; the search prices them thousands of times


@dataclass(frozen=True)
class AmongShapes:
    """How free centers move among places that each have samples. See `movers.Mover`."""

    centroids: FreeCenters
    samples: Demand  # by place; a place's weights add up to 1
    owners: Ints

    @classmethod
    def of(cls, centroids: FreeCenters, spread: Spread) -> AmongShapes:
        """For places that are the spread's features."""
        found, owners = spread.samples_of(centroids.places.rows)
        return cls._with(centroids, found.points, found.weights, owners)

    @classmethod
    def _with(
        cls, centroids: FreeCenters, points: Floats, weights: Floats, owners: Ints
    ) -> AmongShapes:
        shares = weights / sums_by(owners, weights)[owners]
        samples = replace(centroids.places.subset(owners), points=points, weights=shares)
        return cls(centroids, samples, owners)

    @property
    def amounts(self) -> Amounts:
        return self.centroids.amounts

    def merged(self, starts: Ints) -> AmongShapes:
        """The same for cells of the places, with fewer samples."""
        cells = np.searchsorted(starts, self.owners, "right") - 1
        points, weights = self.samples.points, self._weighted(self.amounts.weights).weights
        groups = cells
        for _ in range(max(int(math.log2(SEARCH_SAMPLES / len(starts))), 0)):
            groups = _halved(points, weights, groups)
        sums, owners = sums_by(groups, weights), np.empty(groups.max() + 1, np.intp)
        owners[groups] = cells
        means = points[0] + _means(points - points[0], weights, groups)
        return self._with(self.centroids.merged(starts), means, sums, owners)

    def table(self, centers: Centers) -> Floats:
        costs = self.samples.objective.table(centers.spots, self.samples.points)
        costs *= self.samples.weights
        return np.add.reduceat(costs, self._firsts, axis=1)

    def blocks(self, centers: Centers, progress: Progress) -> Iterator[Block]:
        count, samples = len(self.amounts), self.samples
        edges, columns = np.append(self._firsts, len(samples)), np.arange(len(centers.sites))
        for some in chunks(count, len(columns) * len(samples) // count):
            progress(some.start / count)
            firsts = edges[:-1][some]
            rows = slice(firsts[0], edges[min(some.stop, count)])
            costs = samples.objective.table(samples.points[rows], centers.spots)
            means = np.add.reduceat(costs * samples.weights[rows, None], firsts - firsts[0])
            yield Block(np.arange(count)[some], columns, means)

    def part(self, rows: Ints, shares: Floats, taken: Ints) -> AmongShapes:
        owners, samples = members(self._counts, rows)
        centroids = self.centroids.part(rows, shares, taken)
        return AmongShapes(centroids, self.samples.subset(samples), owners)

    def closed(self, taken: Ints) -> Centers:
        return self.centroids.closed(taken)

    def on(self, sites: Ints) -> Centers:
        return self.centroids.on(sites)

    def near(self, places: Ints, taken: Ints, rng: np.random.Generator) -> Centers:
        return self.centroids.near(places, taken, rng)

    def recentered(
        self, centers: Centers, parts: Parts, progress: Progress, *, exactly: bool
    ) -> Centers:
        which, rows = members(self._counts, parts.rows)
        sampled = Parts(rows, parts.centers[which], parts.shares[which])
        return self._sampled.recentered(centers, sampled, progress, exactly=exactly)

    def searched(
        self, centers: Centers, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Centers:
        return self._sampled.searched(centers, self._weighted(weights).weights, rng, progress)

    def _weighted(self, weights: Floats) -> Demand:
        return replace(self.samples, weights=self.samples.weights * weights[self.owners])

    @cached_property
    def _sampled(self) -> FreeCenters:
        """Moves centers among the samples themselves. Its amounts are not theirs."""
        return replace(self.centroids, places=self._weighted(self.amounts.weights))

    @cached_property
    def _firsts(self) -> Ints:
        return run_starts(self.owners)

    @cached_property
    def _counts(self) -> Ints:
        return np.bincount(self.owners)


def _means(points: Floats, weights: Floats, groups: Ints) -> Floats:
    sums = sums_by(groups, weights)
    return group_sums(groups, points * weights[:, None], len(sums)) / sums[:, None]


def _halved(points: Floats, weights: Floats, groups: Ints) -> Ints:
    """Each group split at its mean, across the axis along which it varies most."""
    count, offsets = groups.max() + 1, points - points[0]
    offsets -= _means(offsets, weights, groups)[groups]
    axes = group_sums(groups, offsets**2 * weights[:, None], count).argmax(axis=1)
    beyond = offsets[np.arange(len(groups)), axes[groups]] > 0
    return np.unique(2 * groups + beyond, return_inverse=True)[1]
