"""The aim “Least squared distance”, which is also that of the clustering algorithms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...i18n import tr
from .base import TripSumAim

if TYPE_CHECKING:
    from ...core.objectives.base import Objective


class LeastSquaredDistance(TripSumAim):
    """Minimizes the sum of weight × trip²."""

    @staticmethod
    def label() -> str:
        return tr("Least squared distance")

    @staticmethod
    def explain() -> str:
        return tr(
            "“Least squared distance”, as in FC-Kmeans, accepts more travel in all to shorten "
            "long trips."
        )

    def build_objective(self, service_distance: float | None) -> Objective:
        from ...core import SquaredDistance

        return SquaredDistance()

    def explain_build_order(self) -> str:
        # The gains are shown as changes of the mean, so a later one may look larger.
        return tr("Shortening long trips comes first.")

    def define_gain(self, unit: str) -> str:
        return tr("GAIN is the weight × squared trip ({unit}) that is saved.", unit=unit)
