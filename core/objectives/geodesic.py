"""A sum of trips along the Earth's surface, for solvers that measure chords through it."""

from __future__ import annotations

from dataclasses import dataclass

from ..arrays import Floats, Ints
from ..geometry.centers import step_along_geodesics
from ..geometry.places import Places
from ..geometry.space import arcs_to_chords, chords_to_arcs
from .base import LloydObjective
from .total_distance import TOTAL_DISTANCE


@dataclass(frozen=True)
class Geodesic(LloydObjective):
    """Charges each chord what the `planar` objective charges for the arc above it."""

    planar: LloydObjective

    def cost(self, states: Floats) -> Floats:
        return self.planar.cost(chords_to_arcs(states))

    def reach(self, costs: Floats) -> Floats:
        return arcs_to_chords(self.planar.reach(costs))

    def table(self, points: Floats, centers: Floats) -> Floats:
        return self.cost(TOTAL_DISTANCE.table(points, centers))

    def recenter(self, places: Places, labels: Ints, centers: Floats) -> Floats:
        return step_along_geodesics(places, labels, centers, self.planar.recenter, self.planar.cost)

    def reweigh(self, memberships: Floats, squares: Floats) -> Floats:
        return self.planar.reweigh(memberships, squares)
