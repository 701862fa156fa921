"""The problem with its kind of travel: straight lines, roads or a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from qgis.core import QgsProcessingFeedback

from ....core.model.problem import Problem, prepare
from ....core.progress import Progress
from ....core.spreading import Reach
from ....core.travel.roads.network import find_reach, road_problem
from ....core.travel.straight import straight_problem
from ....i18n import tr
from ...questions import MatrixInput, RoadsInput
from ...units import MATRIX, MINUTES, Unit
from ..demand import DemandLayer
from ..frame import Frame
from ..layers.sources import Source
from ..sites import SiteLayer
from ..spreading import spread_of
from .matrix import read_matrix
from .roads import joining, note_on, read_roads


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
            terms = spread.samples, centroids.sites, centroids.demand.objective
            problem = replace(straight_problem(*terms, progress.at(1)), spread=spread)
        return Measured(problem, self.frame.unit, tr("Trips are straight lines."))

    def by_road(
        self, layer: Source, wanted: RoadsInput, feedback: QgsProcessingFeedback, progress: Progress
    ) -> Measured:
        """Along the lines of a layer."""
        centroids, spread = self.centroids, None
        roads = read_roads(layer, wanted, self.frame, feedback, progress.part(0, 0.6))
        with joining(layer.name, wanted, self.demand.source.name, self.sites):
            if self.spreading:
                reach = Reach(*find_reach(roads, centroids.sites, progress.at(0.6)))
                stretch = progress.part(0.6, 0.7)
                spread = spread_of(self.demand, self.frame, centroids, feedback, stretch, reach)
            given = spread.samples if spread else centroids.given
            terms = given, centroids.sites, centroids.demand.objective
            problem = replace(road_problem(*terms, roads, progress.part(0.7, 1)), spread=spread)
        unit = Unit(MINUTES, decimals=4) if wanted.fastest else self.frame.unit
        return Measured(problem, unit, note_on(layer.name, wanted))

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
        terms = self.centroids.given, self.centroids.sites, self.centroids.demand.objective
        note = tr(
            "Trips cost what field “{field}” of “{layer}” says.",
            field=wanted.cost_field,
            layer=layer.name,
        )
        return Measured(prepare(*terms, matrix, progress.part(0.9, 1)), Unit(MATRIX), note)
