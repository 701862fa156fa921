"""fckmeans:fckmeans2"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..i18n import tr
from .base import Results
from .fc_kmeans import FcKmeans

if TYPE_CHECKING:
    from .run import Run


class FcKmeans2(FcKmeans):
    """FC-Kmeans's question and dialog, started from the fixed centers."""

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

    def answer(self, run: Run) -> Results:
        from .steps import Method, deliver, place, read_study

        study = read_study(run)
        outcome = place(run, study, run.integer("NEW_COUNT"), Method.FC_KMEANS2)
        return deliver(run, study, outcome)
