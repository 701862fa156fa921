"""The aim “Least total distance”: the p-median problem among sites, and Weber's anywhere."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...i18n import tr
from .base import TripSumAim

if TYPE_CHECKING:
    from ...core.objectives.base import Objective


class LeastTotalDistance(TripSumAim):
    """Minimizes the sum of weight × trip."""

    @staticmethod
    def label() -> str:
        return tr("Least total distance")

    @staticmethod
    def explain() -> str:
        return tr(
            "“Least total distance” makes the average trip as short as possible, which favours "
            "busy places."
        )

    def build_objective(self, service_distance: float | None) -> Objective:
        from ...core import TotalDistance

        return TotalDistance()

    def define_gain(self, unit: str) -> str:
        return tr("GAIN is the weight × trip ({unit}) that is saved.", unit=unit)
