"""All of a run's inputs, read once and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from qgis.core import QgsProcessingFeedback, QgsWkbTypes

from ...core.analysis.outliers import Outliers, outliers
from ...core.geometry.places import Places
from ...core.geometry.regions import Region
from ...core.model.problem import Problem, prepare
from ...core.progress import Progress
from ...core.travel.roads.network import road_problem
from ...core.travel.straight import straight_problem
from ...i18n import tr
from ..questions import Inputs, MatrixInput, RoadsInput
from ..units import MATRIX, METRES, MINUTES, Unit
from .demand import DemandLayer, read_demand
from .frame import Frame, western_edge
from .matrix import read_matrix
from .placing import placed, require_crs
from .regions import barred_sites, read_areas, region_of
from .roads import joining, note_on, read_roads
from .sites import SiteLayer, no_sites, read_sites
from .sources import Source
from .terms import objective_of, sites_of


@dataclass(frozen=True)
class Study:
    """The layers as arrays, and the core's view of them."""

    inputs: Inputs
    frame: Frame
    demand: DemandLayer
    fixed: SiteLayer
    candidates: SiteLayer  # empty where the layer was left out
    proposed: SiteLayer
    problem: Problem
    outliers: Outliers
    unit: Unit
    travel_note: str  # a sentence on how trips are measured
    region: Region | None  # where new centers may stand; None without a limit

    @property
    def site_layers(self) -> list[SiteLayer]:
        """In the order of the core's sites."""
        return [self.fixed, self.candidates, self.proposed]


def read_study(
    inputs: Inputs,
    sources: Mapping[str, Source],
    feedback: QgsProcessingFeedback,
    progress: Progress,
    *,
    new_count: int = 0,
    closing: bool = False,
) -> Study:
    """Read the layers into one frame, for at most `new_count` new centers and any closures."""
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
    layers = [
        read_sites(sources[wanted.parameter], wanted, frame, rest.at(0))
        if wanted
        else no_sites(frame)
        for wanted in (inputs.fixed, inputs.candidates, inputs.proposed)
    ]
    areas = read_areas(inputs, sources, frame, feedback, rest.at(0))
    region = region_of(areas, frame, demand.xy, rest.at(0))
    barred = barred_sites(areas, layers[1:], frame, feedback)
    sites = sites_of(inputs, layers, barred, frame, closing=closing)
    given = Places.of(points, demand.weights, replace(frame.space, region=region))
    objective = objective_of(inputs)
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
    problem = replace(
        problem, new_count=new_count, row_loads=demand.loads, shortfall=inputs.shortfall
    )
    if inputs.money is not None:
        per = 1000 if frame.ground and unit.name == METRES else 1
        problem = replace(problem, travel_price=inputs.money.travel / per)
    fixed, candidates, proposed = layers
    remote = outliers(problem.keeping_all())
    return Study(
        inputs, frame, demand, fixed, candidates, proposed, problem, remote, unit, note, region
    )
