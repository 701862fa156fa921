"""The aim “Shortest longest trip”: the p-center problem."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...i18n import tr
from ..results.figures import MAX_DISTANCE
from .base import Aim, describe_longer_trip, describe_trip_change

if TYPE_CHECKING:
    from ...core.analysis.change import Change
    from ...core.objectives.base import Objective
    from ..results.figures import StudyFacts


class ShortestLongestTrip(Aim):
    """Minimizes the longest trip of any demand that has a weight."""

    headline = series_figure = MAX_DISTANCE
    allows_capacity = True

    @staticmethod
    def label() -> str:
        return tr("Shortest longest trip")

    @staticmethod
    def explain() -> str:
        return tr("“Shortest longest trip” helps those who are farthest from a center.")

    def build_objective(self, service_distance: float | None) -> Objective:
        from ...core import LongestDistance

        return LongestDistance()

    def describe_change(self, study: StudyFacts, change: Change, *, closing: bool = False) -> str:
        if change.served > 0 and not change.gain > 0:  # Serving more demand is then the whole gain.
            return ""
        return describe_trip_change(study, tr("longest trip"), change.gain, closing=closing)

    def describe_harm(self, study: StudyFacts, harm: Change) -> str:
        return describe_longer_trip(study, tr("longest trip"), harm.gain, harm.served)

    def define_gain(self, unit: str) -> str:
        return tr("GAIN is how much shorter the longest trip gets ({unit}).", unit=unit)
