"""The problem with its kind of travel: straight lines, roads or a matrix."""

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
from ..frame import Frame
from ..layers.sources import Source
from ..sites import SiteLayer
from ..spreading import spread_of
from .barriers import read_open_ground
from .matrix import read_matrix
from .roads import read_roads


class Measured(NamedTuple):
    """A problem, and what its trips are."""

    problem: Problem
    unit: Unit
    note: str


@dataclass(frozen=True)
class Ends:
    """What trips run between."""

    frame: Frame
    demand: DemandLayer
    sites: Sequence[SiteLayer]
    centroids: Problem  # each feature at one point, in straight lines
    spreading: bool  # whether there are shapes to spread demand over

    def in_straight_lines(self, feedback: QgsProcessingFeedback, progress: Progress) -> Measured:
        """On the plane or along the ground."""
        problem = centroids = self.centroids
        if self.spreading and (
            spread := spread_of(self.demand, self.frame, centroids, feedback, progress)
        ):
            terms = spread.samples, centroids.sites, centroids.objective
            problem = replace(build_straight_problem(*terms, progress.at(1)), spread=spread)
        return Measured(problem, self.frame.unit, tr("Trips are straight lines."))

    def by_road(
        self,
        sources: Mapping[str, Source],
        wanted: RoadsInput,
        feedback: QgsProcessingFeedback,
        progress: Progress,
    ) -> Measured:
        """Along the lines of a layer, as far as the barriers leave them open."""
        layer, centroids, spread = sources[wanted.parameter], self.centroids, None
        barriers = sources[wanted.barriers.parameter] if wanted.barriers else None
        open_ground = None
        if barriers is not None:
            open_ground = read_open_ground(barriers, self.frame, self.demand.xy, progress.at(0))
        roads = read_roads(layer, wanted, self.frame, open_ground, feedback, progress.part(0, 0.6))
        with self._refusing_far_points(layer.name, wanted):
            if self.spreading:
                reach = RoadReach(*find_reach(roads, centroids.sites, progress.at(0.6)))
                stretch = progress.part(0.6, 0.7)
                spread = spread_of(self.demand, self.frame, centroids, feedback, stretch, reach)
            given = spread.samples if spread else centroids.given
            terms = given, centroids.sites, centroids.objective
            problem = replace(
                build_road_problem(*terms, roads, progress.part(0.7, 1)), spread=spread
            )
        if barriers is not None and isinstance(network := problem.travel, Network):
            # Ferries that are left out are closed too, but not by a barrier.
            closed = network.graph.closed & (wanted.ferries | ~network.graph.ferry)
            stranded = closed[network.sites.edges] & np.isfinite(network.sites.legs)
            names = self._name_sites(np.flatnonzero(stranded).tolist())
            tell_of_barriers(feedback, barriers.name, int(closed.sum()), names)
        unit = Unit(MINUTES, decimals=4) if wanted.fastest else self.frame.unit
        note = describe_trips(layer.name, wanted, barriers.name if barriers else None)
        return Measured(problem, unit, note)

    def by_matrix(
        self,
        layer: Source,
        wanted: MatrixInput,
        feedback: QgsProcessingFeedback,
        progress: Progress,
    ) -> Measured:
        """As a table says."""
        matrix = read_matrix(
            layer, wanted, self.demand, self.sites, feedback, progress.part(0, 0.9)
        )
        terms = self.centroids.given, self.centroids.sites, self.centroids.objective
        note = tr(
            "Trips cost what field “{field}” of “{layer}” says.",
            field=wanted.cost_field,
            layer=layer.name,
        )
        return Measured(prepare_problem(*terms, matrix, progress.part(0.9, 1)), Unit(MATRIX), note)

    @contextmanager
    def _refusing_far_points(self, roads: str, wanted: RoadsInput) -> Iterator[None]:
        """Explain why points cannot join the roads."""
        terms = {"roads": roads, "distance": amount(wanted.point_tolerance)}
        try:
            yield
        except Unreachable:
            message = tr(
                "No demand of layer “{layer}” is within {distance} m of a usable road of "
                "“{roads}”. Check that the roads are of the same area, and both layers' CRS. If "
                "people do live that far from a road, raise “Farthest from a road”.",
                layer=self.demand.source.name,
                **terms,
            )
        except OffRoad as error:
            message = tr(
                "Some facilities or sites are over {distance} m from every usable road of "
                "“{roads}”: {names}. Move them or filter them out, or raise “Farthest from a "
                "road”.",
                names=listed(self._name_sites(error.sites)),
                **terms,
            )
        else:
            return
        raise QgsProcessingException(message)

    def _name_sites(self, rows: Sequence[int]) -> list[str]:
        """Some of the core's sites, each with its layer."""
        every = [
            (name or identity, layer.layer_name)
            for layer in self.sites
            for name, identity in zip(layer.names, layer.identities)
        ]
        return [
            tr("“{name}” of “{layer}”", name=every[row][0], layer=every[row][1]) for row in rows
        ]
