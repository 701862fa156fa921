"""Samples of promising sites, for when there are too many to try them all."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, Mask, chunks
from ..model.problem import Problem
from ..model.sites import Status
from ..progress import Progress
from ..travel.costs import Costs
from ..travel.terrain.travel import Terrain

# Around a center, this many sites are tried from its nearest 16, as many from its nearest 64, and
# so on up to its nearest 1,024. The cost table has already tried what lies farther out.
SITES_PER_RING = 16
RING_GROWTH = 4
WIDEST_RING = 1024
# On a large grid each site costs a long search. So a center tries its eight neighbours, and then
# only this many sites from each ring.
NEIGHBOURS = 8
TERRAIN_SITES_PER_RING = 4
UNSERVED_TRIED = 16  # The best sites of this many places without a center are tried at a time.


def sample_around(problem: Problem, chosen: Ints, among: Ints, rng: np.random.Generator) -> Ints:
    """Draw some of the sites `among`: densely beside the `chosen`, and thinly farther out."""
    points = problem.sites.points
    if not points.size:
        return among
    centers = len(chosen) + len(problem.sites.required)
    widest = min(max(RING_GROWTH * len(among) // centers, SITES_PER_RING), len(among), WIDEST_RING)
    on_grid = (
        isinstance(problem.travel, Terrain) and problem.travel.is_large and problem.sites.anywhere
    )
    tree = _build_tree(points[among])
    ranked = tree.query(points[chosen], widest)[1].reshape(len(chosen), -1)
    # Sites with a low index are drawn more often, since roads list their promising spots first.
    # Sorting by exponential times, each divided by its odds, draws without replacement.
    turns = (ranked + 1) * rng.exponential(size=ranked.shape)
    outer = per_ring = SITES_PER_RING
    if on_grid:
        outer, per_ring = NEIGHBOURS + 1, TERRAIN_SITES_PER_RING  # The nearest is the center's own.
    sample = [ranked[:, :outer]]
    while outer < widest:
        ring, outer = slice(outer, RING_GROWTH * outer), RING_GROWTH * outer
        drawn = np.argsort(turns[:, ring], axis=1, kind="stable")[:, :per_ring]
        sample.append(np.take_along_axis(ranked[:, ring], drawn, axis=1))
    return among[np.unique(np.hstack(sample))]


def find_nearest_sites(problem: Problem, chosen: Ints, among: Ints, count: int) -> Ints:
    """Find the `count` sites `among` that are nearest to each of the `chosen`."""
    points = problem.sites.points
    ranked = _build_tree(points[among]).query(points[chosen], min(count, len(among)))[1]
    return among[np.unique(ranked)]


def sample_for_unserved(
    places: Costs, unserved: Mask, among: Ints, rng: np.random.Generator, progress: Progress
) -> Ints:
    """Find the cheapest site of each of a few `unserved` places, which are drawn by weight."""
    if not len(rows := np.flatnonzero(unserved)):
        return among[:0]
    turns = rng.exponential(size=len(rows)) / places.weights[rows]
    drawn = np.sort(rows[np.argsort(turns)[:UNSERVED_TRIED]])
    return among[places.subset(drawn).table(among, progress).argmin(axis=1)]


def sample_replacements(
    problem: Problem, chosen: Ints, among: Ints, rng: np.random.Generator
) -> Ints:
    """List what may replace a chosen site: all closable ones, and some around the new centers."""
    is_new = problem.sites.status == Status.CANDIDATE
    new, spots, closable = chosen[is_new[chosen]], among[is_new[among]], among[~is_new[among]]
    return np.append(closable, sample_around(problem, new, spots, rng)) if len(new) else closable


def shortlist_sites(places: Costs, among: Ints, most: int) -> Ints:
    """Keep about `most` of the sites `among`.

    Each place keeps its nearest site, and those near it that come first. Roads and terrain list
    their promising spots first.
    """
    points = places.problem.sites.points
    if len(among) <= most or not points.size:
        return among
    tree, each = _build_tree(points[among]), max(most // len(places), 1)
    pool, kept = min(max(len(among) // len(places), 2 * each), len(among)), []
    for rows in chunks(len(places), pool):
        ranked = tree.query(places.demand.points[rows], pool)[1].reshape(-1, pool)
        kept += [ranked[:, 0], np.sort(ranked, axis=1)[:, : each - 1].ravel()]
    return among[np.unique(np.concatenate(kept))]


def _build_tree(points: Floats) -> cKDTree:
    """Build a k-d tree in a third of the usual time, since it will answer only a few queries."""
    return cKDTree(points, leafsize=128, balanced_tree=False, compact_nodes=False)
