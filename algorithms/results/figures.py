"""The figures that describe a plan: how each is computed, named and printed.

The declared outputs, the results, the log and the report all take their figures from here. An aim
may add figures of its own. The Toolbox imports this file, so it must not import NumPy.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Callable, Protocol

from ...i18n import tr
from ..messages.wording import amount, share_of

if TYPE_CHECKING:
    from ...core.analysis.service import Service
    from ..messages.units import Unit

NOTABLE_UNSERVED_SHARE = 0.01  # From this share on, unserved demand leads a headline or a map.


class StudyFacts(Protocol):
    """The little that figures and aims need to know of a run's `Study`."""

    @property
    def unit(self) -> Unit: ...
    @property
    def service_distance(self) -> float | None: ...
    @property
    def backup_distance(self) -> float | None: ...
    @property
    def total_weight(self) -> float: ...
    @property
    def unlocated_weight(self) -> float: ...


@dataclass(frozen=True)
class Totals:
    """The sums over a plan's demand from which every figure is computed."""

    service: Service
    value: float  # This is the objective's value.
    covered: float | None  # This share is within the service distance, if there is one.
    cost: float | None  # It is None unless travel has a price.
    gap: float | None = None
    backed_up: float | None = None  # This share has a second center within the backup distance.
    covered_and_backed_up: float | None = None


@dataclass(frozen=True)
class Figure:
    """One number about a plan. Its names are functions, so that they are translated when used."""

    id: str  # The algorithm's result has this id.
    label: Callable[[], str]  # The dialog and the modeler show this for that result.
    compute: Callable[[StudyFacts, Totals], float | None]  # It gives None if a run lacks it.
    # This prints a value to so many digits. The log and the report skip a figure without it.
    printer: Callable[[StudyFacts, float, int], str] | None = None
    heading: Callable[[StudyFacts], str] | None = None  # The log and the report prefer this label.
    noun: Callable[[StudyFacts], str] | None = None  # This names the figure within a sentence.
    # A plan could lower such a figure by serving fewer people. So plans are compared on it only
    # over the demand that they all serve.
    needs_same_demand: bool = False

    def format(self, study: StudyFacts, value: float | None, digits: int = 3) -> str:
        """Print a value, or nothing for None."""
        return "" if value is None or self.printer is None else self.printer(study, value, digits)

    def title(self, study: StudyFacts) -> str:
        """Name the figure at the start of a line, or above a column."""
        return self.heading(study) if self.heading else self.label()

    def mention(self, study: StudyFacts) -> str:
        """Name the figure within a sentence."""
        return self.noun(study) if self.noun else self.title(study)


def format_service_distance(study: StudyFacts) -> str:
    """Print the service distance with all the digits that the user may have typed."""
    return study.unit.format(study.service_distance or 0, 6)


def format_backup_distance(study: StudyFacts) -> str:
    return study.unit.format(study.backup_distance or 0, 6)


def _format_share(study: StudyFacts, value: float, digits: int) -> str:
    return share_of(value, digits=digits)


def _format_length(study: StudyFacts, value: float, digits: int) -> str:
    return study.unit.format(value, digits)


def _format_with_share(study: StudyFacts, value: float, digits: int) -> str:
    share = share_of(value / study.total_weight, digits=digits)
    return f"{amount(value, digits)} ({share})"


SSE = Figure("SSE", lambda: tr("Sum of squared distances (SSE)"), lambda _, t: t.service.sse)
TOTAL_DISTANCE = Figure(
    "TOTAL_DISTANCE", lambda: tr("Total distance"), lambda _, totals: totals.service.total
)
MEAN_DISTANCE = Figure(
    "MEAN_DISTANCE",
    label=lambda: tr("Mean distance"),
    compute=lambda _, totals: totals.service.mean,
    printer=_format_length,
    heading=lambda study: study.unit.mean_title,
    noun=lambda study: study.unit.mean_noun,
    needs_same_demand=True,
)
MAX_DISTANCE = Figure(
    "MAX_DISTANCE",
    label=lambda: tr("Longest distance"),
    compute=lambda _, totals: totals.service.longest,
    printer=_format_length,
    heading=lambda study: study.unit.longest_title,
    noun=lambda _: tr("longest trip"),
    needs_same_demand=True,
)
COVERED = Figure(
    "COVERED",
    label=lambda: tr("Share within the service distance"),
    compute=lambda _, totals: totals.covered,
    printer=_format_share,
    heading=lambda study: tr("Demand within {distance}", distance=format_service_distance(study)),
    noun=lambda study: tr(
        "share of the demand within {distance}", distance=format_service_distance(study)
    ),
)
BACKED_UP = Figure(
    "BACKED_UP",
    label=lambda: tr("Share with a second center within the backup distance"),
    compute=lambda _, totals: totals.backed_up,
    printer=_format_share,
    heading=lambda study: tr(
        "Demand with a second center within {distance}", distance=format_backup_distance(study)
    ),
    noun=lambda study: tr(
        "share with a second center within {distance}", distance=format_backup_distance(study)
    ),
)
UNSERVED = Figure(
    "UNSERVED",
    label=lambda: tr("Demand without a center"),
    compute=lambda study, totals: totals.service.unserved + study.unlocated_weight,
    printer=lambda _, value, digits: amount(value, digits),
)
COST = Figure(
    "COST",
    label=lambda: tr("Cost"),
    compute=lambda _, totals: totals.cost,
    printer=lambda _, value, digits: amount(value),
    needs_same_demand=True,
)
GAP = Figure("GAP", lambda: tr("Proven gap to the optimum"), lambda _, totals: totals.gap)

# Every aim has these figures. The log and the report print them in this order.
SHARED = (SSE, TOTAL_DISTANCE, MEAN_DISTANCE, MAX_DISTANCE, COVERED, BACKED_UP, UNSERVED, COST, GAP)

# This one is no result. It is printed first where the plans of a run serve different demand.
SERVED = Figure(
    "SERVED",
    label=lambda: tr("Demand served"),
    compute=lambda study, totals: study.total_weight - totals.service.unserved,
    printer=_format_with_share,
    noun=lambda _: tr("demand served"),
)
# With a backup distance, the target of “How many new centers?” is for this figure.
COVERED_AND_BACKED_UP = Figure(
    "COV_BACKED",
    label=lambda: tr("Demand that is covered and backed up"),
    compute=lambda _, totals: totals.covered_and_backed_up,
    printer=_format_share,
)
