"""All of a run's inputs, read once and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsProcessingFeedback, QgsWkbTypes

from ...core.analysis.outliers import Outliers, outliers
from ...core.geometry.places import Places
from ...core.model.objectives import SQUARED_DISTANCE, TOTAL_DISTANCE
from ...core.model.problem import Problem, prepare
from ...core.model.sites import Sites
from ...core.progress import Progress
from ...core.travel.roads.network import road_problem
from ...core.travel.straight import straight_problem
from ...i18n import tr
from ..questions import Inputs, MatrixInput, RoadsInput
from ..units import MATRIX, MINUTES, Unit
from .demand import DemandLayer, read_demand
from .frame import Frame, western_edge
from .matrix import read_matrix
from .placing import placed, require_crs
from .roads import joining, note_on, read_roads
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
    unit: Unit
    travel_note: str  # a sentence on how trips are measured


def read_study(
    inputs: Inputs,
    sources: Mapping[str, Source],
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> Study:
    """Read the layers, and put them into one frame."""
    travel = inputs.travel
    drawn = [sources[each.parameter] for each in inputs.layers if not isinstance(each, MatrixInput)]
    # An empty layer has no positions to misplace, and often no CRS.
    require_crs(
        [each for each in drawn if each.count and each.shape != QgsWkbTypes.Type.NoGeometry],
        ground=inputs.ground,
    )
    for each in drawn:
        if each.table is not None:
            feedback.pushInfo(
                tr(
                    "Table “{layer}” is read as points in WGS 84, from “{lon}” and “{lat}”.",
                    layer=each.name,
                    lon=each.fields.at(each.table.lon).name(),
                    lat=each.fields.at(each.table.lat).name(),
                )
            )
    source, share = sources[inputs.demand.parameter], 0.9 if travel is None else 0.3
    first, rest = progress.part(0, share), progress.part(share, 1)
    demand = read_demand(source, inputs.demand, feedback, first.part(0, 0.9))
    frame = Frame(source.crs, source.transforms, inputs.ground, western_edge(source.crs, demand.xy))
    points = placed(source, demand.xy, demand.ids, frame, first.part(0.9, 1))
    fixed, candidates = (
        None if wanted is None else read_sites(sources[wanted.parameter], wanted, frame, rest.at(0))
        for wanted in (inputs.fixed, inputs.candidates)
    )
    fixed = fixed or no_sites(frame)
    layers = [fixed] if candidates is None else [fixed, candidates]

    general = np.inf if inputs.capacity is None else inputs.capacity
    sites = Sites.of(fixed.points, None if candidates is None else candidates.points).holding(
        np.where(np.isnan(fixed.capacities), general, fixed.capacities), general
    )
    given, objective = Places.of(points, demand.weights, frame.space), OBJECTIVES[inputs.objective]
    unit, note = frame.unit, tr("Trips are straight lines.")
    if isinstance(travel, RoadsInput):
        layer = sources[travel.parameter]
        roads = read_roads(layer, travel, frame, feedback, rest.part(0, 0.7))
        with joining(layer.name, travel, source.name, layers):
            problem = road_problem(given, sites, objective, roads, rest.part(0.7, 1))
        unit, note = (
            Unit(MINUTES, decimals=4) if travel.fastest else unit,
            note_on(layer.name, travel),
        )
    elif isinstance(travel, MatrixInput):
        layer = sources[travel.parameter]
        matrix = read_matrix(layer, travel, demand, layers, feedback, rest.part(0, 0.9))
        problem = prepare(given, sites, objective, matrix, rest.part(0.9, 1))
        unit = Unit(MATRIX)
        note = tr(
            "Trips cost what field “{field}” of “{layer}” says.",
            field=travel.cost_field,
            layer=layer.name,
        )
    else:
        problem = straight_problem(given, sites, objective, rest)
    if travel is not None:
        feedback.pushInfo(note)
    return Study(frame, demand, fixed, candidates, problem, outliers(problem), unit, note)
