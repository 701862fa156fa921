"""All of a run's inputs, read once and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsProcessingFeedback

from ...core.demand import Objective
from ...core.location import Limits
from ...core.problem import Problem, prepare
from ...core.progress import Progress
from ...i18n import tr
from ..questions import Inputs
from .demand import DemandLayer, read_demand
from .frame import Frame, western_edge
from .placing import placed, require_crs
from .sites import Sites, no_sites, read_sites
from .sources import Source


@dataclass(frozen=True)
class Study:
    """The layers as arrays, and the core's view of them."""

    frame: Frame
    demand: DemandLayer
    fixed: Sites
    candidates: Sites | None
    problem: Problem
    limits: Limits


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

    objective = Objective(inputs.objective)
    problem = prepare(
        points, fixed.points, demand.weights, frame.space, objective, progress.part(0.9, 1)
    )
    general = np.inf if inputs.capacity is None else inputs.capacity
    limits = Limits(
        None if candidates is None else candidates.points,
        general,
        np.where(np.isnan(fixed.capacities), general, fixed.capacities),
    )
    return Study(frame, demand, fixed, candidates, problem, limits)
