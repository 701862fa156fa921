"""What “How many new centers?” found: a plan for each count, and the count to suggest."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ...core.analysis.counts import CountResult
from ...core.arrays import Mask
from ..reading.study import Study
from .figures import COVERED, COVERED_AND_BACKED_UP, Figure, Totals
from .naming import NamedCenters
from .outcome import compute_figures


class Rule(Enum):
    """What a count must do to be suggested. Opening costs then pick the cheapest that does."""

    REACH_TARGET = auto()
    HOLD_EVERYONE = auto()
    COST_LEAST = auto()
    GAIN_ENOUGH = auto()


class CountVerdict(Enum):
    """Whether the counts that were tried hold the answer, or else why not."""

    FOUND = auto()
    TARGET_MISSED = auto()
    TOO_FULL = auto()
    STILL_GAINING = auto()
    STILL_CHEAPER = auto()


@dataclass(frozen=True)
class Advice:
    """A placement for each count of new centers, and the one to take."""

    series: list[CountResult]  # The next three lists have an entry for each of these.
    centers: list[NamedCenters]
    totals: list[Totals]
    gains: list[float | None]  # Each is over the count before, or None if the two do not compare.
    suggested: CountResult  # It is the largest count, unless the verdict is FOUND.
    rule: Rule
    verdict: CountVerdict
    more_possible: bool  # It is false if the largest count uses every site or place.
    target_share: float | None  # It is None if no target bears on the suggestion.
    uncoverable: Mask | None  # If the target is missed, these are the rows that no site covers.

    @property
    def suggested_index(self) -> int:
        return self.suggested.count - self.series[0].count

    @property
    def serves_same_demand(self) -> bool:
        """Whether as much demand has a center at every count."""
        return all(map(self.is_comparable, self.series))

    def is_comparable(self, result: CountResult) -> bool:
        """Tell whether a count serves as much as the suggested one, so that their trips compare."""
        return math.isclose(result.service.unserved, self.suggested.service.unserved)

    def compare_on(self, study: Study, figure: Figure) -> list[float | None]:
        """Compute a figure at each count. It is None where it does not compare."""
        return [
            figure.compute(study, totals)
            if self.is_comparable(result) or not figure.needs_same_demand
            else None
            for result, totals in zip(self.series, self.totals)
        ]

    def collect_results(self, study: Study) -> dict[str, Any]:
        """Collect the numbers of the suggested count and of today, by their output ids."""
        today = None if self.series[0].count else self.totals[0]
        return {
            **compute_figures(study, self.totals[self.suggested_index]),
            **compute_figures(study, today, "_BEFORE"),
            "SUGGESTED_COUNT": self.suggested.count,
            "UNIT": study.unit.name,
        }


def choose_target_figure(study: Study) -> Figure:
    """Return the share that the target of a series is for."""
    return COVERED if study.backup_distance is None else COVERED_AND_BACKED_UP
