"""The aim “Least squared distance”, as in clustering. It minimizes the sum of weight × trip²."""

from __future__ import annotations

from dataclasses import replace

from ...i18n import tr
from .total_distance import LEAST_TOTAL_DISTANCE

LEAST_SQUARED_DISTANCE = replace(
    LEAST_TOTAL_DISTANCE,
    label=lambda: tr("Least squared distance"),
    explain=lambda: tr(
        "Squared distance, as in FC-Kmeans, accepts more travel to shorten long trips."
    ),
    build_objective=lambda core, _: core.SquaredDistance(),
    # The gains are shown as changes of the mean, so a later one may look larger.
    describe_build_order=lambda: tr("Shortening long trips comes first."),
)
