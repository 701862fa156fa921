"""What the algorithms need to know about an aim."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from ...i18n import tr
from ..results.figures import MEAN_DISTANCE, SHARED, Figure, Totals

if TYPE_CHECKING:
    from ...core.analysis.change import Change
    from ...core.objectives.base import Objective
    from ..results.figures import StudyFacts


class Aim(ABC):
    """An objective as the user meets it. The class serves the dialog, and an instance one run."""

    headline: ClassVar[Figure]  # The report's headline is about this figure.
    own_figures: ClassVar[tuple[Figure, ...]] = ()  # These results are null for every other aim.
    allows_capacity: ClassVar[bool] = False
    # If true, demand without a center counts as one long trip, and the log says how long.
    sums_trips: ClassVar[bool] = False

    # The rest is for “How many new centers?”. It draws this figure and quotes it in its advice.
    series_figure: ClassVar[Figure] = MEAN_DISTANCE
    # If true, a service distance makes it suggest the first count that covers the target share.
    uses_target_share: ClassVar[bool] = True

    def __init__(self, service_distance: float | None = None) -> None:
        self.objective = self.build_objective(service_distance)

    @property
    def figures(self) -> tuple[Figure, ...]:
        """All the figures of a run with this aim, its own first."""
        return (*self.own_figures, *SHARED)

    @staticmethod
    @abstractmethod
    def label() -> str:
        """Name the aim in the dialog's list."""

    @staticmethod
    @abstractmethod
    def explain() -> str:
        """Say in a sentence or two, for the tooltip, when to choose this aim."""

    @staticmethod
    def tags() -> list[str]:
        """List the words for this aim that someone may search the Toolbox for."""
        return []

    @abstractmethod
    def build_objective(self, service_distance: float | None) -> Objective:
        """Build the core's objective, or refuse a service distance that does not suit it.

        Import the core inside this method. The Toolbox loads the aims, also without SciPy.
        """

    def with_backup(self, distance: float, worth: float) -> Aim:
        """Return the aim for a run with a backup distance. Most aims only have it reported."""
        return self

    @abstractmethod
    def describe_change(self, study: StudyFacts, change: Change, *, closing: bool = False) -> str:
        """Word a new center's gain, or if `closing` a harm, for a table's cell. It may be empty."""

    @abstractmethod
    def describe_harm(self, study: StudyFacts, harm: Change) -> str:
        """Word the harm of a closure as a sentence for the log. It may be empty."""

    def define_own_figures(self, study: StudyFacts) -> list[str]:
        """Return the sentences that tell a reader of the log or report what `own_figures` mean."""
        return []

    def define_gain(self, unit: str) -> str:
        """Say what GAIN counts on a map of gains. Trips are in `unit`."""
        return tr("GAIN is what the new center adds to the aim, in units of demand.")

    def explain_build_order(self) -> str:
        """Return any sentence that a reader needs to make sense of the build order."""
        return ""

    def measure_count_gain(self, fewer: Totals, more: Totals) -> float:
        """Compute GAIN in the table of counts, or NaN. By default it is the mean trip saved."""
        if fewer.service.unserved != more.service.unserved:
            return math.nan
        return fewer.service.mean - more.service.mean

    def format_count_gain(self, study: StudyFacts, gain: float) -> str:
        """Print what `measure_count_gain` gives."""
        return study.unit.format(gain)

    def describe_series_value(self, study: StudyFacts, value: float | None) -> str:
        """Word a value of `series_figure` so that it can follow “for” or “with”."""
        figure = self.series_figure
        return tr(
            "a {measure} of {length}",
            measure=figure.mention(study),
            length=figure.format(study, value),
        )


class TripSumAim(Aim):
    """An aim that adds up the trips.

    Nobody can picture a sum of trips, so its gains and harms are worded as changes of the mean.
    """

    headline = MEAN_DISTANCE
    allows_capacity = True
    sums_trips = True

    def describe_change(self, study: StudyFacts, change: Change, *, closing: bool = False) -> str:
        # If more demand is served, that is the gain, and the trips of the rest may even grow.
        if change.served > 0 and not change.shortening > 0:
            return ""
        return describe_trip_change(study, tr("mean trip"), change.shortening, closing=closing)

    def describe_harm(self, study: StudyFacts, harm: Change) -> str:
        return describe_longer_trip(study, tr("mean trip"), harm.shortening, harm.served)


def describe_trip_change(study: StudyFacts, trip: str, saved: float, *, closing: bool) -> str:
    """Say what opening or `closing` a center does to a `trip`, if having it saves so much."""
    words = {"trip": trip, "length": study.unit.format(abs(saved))}
    if not saved:
        return tr("the {trip} stays the same", **words)
    if (saved > 0) == closing:
        return tr("the {trip} gets {length} longer", **words)
    return tr("the {trip} gets {length} shorter", **words)


def describe_longer_trip(study: StudyFacts, trip: str, length: float, stranded: float) -> str:
    """Say that a closure adds `length` to a `trip`. It also takes `stranded` demand's center."""
    words = {"trip": trip, "length": study.unit.format(length)}
    if not stranded and length >= 0:
        return tr("Closing it makes the {trip} {length} longer.", **words)
    if length > 0:
        return tr(
            "For those who are served either way, closing it makes the {trip} {length} longer.",
            **words,
        )
    return ""
