"""All of a run's inputs, read once and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsProcessingFeedback

from ...core.analysis.outliers import Outliers, outliers
from ...core.geometry.places import Places
from ...core.model.objectives import SQUARED_DISTANCE, TOTAL_DISTANCE
from ...core.model.problem import Problem
from ...core.model.sites import Sites
from ...core.progress import Progress
from ...core.travel.straight import straight_problem
from ...i18n import tr
from ..questions import Inputs
from .demand import DemandLayer, read_demand
from .frame import Frame, western_edge
from .placing import placed, require_crs
from .sites import SiteLayer, no_sites, read_sites
from .sources import Source

OBJECTIVES = (TOTAL_DISTANCE, SQUARED_DISTANCE)  # by their index in OBJECTIVE


@dataclass(frozen=True)
class Study:
    """The layers as arrays, and the core's view of them."""

    frame: Frame
    demand: DemandLayer
    fixed: SiteLayer
    candidates: SiteLayer | None
    problem: Problem
    outliers: Outliers


def read_study(
    inputs: Inputs,
    sources: Mapping[str, Source],
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> Study:
    """Read the layers, and put them into one frame."""
    # An empty layer has no positions to misplace, and often no CRS.
    require_crs([each for each in sources.values() if each.count], ground=inputs.ground)
    for each in sources.values():
        if each.table is not None:
            feedback.pushInfo(
                tr(
                    "Table “{layer}” is read as points in WGS 84, from “{lon}” and “{lat}”.",
                    layer=each.name,
                    lon=each.fields.at(each.table.lon).name(),
                    lat=each.fields.at(each.table.lat).name(),
                )
            )
    source = sources[inputs.demand.parameter]
    demand = read_demand(source, inputs.demand.weight_field, feedback, progress.part(0, 0.8))
    frame = Frame(source.crs, source.transforms, inputs.ground, western_edge(source.crs, demand.xy))
    points = placed(source, demand.xy, demand.ids, frame, progress.part(0.8, 0.9))
    fixed, candidates = (
        None
        if wanted is None
        else read_sites(sources[wanted.parameter], wanted, frame, progress.at(0.9))
        for wanted in (inputs.fixed, inputs.candidates)
    )
    fixed = fixed or no_sites(frame)

    general = np.inf if inputs.capacity is None else inputs.capacity
    sites = Sites.of(fixed.points, None if candidates is None else candidates.points).holding(
        np.where(np.isnan(fixed.capacities), general, fixed.capacities), general
    )
    given = Places.of(points, demand.weights, frame.space)
    problem = straight_problem(given, sites, OBJECTIVES[inputs.objective], progress.part(0.9, 1))
    return Study(frame, demand, fixed, candidates, problem, outliers(problem))
