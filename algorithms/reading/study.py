"""All of a run's inputs, read once and checked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from qgis.core import QgsProcessingException

from ...core.demand import Objective
from ...core.location import Limits
from ...core.problem import Problem, prepare
from ...i18n import tr
from ..parameters import ranges
from .demand import DemandLayer, read_demand
from .frame import Frame, western_edge
from .placing import placed, require_crs
from .sites import Sites, no_sites, read_sites
from .sources import open_source

if TYPE_CHECKING:
    from ..run import Run


@dataclass(frozen=True)
class Study:
    """The layers as arrays, and the core's view of them."""

    frame: Frame
    demand: DemandLayer
    fixed: Sites
    candidates: Sites | None
    problem: Problem
    limits: Limits


def read_study(run: Run) -> Study:
    """Read whichever of the shared inputs the algorithm has."""
    progress = run.reading()
    capacity, own_capacity = run.number("CAPACITY"), run.text("FIXED_CAPACITY_FIELD")
    capped = capacity is not None or bool(own_capacity)
    most = ranges.MOST_DEMAND_WITH_CAPACITY if capped else ranges.MOST_DEMAND
    # All are opened before any is read, so that a layer above its limit is refused at once.
    source = open_source(run, "INPUT", most)
    others = {
        name: open_source(run, name, limit)
        for name, limit in (("FIXED", ranges.MOST_FIXED), ("CANDIDATES", ranges.MOST_CANDIDATES))
        if run.has(name)
    }
    crs, ground = source.features.sourceCrs(), run.choice("MEASURE") == 0
    # An empty layer has no positions to misplace, and often no CRS.
    filled = [each for each in (source, *others.values()) if each.features.featureCount()]
    require_crs(filled, ground=ground)

    demand = read_demand(source, run.text("WEIGHT_FIELD"), run.feedback, progress.part(0, 0.8))
    frame = Frame(crs, run.context.transformContext(), ground, western_edge(crs, demand.xy))
    points = placed(source, demand.xy, demand.ids, frame, progress.part(0.8, 0.9))

    fixed, candidates, aside = no_sites(frame), None, progress.at(0.9)
    if "FIXED" in others:
        fixed = read_sites(
            others["FIXED"], run.text("FIXED_NAME_FIELD"), own_capacity, frame, aside
        )
    elif own_capacity:
        raise QgsProcessingException(
            tr("A capacity field is given, but no existing facilities. Choose their layer too.")
        )
    if "CANDIDATES" in others:
        name_field = run.text("CANDIDATE_NAME_FIELD")
        candidates = read_sites(others["CANDIDATES"], name_field, "", frame, aside)

    objective = Objective(run.choice("OBJECTIVE", otherwise=Objective.SQUARED))
    problem = prepare(
        points, fixed.points, demand.weights, frame.space, objective, progress.part(0.9, 1)
    )
    general = np.inf if capacity is None else capacity
    limits = Limits(
        None if candidates is None else candidates.points,
        general,
        np.where(np.isnan(fixed.capacities), general, fixed.capacities),
    )
    return Study(frame, demand, fixed, candidates, problem, limits)
