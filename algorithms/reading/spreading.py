"""Spreading the demand of polygons, lines, multipoints and cells over samples of their extent."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsAbstractGeometry

from ...core.arrays import Floats, Ints, sums_by
from ...core.geometry.sampling import LINE, POINTS, Outlines, signed_areas
from ...core.geometry.vectors import norm
from ...core.model.problem import Problem
from ...core.model.spread import Spread
from ...core.spreading import (
    ReachableGround,
    SamplingPlan,
    count_parts_of_cells,
    plan_sampling,
    sample_cells,
    sample_demand,
)
from ...i18n import tr
from ..messages.wording import amount
from ..parameters import ranges
from ..parameters.inputs import TerrainInput
from .antimeridian import get_world_width, unwrap_geometry
from .context import Reading
from .geometries import get_rings, get_vertices, list_parts, parse_flat, repair
from .rasters import Raster
from .reprojection import convert_positions, locate_features

SCALE_STEP = 0.01  # The CRS's scale is measured over this share of a geometry's size.
CELLS_PER_SCALE = 16  # So many cells in a row share one scale, which only decides how to cut them.


def spread_demand(
    centroids: Problem, reading: Reading, reach: ReachableGround | None, smallest: float = 0
) -> Spread | None:
    """Sample the large features. Return None if every feature is small beside its trip.

    `centroids` is the problem with each feature at one point. `reach` says which ground counts as
    inhabited: that near a road, or that on a friction surface. A feature whose diameter is at
    most `smallest` is never sampled.
    """
    demand, progress = reading.demand, reading.progress
    scales = _measure_scales(centroids.given.points, reading)
    diameters = norm(demand.spans * scales)
    diameters[diameters <= smallest] = 0
    plan = plan_sampling(centroids, diameters, progress, is_raster=demand.raster is not None)
    if not len(large := plan.features):
        return None
    if demand.raster is not None:
        return _spread_cells(centroids, plan, demand.raster, scales[large], reach, reading)
    if len(large) > ranges.MOST_SPREAD:
        raise demand.source.build_refusal(
            "Layer “{layer}” has {count} shapes that are large beside their trips, and the limit "
            "is {most}. Solve one region at a time, or let demand count at the centroids (SPREAD).",
            count=amount(len(large)),
            most=amount(ranges.MOST_SPREAD),
        )

    def to_space(xy: Floats, owners: Ints) -> Floats:
        return convert_positions(demand.source, xy, demand.ids[large[owners]], reading)

    outlines = _build_outlines([demand.shapes[index] for index in large], reading)
    xy, sizes, owners = sample_demand(plan, outlines, scales[large], to_space, reach, progress)
    if reach is not None:
        inhabited = sums_by(owners, sizes, len(large))
        if len(partly := large[(inhabited > 0) & (inhabited < 1 - 1e-9)]):
            reading.feedback.pushInfo(_describe_uninhabited(partly, reading))
    return Spread.of(centroids.given, demand.loads, to_space(xy, owners), sizes, large[owners])


def _describe_uninhabited(features: Ints, reading: Reading) -> str:
    """Say which polygons have empty ground. Only the user can tell the sea from missing roads."""
    layer, count = reading.demand.source.name, amount(len(features))
    if isinstance(reading.inputs.travel, TerrainInput):
        return tr(
            "Polygons of “{layer}” with ground that cannot be crossed, which counts as "
            "uninhabited: {count}.",
            layer=layer,
            count=count,
        )
    return tr(
        "Polygons of “{layer}” with ground far from every road, which counts as uninhabited: "
        "{count}. If people live there, give more roads or raise “Farthest from a road”: "
        "{features}.",
        layer=layer,
        count=count,
        features=locate_features(reading.demand, reading.spatial, features),
    )


def _spread_cells(
    centroids: Problem,
    plan: SamplingPlan,
    raster: Raster,
    scales: Floats,
    reach: ReachableGround | None,
    reading: Reading,
) -> Spread | None:
    """Cut a raster's large cells into equal parts. All of a cell is inhabited, road or no road.

    Over terrain, only the parts that can be crossed are. A cell with none counts at its middle.
    """
    demand, sides = reading.demand, norm(raster.cell_sides * scales[:, None])
    parts = count_parts_of_cells(plan, sides, len(demand.xy))
    if len(demand.xy) + (parts.prod(axis=1) - 1).sum() > ranges.MOST_DEMAND:
        raise raster.build_refusal(
            "The cells of “{layer}” are so large beside their trips that spreading them takes over "
            "{most} points. Solve one region at a time, or let demand count at the centroids "
            "(SPREAD).",
            most=amount(ranges.MOST_DEMAND),
        )
    offsets, cut = sample_cells(parts)
    if not len(owners := plan.features[cut]):
        return None
    xy = demand.xy[owners] + offsets @ raster.cell_sides
    points = convert_positions(demand.source, xy, demand.ids[owners], reading)
    if reach is not None and isinstance(reading.inputs.travel, TerrainInput):
        on_land = reach.includes(points)
        points, owners = points[on_land], owners[on_land]
    return Spread.of(centroids.given, None, points, np.ones(len(owners)), owners)


def _measure_scales(points: Floats, reading: Reading) -> Floats:
    """Return the (n, 2) lengths of one unit of x and one unit of y at each centroid."""
    demand = reading.demand
    if not reading.spatial.ground:
        return np.ones_like(demand.xy)
    stride = 1 if demand.raster is None else CELLS_PER_SCALE
    xy, ids, points = demand.xy[::stride], demand.ids[::stride], points[::stride]
    steps = SCALE_STEP * demand.spans[::stride].max(axis=1, keepdims=True)
    # Stepping toward the origin cannot leave the CRS's valid range.
    inward, lengths = np.where(xy > 0, -steps, steps), []
    for axis in np.eye(2):
        beside = convert_positions(demand.source, xy + inward * axis, ids, reading)
        lengths.append(norm(beside - points))
    scales = np.maximum(np.column_stack(lengths) / np.where(steps > 0, steps, 1), 1e-9)
    return np.repeat(scales, stride, axis=0)[: len(demand.xy)]


def _build_outlines(wkbs: list[bytes], reading: Reading) -> Outlines:
    """Split geometries into segments. In a collection, only the highest dimension counts."""
    world_width = get_world_width(reading.spatial.crs)
    paths, owners, is_hole, dimensions = [], [], [], []
    for owner, wkb in enumerate(wkbs):
        reading.progress()
        shape = repair(unwrap_geometry(parse_flat(wkb), world_width))
        parts = list_parts(shape.constGet())
        dimensions.append(dimension := max(part.dimension() for part in parts))
        for part in parts:
            if part.dimension() == dimension:
                found = _list_paths(part)
                paths += found
                owners += [owner] * len(found)
                is_hole += [False] + [True] * (len(found) - 1)
    path = np.repeat(np.arange(len(paths)), [len(each) for each in paths])
    points, same_path = np.vstack(paths), path[1:] == path[:-1]
    starts, ends, path = points[:-1][same_path], points[1:][same_path], path[1:][same_path]
    # The core wants a polygon on the left of its segments, so only holes may run clockwise.
    origins = np.array([each[0] for each in paths])[path]
    clockwise = np.bincount(path, signed_areas(starts - origins, ends - origins)) < 0
    reverse = (clockwise != np.array(is_hole))[path, None]
    starts, ends = np.where(reverse, ends, starts), np.where(reverse, starts, ends)
    return Outlines(starts, ends, np.array(owners)[path], np.array(dimensions))


def _list_paths(part: QgsAbstractGeometry) -> list[Floats]:
    """List the vertices of a line, or of each ring. A point becomes a segment without length."""
    if part.dimension() == POINTS or part.nCoordinates() == 1:
        point = next(part.vertices())
        return [np.array([(point.x(), point.y())] * 2)]
    return [get_vertices(part)] if part.dimension() == LINE else get_rings(part)
