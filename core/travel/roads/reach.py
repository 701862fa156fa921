"""Which ground is within reach of a road."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ...arrays import Floats, Mask
from ...errors import Unreachable
from ...model.sites import Sites
from ...progress import Progress
from .network import Roads
from .spots import islets, join


def within_reach(roads: Roads, sites: Sites, progress: Progress) -> Callable[[Floats], Mask]:
    """A test of which points would join the roads."""
    if not len(roads.graph.nodes):
        raise Unreachable
    graph = roads.graph.keeping(islets(roads.graph, sites.points[sites.existing], progress))
    return lambda points: np.isfinite(join(graph, points, roads.point_tolerance, progress).legs)
