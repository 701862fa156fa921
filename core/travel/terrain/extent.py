"""Whether a part of a larger surface holds every route that matters.

The *rim* is the cells beside those that were left out. Each point gets a radius, and the part is
large enough if no point reaches the rim within its radius:

- If nobody will ever travel farther than to the nearest of some sites, that trip is the radius.
- Otherwise it is the trip to one central point. Any two points are then at most the sum of their
  radii apart, and a route between them that leaves the part is longer than that.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Ints
from ...geometry.strays import measure_from_median
from ...progress import Progress
from .grid import NO_NODE
from .travel import Terrain
from .wavefront import search_from_nodes


def holds_routes(terrain: Terrain, rim: Ints, lasting: Ints | None, progress: Progress) -> bool:
    """Test whether no route past the `rim`'s nodes could shorten a trip between rows and sites.

    With `lasting` sites, only trips that are no longer than to the nearest of those count.
    """
    grid, rim = terrain.grid, rim[rim != NO_NODE]
    if not len(rim):
        return True
    to_rim = search_from_nodes(grid, rim, progress).distances
    nodes = np.append(terrain.rows, terrain.sites) if lasting is None else terrain.rows
    # A node with no way to the rim is on an island, and all its routes are at hand.
    nodes = nodes[(nodes != NO_NODE) & np.isfinite(to_rim[nodes])]
    if not len(nodes):
        return True
    if lasting is None:
        ends = nodes[[measure_from_median(grid.points[nodes]).argmin()]]
    else:
        ends = np.setdiff1d(terrain.sites[lasting], NO_NODE)
    if not len(ends):
        return False
    return bool((search_from_nodes(grid, ends, progress).distances[nodes] <= to_rim[nodes]).all())
