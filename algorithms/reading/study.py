"""All of a run's inputs, read once and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from qgis.core import QgsProcessingFeedback, QgsWkbTypes

from ...core.analysis.outliers import Outliers, find_outliers
from ...core.arrays import Floats
from ...core.geometry.places import Places
from ...core.geometry.regions import Region
from ...core.model.problem import Problem
from ...core.progress import Progress
from ...core.travel.straight import straight_problem
from ...i18n import tr
from ..questions import Inputs, MatrixInput, RoadsInput
from ..units import METRES, Unit
from .areas.layers import barred_sites, read_areas
from .areas.region import region_of
from .demand import DemandLayer, read_demand
from .frame import Frame, western_edge
from .layers.sources import Source
from .placing import placed, require_crs
from .sites import SiteLayer, no_sites, read_sites
from .terms import objective_of, sites_of
from .travel.trips import Ends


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
    def centroids(self) -> Floats:
        """One point in the core's space for each feature, however many rows sample it."""
        spread = self.problem.spread
        return (spread.features if spread else self.problem.given).points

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
    _check_layers(inputs, sources, feedback)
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
    centroids = straight_problem(given, sites, objective_of(inputs), rest.part(0, 0.2))
    spreading, rest = inputs.demand.spread and bool(demand.shapes), rest.part(0.2, 1)
    ends = Ends(frame, demand, layers, centroids.with_new_count(new_count), spreading)
    if travel is None:
        problem, unit, note = ends.in_straight_lines(feedback, rest)
    elif isinstance(travel, RoadsInput):
        problem, unit, note = ends.by_road(sources, travel, feedback, rest)
    else:
        problem, unit, note = ends.by_matrix(sources[travel.parameter], travel, feedback, rest)
    if travel is not None:
        feedback.pushInfo(note)
    loads = problem.spread.row_loads if problem.spread else demand.loads
    problem = replace(problem, new_count=new_count, row_loads=loads, shortfall=inputs.shortfall)
    problem = replace(problem, unserved_cost=inputs.unserved_cost)
    if inputs.money is not None:
        per = 1000 if frame.ground and unit.name == METRES else 1
        problem = replace(problem, travel_price=inputs.money.travel / per)
    fixed, candidates, proposed = layers
    remote = find_outliers(centroids.without_closures())
    return Study(
        inputs, frame, demand, fixed, candidates, proposed, problem, remote, unit, note, region
    )


def _check_layers(
    inputs: Inputs, sources: Mapping[str, Source], feedback: QgsProcessingFeedback
) -> None:
    """Every layer with positions needs a CRS. The log says how a table gets its positions."""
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
