"""Problems on a friction surface of square cells."""

import numpy as np

from fckmeans.core import TotalDistance
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.rings import Rings
from fckmeans.core.geometry.space import PLANE, Region
from fckmeans.core.model.sites import Sites
from fckmeans.core.progress import SILENT
from fckmeans.core.travel.terrain.grid import Surface, build_grid
from fckmeans.core.travel.terrain.snapping import snap
from fckmeans.core.travel.terrain.travel import Terrain, build_terrain_problem
from fckmeans.tests.core.naive_terrain import spread_from

SIDE = 100  # Each cell is this many metres wide.


def make_grid(friction, barrier=None):
    region = None
    if barrier is not None:
        ring = np.array([*barrier, barrier[0]], float)
        region = Region.of(Rings.of([ring]), PLANE, inverted=True)
    surface = Surface(friction, lambda cells: cells * SIDE, lambda points: points / SIDE)
    return build_grid(surface, region, SILENT)


def to_points(cells):
    return (np.reshape(cells, (-1, 2))[:, ::-1] + 0.5) * SIDE


def pose(friction, homes, fixed, candidates=None, objective=None, weights=None):
    grid, given = make_grid(friction), Places.of(to_points(homes), weights)
    sites = Sites.of(to_points(fixed), None if candidates is None else to_points(candidates))
    terrain = Terrain(grid, *(snap(grid, each.points, 0, SILENT) for each in (given, sites)))
    return build_terrain_problem(given, sites, objective or TotalDistance(), terrain, SILENT)


def measure(friction, homes, sites):
    """The (homes, sites) minutes."""
    return SIDE * np.array([spread_from(friction, each)[tuple(homes.T)] for each in sites]).T
