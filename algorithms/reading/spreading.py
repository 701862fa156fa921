"""Spreading the demand of polygons, lines and multipoints over them."""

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
from .frame import Frame
from .outlines import outlines_of
from .placing import located, placed

PROBE = 0.01  # of a shape's size: the step that measures the CRS's scale there


def spread_of(
    demand: DemandLayer,
    frame: Frame,
    centroids: Problem,
    feedback: QgsProcessingFeedback,
    progress: Progress,
    reach: RoadReach | None = None,
) -> Spread | None:
    """Samples of the inhabited ground. None if every shape is small beside its trip."""
    scales = _scales(demand, frame, centroids.given.points, progress.part(0, 0.2))
    diameters = np.sqrt(squared_lengths(demand.spans * scales))
    needs = plan_sampling(centroids, diameters, progress.part(0.2, 0.3))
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
        return placed(demand.source, xy, demand.ids[large[owners]], frame, progress.at(0.8))

    outlines = outlines_of([demand.shapes[row] for row in large], frame, progress.part(0.3, 0.8))
    xy, sizes, owners = sample_demand(
        needs, outlines, scales[large], to_space, reach, progress.at(0.8)
    )
    if reach is not None:
        inhabited = sums_by(owners, sizes, len(large))
        _tell_of_empty_ground(demand, large[(inhabited > 0) & (inhabited < 1 - 1e-9)], feedback)
    return Spread.of(centroids.given, demand.loads, to_space(xy, owners), sizes, large[owners])


def _tell_of_empty_ground(demand: DemandLayer, rows: Ints, feedback: QgsProcessingFeedback) -> None:
    """The sea looks like land that a clipped road layer misses, and only the user can tell."""
    if len(rows):
        feedback.pushInfo(
            tr(
                "Polygons of “{layer}” with ground far from every road, which counts as "
                "uninhabited: {count}. If people live there, give more roads or raise “Farthest "
                "from a road”: {features}.",
                layer=demand.source.name,
                count=amount(len(rows)),
                features=located(demand.ids, demand.xy, rows),
            )
        )


def _scales(demand: DemandLayer, frame: Frame, points: Floats, progress: Progress) -> Floats:
    """(n, 2): how long one unit of x and of y is at each centroid."""
    if not frame.ground:
        return np.ones_like(demand.xy)
    steps = PROBE * demand.spans.max(axis=1, keepdims=True)
    inward, lengths = np.where(demand.xy > 0, -steps, steps), []  # away from the CRS's edge
    for axis, stretch in zip(np.eye(2), progress.split(2)):
        beside = placed(demand.source, demand.xy + inward * axis, demand.ids, frame, stretch)
        lengths.append(np.sqrt(squared_lengths(beside - points)))
    return np.maximum(np.column_stack(lengths) / np.where(steps > 0, steps, 1), 1e-9)
