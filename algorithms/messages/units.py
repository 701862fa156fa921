"""The unit that a run's distances are in, and the words that go with it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...i18n import tr
from .wording import amount

METRES, MINUTES, MATRIX = "m", "min", "matrix"


@dataclass(frozen=True)
class Unit:
    """Metres, minutes, a plane's own unit, or whatever a matrix holds."""

    name: str  # The result UNIT gives this. It is empty for a plane without a CRS.
    decimals: int | None = None  # Further decimals are rounding error, and are never printed.

    @property
    def symbol(self) -> str:
        """The text that follows a number, such as “m”."""
        return "" if self.name == MATRIX else self.name

    def scale(self, distance: float) -> tuple[float, str]:
        """Return a divisor and a symbol in which distances of this size read well."""
        return (1000, "km") if self.name == METRES and distance >= 999.5 else (1, self.symbol)

    def format(self, distance: float, digits: int = 3) -> str:
        """Print a distance with its symbol, such as 850 m, 2.31 km or 7.5 min."""
        if math.isnan(distance):
            return "–"
        divisor, symbol = self.scale(distance)
        rounded = distance if self.decimals is None else round(distance, self.decimals)
        return f"{amount(rounded / divisor, digits)} {symbol}".rstrip()

    @property
    def mean_title(self) -> str:
        titles = {MINUTES: tr("Mean travel time"), MATRIX: tr("Mean travel cost")}
        return titles.get(self.name, tr("Mean distance"))

    @property
    def longest_title(self) -> str:
        titles = {MINUTES: tr("Longest travel time"), MATRIX: tr("Highest travel cost")}
        return titles.get(self.name, tr("Longest distance"))

    @property
    def trip_title(self) -> str:
        """The title of a chart's axis of trip lengths."""
        titles = {MINUTES: tr("Travel time"), MATRIX: tr("Travel cost")}
        return titles.get(self.name, tr("Distance to the center"))

    @property
    def mean_noun(self) -> str:
        """The name of the mean trip within a sentence."""
        nouns = {MINUTES: tr("mean travel time"), MATRIX: tr("mean travel cost")}
        return nouns.get(self.name, tr("mean distance"))
