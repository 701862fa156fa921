"""All of a run's inputs, read once and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from qgis.core import QgsProcessingFeedback, QgsWkbTypes

from ...core.analysis.outliers import Outliers, find_outliers
from ...core.arrays import Floats
from ...core.geometry.places import Places
from ...core.geometry.space import Region
from ...core.model.problem import Problem
from ...core.progress import Progress
from ...core.travel.straight import build_straight_problem
from ...i18n import tr
from ..messages.units import METRES, Unit
from ..parameters.inputs import Inputs, MarketInput, MatrixInput
from .antimeridian import find_western_edge
from .areas.layers import find_barred_sites, read_areas
from .areas.region import build_region
from .cells import read_cells
from .context import Reading
from .demand import DemandLayer, read_demand
from .groups import Groups, read_groups
from .layers.sources import Source
from .market import add_competitors, build_market_objective
from .rasters import Raster
from .reprojection import convert_positions
from .sites import SiteLayer, build_sites, read_sites
from .spatial import SpatialContext
from .travel.trips import build_problem

FACILITIES, CANDIDATES, PROPOSED, COMPETITORS = range(4)  # These index `Study.site_layers`.


@dataclass(frozen=True)
class Study:
    """A run's layers as arrays, together with the problem that the core solves.

    Attributes:
        fixed, candidates, proposed, competitors: Each is empty if its layer was left out.
        travel_note: A sentence on how trips are measured.
        region: Where new centers may stand, or None if there is no limit.
    """

    inputs: Inputs
    spatial: SpatialContext
    demand: DemandLayer
    fixed: SiteLayer
    candidates: SiteLayer
    proposed: SiteLayer
    competitors: SiteLayer
    problem: Problem
    outliers: Outliers
    unit: Unit
    travel_note: str
    region: Region | None
    groups: Groups | None

    @property
    def service_distance(self) -> float | None:
        """The distance within which demand counts as covered, if one is given."""
        return self.inputs.service_distance

    @property
    def backup_distance(self) -> float | None:
        """The distance within which a second center backs demand up, if one is given."""
        return self.inputs.backup_distance

    @property
    def market(self) -> MarketInput:
        """How customers choose among the stores. Only a study with competitors has this."""
        if self.inputs.market is None:
            raise ValueError("the study has no competitors")
        return self.inputs.market

    @property
    def total_weight(self) -> float:
        """The weight of the demand that has a location."""
        return float(self.demand.weights.sum())

    @property
    def unlocated_weight(self) -> float:
        """The weight of the demand that has none."""
        return self.demand.unlocated_weight

    @property
    def centroids(self) -> Floats:
        """One point in the core's space for each feature, however many rows sample it."""
        spread = self.problem.spread
        return (spread.features if spread else self.problem.given).points

    @property
    def site_layers(self) -> list[SiteLayer]:
        """The layers of sites, in the order that their sites have in the problem."""
        return [self.fixed, self.candidates, self.proposed, self.competitors]


def read_study(
    inputs: Inputs,
    sources: Mapping[str, Source],
    rasters: Mapping[str, Raster],
    feedback: QgsProcessingFeedback,
    progress: Progress,
    *,
    new_count: int = 0,
    closing: bool = False,
) -> Study:
    """Read the layers into arrays, for at most `new_count` new centers and any closures."""
    _check_layers(inputs, sources, rasters, feedback)
    if inputs.demand.is_raster:
        demand = read_cells(rasters[inputs.demand.parameter], inputs.demand, progress)
    else:
        demand = read_demand(sources[inputs.demand.parameter], inputs.demand, feedback, progress)
    source = demand.source
    west = find_western_edge(source.crs, demand.xy)
    spatial = SpatialContext(source.crs, source.transforms, inputs.ground, west)
    reading = Reading(inputs, sources, rasters, demand, spatial, feedback, progress)
    points = convert_positions(source, demand.xy, demand.ids, reading)
    layers = [read_sites(each, reading) for each in inputs.site_layers]
    fixed, candidates, proposed, competitors = layers
    areas = read_areas(reading)
    region = build_region(areas, reading)
    barred = find_barred_sites(areas, [candidates, proposed], reading)
    sites = build_sites(layers, barred, reading, closing=closing)
    objective = inputs.aim.objective
    if inputs.market is not None:
        sites = add_competitors(sites, layers, inputs.market, feedback)
        objective = build_market_objective(inputs.market, inputs.travel, spatial)
    given = Places.of(points, demand.weights, replace(spatial.space, region=region))
    centroids = build_straight_problem(given, sites, objective, progress)
    problem, unit, note = build_problem(centroids.with_new_count(new_count), layers, reading)
    if inputs.travel is not None:
        feedback.pushInfo(note)
    loads = problem.spread.row_loads if problem.spread else demand.loads
    problem = replace(problem, new_count=new_count, row_loads=loads, shortfall=inputs.shortfall)
    problem = replace(problem, unserved_cost=inputs.unserved_cost)
    if inputs.prices is not None:
        units_per_price = 1000 if spatial.ground and unit.name == METRES else 1
        problem = replace(problem, travel_price=inputs.prices.travel / units_per_price)
    return Study(
        inputs=inputs,
        spatial=spatial,
        demand=demand,
        fixed=fixed,
        candidates=candidates,
        proposed=proposed,
        competitors=competitors,
        problem=problem,
        outliers=find_outliers(centroids.without_closures()),
        unit=unit,
        travel_note=note,
        region=region,
        groups=read_groups(problem, reading),
    )


def _check_layers(
    inputs: Inputs,
    sources: Mapping[str, Source],
    rasters: Mapping[str, Raster],
    feedback: QgsProcessingFeedback,
) -> None:
    """Refuse a layer that has positions but no CRS, and log how each table gets its positions."""
    layers = [sources[one.parameter] for one in inputs.layers if not isinstance(one, MatrixInput)]
    # An empty layer has no positions to misplace, and often no CRS.
    placed: list[Source | Raster] = [*rasters.values()]
    placed += [each for each in layers if each.count and each.shape != QgsWkbTypes.Type.NoGeometry]
    missing = [each for each in placed if not each.crs.isValid()]
    if missing and (inputs.ground or len(missing) < len(placed)):
        raise missing[0].build_refusal(
            "Layer “{layer}” has no CRS, so its positions are unknown. Set one with “Assign "
            "projection”. If no layer has a CRS, set “Measure distance” to planar instead."
        )
    for each in layers:
        if each.table is not None:
            feedback.pushInfo(
                tr(
                    "Table “{layer}” is read as points in WGS 84, from “{lon}” and “{lat}”.",
                    layer=each.name,
                    lon=each.fields.at(each.table.lon).name(),
                    lat=each.fields.at(each.table.lat).name(),
                )
            )
