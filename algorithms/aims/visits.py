"""The aim “Most visits”, which ArcGIS calls Maximize Attendance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...i18n import tr
from ..framework.refusal import build_refusal
from ..messages.wording import amount, search_terms, weight
from ..results.figures import Figure, Totals, format_service_distance
from .base import Aim

if TYPE_CHECKING:
    from ...core.analysis.change import Change
    from ...core.objectives.base import Objective
    from ..results.figures import StudyFacts

VISITS = Figure(
    "VISITS",
    label=lambda: tr("Visits"),
    compute=lambda _, totals: totals.value,
    printer=lambda _, value, digits: amount(value, digits),
    noun=lambda _: tr("number of visits"),
)


class MostVisits(Aim):
    """Maximizes the sum of weight × (1 − trip ÷ service distance), with 0 for longer trips."""

    headline = series_figure = VISITS
    own_figures = (VISITS,)
    uses_target_share = False  # Demand at the service distance is covered, but makes no visits.

    @staticmethod
    def label() -> str:
        return tr("Most visits")

    @staticmethod
    def explain() -> str:
        return tr(
            "“Most visits” suits libraries, clinics and parks: people come less often the farther "
            "away they are, and not at all from beyond the service distance."
        )

    @staticmethod
    def tags() -> list[str]:
        return search_terms("Maximize Attendance,attendance,visits,library,park,distance decay")

    def build_objective(self, service_distance: float | None) -> Objective:
        from ...core import Visits

        if not service_distance:
            raise build_refusal(
                "The aim “Most visits” needs a service distance above 0: the trip at which "
                "nobody comes any more."
            )
        return Visits(service_distance)

    def define_own_figures(self, study: StudyFacts) -> list[str]:
        definition = tr(
            "Visits are estimated from the trips: a unit of demand makes one if it is right at its "
            "center, fewer the farther away it is, and none from {distance} on.",
            distance=format_service_distance(study),
        )
        return [definition]

    def describe_change(self, study: StudyFacts, change: Change, *, closing: bool = False) -> str:
        visits = _format_visits(change.gain)
        return (
            tr("{visits} lost", visits=visits) if closing else tr("{visits} gained", visits=visits)
        )

    def describe_harm(self, study: StudyFacts, harm: Change) -> str:
        return tr("Closing it loses {visits}.", visits=_format_visits(harm.gain))

    def measure_count_gain(self, fewer: Totals, more: Totals) -> float:
        return more.value - fewer.value

    def format_count_gain(self, study: StudyFacts, gain: float) -> str:
        return weight(gain)

    def describe_series_value(self, study: StudyFacts, value: float | None) -> str:
        return tr("{visits} in all", visits=_format_visits(value or 0))


def _format_visits(count: float) -> str:
    text = weight(count)
    return tr("1 visit") if text == "1" else tr("{count} visits", count=text)
