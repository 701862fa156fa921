"""What the algorithms need to know about an aim."""

from __future__ import annotations

import math
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Callable

from ...i18n import tr
from ..figures import MEAN_DISTANCE, SHARED, Figure, Totals

if TYPE_CHECKING:
    from ...core.analysis.change import Change
    from ...core.objectives.base import Objective
    from ..reading.study import Study


def _measure_mean_trip_saved(fewer: Totals, more: Totals) -> float:
    if fewer.service.unserved != more.service.unserved:
        return math.nan
    return fewer.service.mean - more.service.mean


def _describe_value(study: Study, value: float | None) -> str:
    figure = study.inputs.aim.series_figure
    name, length = figure.mention(study), figure.format(study, value)
    return tr("a {measure} of {length}", measure=name, length=length)


@dataclass(frozen=True)
class Aim:
    """An objective as the user meets it. Its texts are functions, to be translated when used."""

    label: Callable[[], str]  # names it in the dialog's list
    explain: Callable[[], str]  # says in the tooltip when to choose it
    # This is given the package `core` and the service distance. An aim's file cannot import the
    # core, because the Toolbox loads the aims also without SciPy.
    build_objective: Callable[[ModuleType, float | None], Objective]
    headline: Figure  # The report's headline is about this figure.
    # These word a gain or a harm for a table's cell, and a harm for the log. They may give "".
    describe_change: Callable[[Study, Change], str]
    describe_harm: Callable[[Study, Change], str]

    # This words the refusal of a service distance that does not suit the aim, and else gives "".
    check_distance: Callable[[float | None], str] = lambda _: ""
    tags: Callable[[], list[str]] = list  # words that someone may search the Toolbox for
    own_figures: tuple[Figure, ...] = ()  # These results are null for every other aim.
    define_own_figures: Callable[[Study], list[str]] = lambda _: []  # for the log and the report
    describe_build_order: Callable[[], str] = lambda: ""  # what its reader needs to know
    allows_capacity: bool = False
    # If true, demand without a center counts as one long trip, and the log says how long.
    sums_trips: bool = False

    # The rest is for “How many new centers?”. It draws this figure and quotes it in its advice.
    series_figure: Figure = MEAN_DISTANCE
    # This words a value of that figure so that it can follow “for” or “with”.
    describe_series_value: Callable[[Study, float | None], str] = _describe_value
    # If true, a service distance makes it suggest the first count that covers the target share.
    uses_target_share: bool = True
    # These compute and print GAIN, from the totals of a count and the next. It may be NaN.
    measure_count_gain: Callable[[Totals, Totals], float] = _measure_mean_trip_saved
    format_count_gain: Callable[[Study, float], str] = lambda study, gain: study.unit.format(gain)

    @property
    def figures(self) -> tuple[Figure, ...]:
        """All the figures of a run with this aim, its own first."""
        return (*self.own_figures, *SHARED)


def describe_longer_trip(study: Study, trip: str, length: float, stranded: float) -> str:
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
