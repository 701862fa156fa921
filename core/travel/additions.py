"""Spots where one more center is tried, joined to a problem's travel without a new problem."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import Callable

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..model.problem import Problem
from ..model.travel import Travel
from ..progress import Progress
from .remembered import Remembered
from .roads.network import Network
from .roads.snapping import EdgePoints, snap
from .roads.walks import Walkers
from .straight import Straight
from .terrain.grid import NO_NODE
from .terrain.snapping import snap as snap_to_grid
from .terrain.travel import Terrain


@dataclass(frozen=True)
class Additions:
    """Some sites of a travel, each of which is tried alone."""

    travel: Travel
    sites: Ints
    sizes: Floats  # A store on each site would be this attractive.

    @classmethod
    def on_sites(cls, problem: Problem, sites: Ints) -> Additions:
        return cls(problem.travel, sites, problem.sites.size(sites))

    def __len__(self) -> int:
        return len(self.sites)

    def __getitem__(self, which: Ints | Mask | slice) -> Additions:
        return Additions(self.travel, self.sites[which], self.sizes[which])


# This takes (n, d) points. It returns which of them can have a center, and the additions there.
Siting = Callable[[Floats], "tuple[Mask, Additions]"]


def prepare_siting(problem: Problem, limit: float, progress: Progress) -> Siting:
    """Prepare to try centers anywhere within `limit` of an open road or of usable ground."""
    travel = problem.travel.travel if isinstance(problem.travel, Remembered) else problem.travel
    join: Callable[[Floats], tuple[Mask, Travel]]
    if isinstance(travel, Network):
        join = _prepare_roads(problem, travel, limit, progress)
    elif isinstance(travel, Terrain):
        join = partial(_join_terrain, travel, limit, progress)
    elif isinstance(travel, Straight):
        join = _join_plane
    else:
        raise ValueError("a matrix has trips only to its own sites")

    def try_points(points: Floats) -> tuple[Mask, Additions]:
        usable = np.isfinite(points.sum(axis=1))
        joined, reaching = join(points[usable])
        usable[usable] = joined
        sites = np.flatnonzero(joined)
        return usable, Additions(reaching, sites, np.full(len(sites), problem.sites.new_size))

    return try_points


def _join_plane(points: Floats) -> tuple[Mask, Travel]:
    return np.ones(len(points), bool), Straight(points)


def _join_terrain(
    terrain: Terrain, limit: float, progress: Progress, points: Floats
) -> tuple[Mask, Travel]:
    grid = terrain.grid
    if limit:
        nodes = snap_to_grid(grid, points, limit, progress)
    else:
        nodes = grid.find_nodes(grid.surface.to_grid(points))
    return nodes != NO_NODE, replace(terrain, sites=nodes)


def _prepare_roads(
    problem: Problem, network: Network, limit: float, progress: Progress
) -> Callable[[Floats], tuple[Mask, Travel]]:
    graph = network.graph

    def list_walkers(points: Floats, snapped: EdgePoints) -> Walkers:
        legs = snapped.leg_lengths
        off_road = np.flatnonzero(np.isfinite(snapped.legs) & (legs > graph.resolution))
        return Walkers(off_road, points[off_road], legs[off_road])

    # The network's own walkers are only those who can walk to one of its sites.
    network = replace(network, walking_rows=list_walkers(problem.given.points, network.rows))

    def join(points: Floats) -> tuple[Mask, Travel]:
        snapped = snap(graph, points, limit, progress)
        usable = np.isfinite(snapped.legs) & ~graph.closed[snapped.edges]
        return usable, replace(network, sites=snapped, walking_sites=list_walkers(points, snapped))

    return join
