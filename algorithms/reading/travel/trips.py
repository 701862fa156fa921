"""Building the core's problem for each kind of travel: straight lines, roads or a matrix."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from qgis.core import QgsProcessingException, QgsProcessingFeedback

from ....core.errors import OffRoad, Unreachable
from ....core.model.problem import Problem, prepare_problem
from ....core.progress import Progress
from ....core.spreading import RoadReach
from ....core.travel.roads.network import Network, build_road_problem, find_reach
from ....core.travel.straight import build_straight_problem
from ....i18n import tr
from ...inputs import MatrixInput, RoadsInput
from ...messages.roads import describe_trips, tell_of_barriers
from ...units import MATRIX, MINUTES, Unit
from ...wording import amount, listed
from ..demand import DemandLayer
from ..layers.sources import Source
from ..sites import SiteLayer
from ..spatial import SpatialContext
from ..spreading import spread_demand
from .barriers import read_open_ground
from .matrix import read_matrix
from .roads import read_roads


class TravelProblem(NamedTuple):
    """A problem, with the unit of its trips and a sentence that says how they are measured."""

    problem: Problem
    unit: Unit
    note: str


@dataclass(frozen=True)
class ProblemBuilder:
    """The demand and the sites, from which each method builds a problem for one kind of travel."""

    spatial: SpatialContext
    demand: DemandLayer
    sites: Sequence[SiteLayer]
    centroids: Problem  # The problem with each feature at one point, and straight trips.
    spreading: bool  # Whether to spread demand over polygons, lines and multipoints.

    def build_straight(self, feedback: QgsProcessingFeedback, progress: Progress) -> TravelProblem:
        """Build the problem with trips that are straight, on the plane or on the ellipsoid."""
        problem = centroids = self.centroids
        if self.spreading and (
            spread := spread_demand(self.demand, self.spatial, centroids, feedback, progress)
        ):
            arguments = spread.samples, centroids.sites, centroids.objective
            problem = replace(build_straight_problem(*arguments, progress), spread=spread)
        return TravelProblem(problem, self.spatial.unit, tr("Trips are straight lines."))

    def build_by_road(
        self,
        sources: Mapping[str, Source],
        wanted: RoadsInput,
        feedback: QgsProcessingFeedback,
        progress: Progress,
    ) -> TravelProblem:
        """Build the problem with trips along the roads that the barriers leave open."""
        layer, centroids, spread = sources[wanted.parameter], self.centroids, None
        barriers = sources[wanted.barriers.parameter] if wanted.barriers else None
        open_ground = None
        if barriers is not None:
            open_ground = read_open_ground(barriers, self.spatial, self.demand.xy, progress)
        roads = read_roads(layer, wanted, self.spatial, open_ground, feedback, progress)
        with self._refuse_far_points(layer.name, wanted):
            if self.spreading:
                reach = RoadReach(*find_reach(roads, centroids.sites, progress))
                spread = spread_demand(
                    self.demand, self.spatial, centroids, feedback, progress, reach
                )
            given = spread.samples if spread else centroids.given
            arguments = given, centroids.sites, centroids.objective
            problem = replace(build_road_problem(*arguments, roads, progress), spread=spread)
        if barriers is not None and isinstance(network := problem.travel, Network):
            # Ferries that are left out are closed too, but not by a barrier.
            closed = network.graph.closed & (wanted.ferries | ~network.graph.ferry)
            stranded = closed[network.sites.edges] & np.isfinite(network.sites.legs)
            names = self._name_sites(np.flatnonzero(stranded).tolist())
            tell_of_barriers(feedback, barriers.name, int(closed.sum()), names)
        unit = Unit(MINUTES, decimals=4) if wanted.fastest else self.spatial.unit
        note = describe_trips(layer.name, wanted, barriers.name if barriers else None)
        return TravelProblem(problem, unit, note)

    def build_by_matrix(
        self,
        layer: Source,
        wanted: MatrixInput,
        feedback: QgsProcessingFeedback,
        progress: Progress,
    ) -> TravelProblem:
        """Build the problem with the trip costs that a table lists."""
        matrix = read_matrix(layer, wanted, self.demand, self.sites, feedback, progress)
        arguments = self.centroids.given, self.centroids.sites, self.centroids.objective
        note = tr(
            "Trips cost what field “{field}” of “{layer}” says.",
            field=wanted.cost_field,
            layer=layer.name,
        )
        return TravelProblem(prepare_problem(*arguments, matrix, progress), Unit(MATRIX), note)

    @contextmanager
    def _refuse_far_points(self, roads: str, wanted: RoadsInput) -> Iterator[None]:
        """Turn the core's errors about points that are far from every road into messages."""
        arguments = {"roads": roads, "distance": amount(wanted.point_tolerance)}
        try:
            yield
        except Unreachable:
            message = tr(
                "No demand of layer “{layer}” is within {distance} m of a usable road of "
                "“{roads}”. Check that the roads are of the same area, and both layers' CRS. If "
                "people do live that far from a road, raise “Farthest from a road”.",
                layer=self.demand.source.name,
                **arguments,
            )
        except OffRoad as error:
            message = tr(
                "Some facilities or sites are over {distance} m from every usable road of "
                "“{roads}”: {names}. Move them or filter them out, or raise “Farthest from a "
                "road”.",
                names=listed(self._name_sites(error.sites)),
                **arguments,
            )
        else:
            return
        raise QgsProcessingException(message)

    def _name_sites(self, rows: Sequence[int]) -> list[str]:
        """Describe the core's sites at these indexes, each by its name and its layer."""
        every = [
            (name or identity, layer.layer_name)
            for layer in self.sites
            for name, identity in zip(layer.names, layer.identities)
        ]
        return [
            tr("“{name}” of “{layer}”", name=every[row][0], layer=every[row][1]) for row in rows
        ]
