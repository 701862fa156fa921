"""The algorithm “FC-Kmeans 2” (fckmeans:fckmeans2)."""

from __future__ import annotations

from ..i18n import tr
from .fc_kmeans import FcKmeans


class FcKmeans2(FcKmeans):
    """Has the parameters and the run of FC-Kmeans, but starts from the fixed centers."""

    METHOD = "FC-Kmeans 2"

    def name(self) -> str:
        return "fckmeans2"

    def displayName(self) -> str:
        return "FC-Kmeans 2"

    def explanation(self) -> list[str]:
        difference = tr(
            "This variant starts from the existing facilities, where FC-Kmeans first clusters "
            "without them. With the search on, both nearly always give the same answer."
        )
        return [*super().explanation(), difference]
