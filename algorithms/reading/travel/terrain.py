"""Building the core's problem for travel over a friction raster.

1. Read the window of the raster around the demand and the sites.
2. Spread any shapes of demand over the cells that can be crossed.
3. Widen the window until no route that leaves it could shorten a trip that matters.
4. Refuse the sites that are off the surface, and log what was read.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Callable

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.errors import Unreachable
from ....core.model.problem import Problem
from ....core.model.sites import Sites, Status
from ....core.objectives.base import MultiCenterObjective
from ....core.spreading import ReachableGround
from ....core.travel.terrain.grid import NO_NODE
from ....core.travel.terrain.travel import Terrain, build_terrain_problem
from ...messages import terrain as messages
from ...messages.wording import amount, listed
from ...parameters.inputs import TerrainInput
from ..areas.region import read_open_ground
from ..context import Reading
from ..spreading import spread_demand
from .friction import FrictionRaster
from .friction_window import Part, PartReader

ONE_CELL = 1.1  # Cells vary in size, so a shape of this many diagonals still counts as one.
SAMPLED_FEATURES = 1000  # So many features show how far shapes and allowed areas reach.


def build_over_terrain(
    centroids: Problem,
    name_sites: Callable[[list[int]], list[str]],
    wanted: TerrainInput,
    reading: Reading,
) -> Problem:
    """Build the problem with trips over the cells that the barriers leave open."""
    raster, progress, sites = reading.rasters[wanted.parameter], reading.progress, centroids.sites
    barriers = reading.sources[wanted.barriers.parameter] if wanted.barriers else None
    lasting = _find_lasting(centroids, reading)
    reader = PartReader.around(
        FrictionRaster(raster, reading.spatial, progress),
        _list_anchors(centroids, lasting, reading),
        wanted.point_tolerance * reading.spatial.metre,
        read_open_ground(barriers, reading) if barriers else None,
    )
    part, spread = reader.read_first(), None
    if reading.demand.spreads and len(part.grid):
        land = ReachableGround(part.grid.surface.can_cross, part.grid.points)
        # Trips begin at the middles of cells, so a shape as small as one needs no samples.
        spread = spread_demand(centroids, reading, land, ONE_CELL * float(np.hypot(*reader.sides)))
    given = spread.samples if spread else centroids.given
    part, terrain, is_wide_enough = reader.widen(part, given.points, sites.points, lasting)
    try:
        problem = build_terrain_problem(given, sites, centroids.objective, terrain, progress)
    except Unreachable:
        raise reading.demand.source.build_refusal(
            "No demand of layer “{layer}” is within {distance} m of a cell of “{raster}” that can "
            "be crossed. Check that the raster is of the same area, that its values are above 0, "
            "both layers' CRS, and any barriers.",
            raster=raster.name,
            distance=amount(wanted.point_tolerance),
        ) from None
    off, stranded = map(name_sites, _find_lost_sites(reader, part, terrain, sites))
    if off:
        raise raster.build_refusal(
            "Some facilities or sites are over {distance} m from every cell of “{layer}” that can "
            "be crossed: {names}. Move them or filter them out, or raise “Farthest from a road”.",
            names=listed(off),
            distance=amount(wanted.point_tolerance),
        )
    problem = replace(problem, spread=spread)
    messages.tell_of_surface(reading, raster.name, problem, terrain)
    if not is_wide_enough:
        messages.tell_of_narrow_window(reading, raster.name, part.reach)
    if barriers is not None:
        messages.tell_of_barriers(reading.feedback, barriers.name, part.grid.closed_count, stranded)
    return problem


def _find_lasting(centroids: Problem, reading: Reading) -> Ints | None:
    """Find the *lasting* facilities, which stay open and which nobody will ever travel past.

    Return None if a trip beyond the nearest facility may matter.
    """
    sites, inputs = centroids.sites, reading.inputs
    # Only the algorithm that lists every trip asks for the demand's ids without a matrix.
    lists_trips = inputs.demand.id_field is not None
    passes = inputs.capped or lists_trips or inputs.backup_distance is not None
    passes |= isinstance(centroids.objective, MultiCenterObjective)
    return None if passes or len(sites.closable) or not len(sites.required) else sites.required


def _list_anchors(centroids: Problem, lasting: Ints | None, reading: Reading) -> Floats:
    """List the points that the first window must hold.

    Of the `lasting` facilities, those are only the nearest to some demand. So a layer of them may
    cover a continent.
    """
    sites, points, demand = centroids.sites, centroids.given.points, reading.demand
    needed = sites.status != Status.CLOSED
    if lasting is not None:
        needed[lasting] = False
        needed[lasting[centroids.nearest_required]] = True
    anchors, stride = [points, sites.points[needed]], len(points) // SAMPLED_FEATURES + 1
    if sites.anywhere and centroids.new_count:
        anchors.append(centroids.given.space.confine(points[::stride], reading.progress))
    if demand.spreads:
        ends = (demand.xy - demand.spans).argmin(axis=0), (demand.xy + demand.spans).argmax(axis=0)
        some = np.append(ends, np.arange(0, len(points), stride))
        for corner in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            xy = demand.xy[some] + demand.spans[some] * corner
            found = reading.spatial.to_space(xy, reading.spatial.crs)
            anchors.append(found if np.isfinite(found).all() else found[:0])
    return np.vstack(anchors)


def _find_lost_sites(
    reader: PartReader, part: Part, terrain: Terrain, sites: Sites
) -> tuple[list[int], list[int]]:
    """List the sites that are too far from every usable cell, and those that barriers cut off."""
    grid, points = part.grid, sites.points
    lost = (terrain.sites == NO_NODE) & (sites.status != Status.CLOSED)
    lost &= ~reader.are_left_out(part, points, reader.tolerance)
    blocked = np.zeros(len(points), bool)
    if grid.open_ground is not None:
        blocked = grid.surface.can_cross(points) | ~grid.open_ground.contains(points)
    return np.flatnonzero(lost & ~blocked).tolist(), np.flatnonzero(lost & blocked).tolist()
