"""Spreading the demand of polygons, lines and multipoints over samples of their geometry."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingException, QgsProcessingFeedback

from ...core.arrays import Floats, Ints, squared_lengths, sums_by
from ...core.model.problem import Problem
from ...core.model.spread import Spread
from ...core.progress import Progress
from ...core.spreading import RoadReach, plan_sampling, sample_demand
from ...i18n import tr
from ..parameters import ranges
from ..wording import amount
from .demand import DemandLayer
from .outlines import build_outlines
from .reprojection import convert_positions, describe_features
from .spatial import SpatialContext

SCALE_STEP = 0.01  # The CRS's scale is measured over this share of a geometry's size.


def spread_demand(
    demand: DemandLayer,
    spatial: SpatialContext,
    centroids: Problem,
    feedback: QgsProcessingFeedback,
    progress: Progress,
    reach: RoadReach | None = None,
) -> Spread | None:
    """Sample the large features. Return None if every feature is small beside its trip.

    `centroids` is the problem with each feature at one point. With roads, `reach` says which
    ground is near enough to one to count as inhabited.
    """
    scales = _measure_scales(demand, spatial, centroids.given.points, progress)
    diameters = np.sqrt(squared_lengths(demand.spans * scales))
    needs = plan_sampling(centroids, diameters, progress)
    if not len(large := needs.features):
        return None
    if len(large) > ranges.MOST_SPREAD:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has {count} shapes that are large beside their trips, and the "
                "limit is {most}. Solve one region at a time, or let demand count at the centroids "
                "(SPREAD).",
                layer=demand.source.name,
                count=amount(len(large)),
                most=amount(ranges.MOST_SPREAD),
            )
        )

    def to_space(xy: Floats, owners: Ints) -> Floats:
        return convert_positions(demand.source, xy, demand.ids[large[owners]], spatial, progress)

    outlines = build_outlines([demand.shapes[index] for index in large], spatial.crs, progress)
    xy, sizes, owners = sample_demand(needs, outlines, scales[large], to_space, reach, progress)
    if reach is not None:
        inhabited = sums_by(owners, sizes, len(large))
        _report_uninhabited(demand, large[(inhabited > 0) & (inhabited < 1 - 1e-9)], feedback)
    return Spread.of(centroids.given, demand.loads, to_space(xy, owners), sizes, large[owners])


def _report_uninhabited(demand: DemandLayer, rows: Ints, feedback: QgsProcessingFeedback) -> None:
    """Report the ground that got no demand, since only the user can tell sea from missing roads."""
    if len(rows):
        feedback.pushInfo(
            tr(
                "Polygons of “{layer}” with ground far from every road, which counts as "
                "uninhabited: {count}. If people live there, give more roads or raise “Farthest "
                "from a road”: {features}.",
                layer=demand.source.name,
                count=amount(len(rows)),
                features=describe_features(demand.ids, demand.xy, rows),
            )
        )


def _measure_scales(
    demand: DemandLayer, spatial: SpatialContext, points: Floats, progress: Progress
) -> Floats:
    """Return the (n, 2) lengths of one unit of x and one unit of y at each centroid."""
    if not spatial.ground:
        return np.ones_like(demand.xy)
    steps = SCALE_STEP * demand.spans.max(axis=1, keepdims=True)
    # Stepping toward the origin cannot leave the CRS's valid range.
    inward, lengths = np.where(demand.xy > 0, -steps, steps), []
    for axis in np.eye(2):
        beside = convert_positions(
            demand.source, demand.xy + inward * axis, demand.ids, spatial, progress
        )
        lengths.append(np.sqrt(squared_lengths(beside - points)))
    return np.maximum(np.column_stack(lengths) / np.where(steps > 0, steps, 1), 1e-9)
