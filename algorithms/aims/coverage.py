"""The aim “Most demand covered”: the maximal covering location problem."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...i18n import tr
from ..framework.refusal import build_refusal
from ..messages.wording import amount, weight
from ..results.figures import COVERED
from .base import Aim

if TYPE_CHECKING:
    from ...core.analysis.change import Change
    from ...core.objectives.base import Objective
    from ..results.figures import StudyFacts


class MostDemandCovered(Aim):
    """Maximizes the weight within the service distance of a center."""

    headline = COVERED
    allows_capacity = True

    @staticmethod
    def label() -> str:
        return tr("Most demand covered")

    @staticmethod
    def explain() -> str:
        return tr(
            "“Most demand covered” brings as much demand as possible within the service distance."
        )

    def build_objective(self, service_distance: float | None) -> Objective:
        from ...core import CoveredDemand

        if service_distance is None:
            raise build_refusal(
                "To cover the most demand, give the service distance within which it counts."
            )
        return CoveredDemand(service_distance)

    def with_backup(self, distance: float, worth: float) -> Aim:
        return CoveredAndBackedUp(self.objective.radius, distance, worth) if worth else self

    def describe_change(self, study: StudyFacts, change: Change, *, closing: bool = False) -> str:
        if closing:
            return tr("{demand} fewer are covered", demand=weight(change.gain))
        return tr("{demand} more are covered", demand=weight(change.gain))

    def describe_harm(self, study: StudyFacts, harm: Change) -> str:
        return tr("Closing it lowers the covered demand by {demand}.", demand=weight(harm.gain))


class CoveredAndBackedUp(MostDemandCovered):
    """Maximizes the covered weight, plus `worth` times the weight that has a second center."""

    def __init__(self, service_distance: float, backup_distance: float, worth: float) -> None:
        from ...core import BackupCoverage

        self.objective = BackupCoverage(service_distance, backup_distance, worth)
        self._worth = worth

    def define_own_figures(self, study: StudyFacts) -> list[str]:
        definition = tr(
            "The plan is scored by the demand that is covered, plus {worth} times the demand that "
            "has a second center in reach.",
            worth=amount(self._worth),
        )
        return [definition]

    def describe_change(self, study: StudyFacts, change: Change, *, closing: bool = False) -> str:
        if closing:
            return tr("the score falls by {amount}", amount=weight(change.gain))
        return tr("the score rises by {amount}", amount=weight(change.gain))

    def describe_harm(self, study: StudyFacts, harm: Change) -> str:
        return tr("Closing it lowers the score by {amount}.", amount=weight(harm.gain))
