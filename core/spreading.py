"""Which shapes need their demand spread, and how finely."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import numpy as np

from .arrays import Floats, Ints, Mask, least_by, sums_by
from .geometry.nearest import nearest
from .geometry.sampling import Outlines, Samples, ToSpace, sample
from .model.coreset import cells, coreset, off_centre
from .model.problem import Problem
from .progress import Progress

BUDGET = 100_000  # samples that tell a city's coverage to a few thousandths of it
CAPPED_BUDGET = 20_000  # with a capacity, every one is measured to every site
PER_CENTER = 200  # more samples, so that a center's area is never a handful of points
LARGEST_BUDGET = 1_000_000
SMALL = 0.2  # in trips: across so little, the centroid's trip is the mean to 0.2%
LIGHT = 1e-3  # of the demand: a heavier shape would tip a center's load, or the coverage
FINEST = 0.002  # in trips: smaller cells change no figure
LEAST_ACROSS = 4  # cells over a shape that is as large as its trip, whatever the budget
FAINTEST = 0.01  # of the mean weight: a shape with less still needs a distance of its own
CELLS_PER_NEW = 2  # of the demand; their radius errs below the trips to the new centers
SPARSEST = 1 / 16  # of a shape: where less is within reach, sampling gets no finer


@dataclass(frozen=True)
class Needs:
    """The features that are too large for one point, and what each should get."""

    features: Ints
    counts: Floats  # of samples
    finest: Floats  # the sides between which its cells must be
    coarsest: Floats


def needs_of(centroids: Problem, diameters: Floats, progress: Progress) -> Needs:
    """For the problem in which each feature is one point, in straight lines."""
    given, sites = centroids.given, centroids.sites
    trips = np.maximum(_trips(centroids, progress) - diameters, 0)
    light = given.weights <= LIGHT * given.weights.sum()
    large = np.flatnonzero(diameters > trips * np.where(light, SMALL, FINEST))
    trips, diameters = trips[large], diameters[large]

    centers = len(sites.existing) + len(sites.proposed) + centroids.new_count
    budget = (CAPPED_BUDGET if centroids.capped else BUDGET) + PER_CENTER * centers
    # A shape's error grows with its weight and size, and falls as one over its samples.
    claims = np.sqrt(np.maximum(given.weights[large], FAINTEST * given.weights.mean()) * diameters)
    counts = min(budget, LARGEST_BUDGET) * claims / (claims.sum() or 1)
    return Needs(large, counts, FINEST * trips, np.maximum(SMALL * trips, diameters / LEAST_ACROSS))


def samples_for(
    needs: Needs,
    outlines: Outlines,
    scales: Floats,
    to_space: ToSpace,
    in_reach: Callable[[Floats], Mask] | None,
) -> Samples:
    """Samples of the shapes, which have (m, 2) `scales`. Only ground `in_reach` gets any."""

    def drawn(counts: Floats) -> Samples:
        sides = outlines.cell_sides(counts, scales).clip(needs.finest, needs.coarsest)
        return sample(outlines, np.where(sides > 0, sides, 1)[:, None] / scales, to_space)

    found = drawn(needs.counts)
    if in_reach is None:
        return found
    count, near = len(scales), in_reach(to_space(found.xy, found.owners))
    kept = sums_by(found.owners, found.sizes * near, count)
    kept /= np.maximum(sums_by(found.owners, found.sizes, count), np.finfo(float).tiny)
    if kept.min() < 1 / 2:
        found = drawn(needs.counts / np.maximum(kept, SPARSEST))
        near = in_reach(to_space(found.xy, found.owners))
    # A shape that is wholly out of reach keeps one sample, since its centroid may be within.
    near[least_by(found.owners, 1.0 - near)] = True
    return Samples._make(column[near] for column in found)


def _trips(centroids: Problem, progress: Progress) -> Floats:
    """A low guess at each feature's trip, before any center is placed."""
    points, sites, demand = centroids.given.points, centroids.sites, centroids.demand
    known = sites.points[np.append(sites.existing, sites.proposed)]
    trips = nearest(points, known, progress)[1] if len(known) else np.full(len(points), np.inf)
    # A proposal is compared with as many centers that may stand elsewhere.
    if new := centroids.new_count + len(sites.proposed):
        (starts,) = cells(demand, [CELLS_PER_NEW * new], progress.at(1))
        summary = coreset(demand, starts)
        squares = off_centre(demand, starts, summary.points)
        radii = np.sqrt(np.add.reduceat(demand.weights * squares, starts) / summary.weights)
        cell, apart = nearest(points, summary.points, progress.at(1))
        trips = np.minimum(trips, np.maximum(radii[cell], apart))
    return trips
