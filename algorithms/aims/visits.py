"""The aim “Most visits”, which ArcGIS calls Maximize Attendance.

It maximizes the sum of weight × (1 − trip ÷ service distance), with 0 for longer trips.
"""

from __future__ import annotations

from ...i18n import tr
from ..figures import Figure, format_service_distance
from ..wording import amount, search_terms, weight
from .base import Aim


def _check_distance(distance: float | None) -> str:
    if not distance:
        return tr(
            "The aim “Most visits” needs a service distance above 0: the trip at which nobody "
            "comes any more."
        )
    return ""


def _format_visits(count: float) -> str:
    text = weight(count)
    return tr("1 visit") if text == "1" else tr("{count} visits", count=text)


VISITS = Figure(
    "VISITS",
    label=lambda: tr("Visits"),
    compute=lambda _, totals: totals.value,
    printer=lambda _, value, digits: amount(value, digits),
    noun=lambda _: tr("number of visits"),
)
MOST_VISITS = Aim(
    label=lambda: tr("Most visits"),
    explain=lambda: tr(
        "Visits suit libraries, clinics and parks: they fall evenly with the trip, to none at "
        "the service distance. No target share applies to them."
    ),
    tags=lambda: search_terms("Maximize Attendance,attendance,visits,library,park,distance decay"),
    check_distance=_check_distance,
    build_objective=lambda core, distance: core.Visits(distance),
    headline=VISITS,
    own_figures=(VISITS,),
    define_own_figures=lambda study: [
        tr(
            "Visits are estimated from the trips: a unit of demand makes one if it is right at its "
            "center, fewer the farther away it is, and none from {distance} on.",
            distance=format_service_distance(study),
        )
    ],
    describe_change=lambda _, change: _format_visits(change.gain),
    describe_harm=lambda _, harm: tr(
        "Closing it loses {visits}.", visits=_format_visits(harm.gain)
    ),
    series_figure=VISITS,
    describe_series_value=lambda _, value: tr("{visits} in all", visits=_format_visits(value or 0)),
    uses_target_share=False,  # Demand at the service distance is covered, but makes no visits.
    measure_count_gain=lambda fewer, more: more.value - fewer.value,
    format_count_gain=lambda _, gain: weight(gain),
)
