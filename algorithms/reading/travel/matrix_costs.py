"""The costs of a matrix, and the many ways in which routers write that there is no route."""

from __future__ import annotations

import re

import numpy as np
from qgis.core import QgsFeature, QgsProcessingFeedback

from ....core.arrays import Floats
from ....i18n import tr
from ...wording import amount
from ..layers.amounts import AmountReader, Cell
from ..layers.numbers import is_ambiguous, number
from ..layers.sources import Source

# As R, pandas, JSON, databases, spreadsheets and people write it, in lower case.
NO_ROUTE_WORDS = {
    *("na", "n/a", "#n/a", "<na>", "nan", "null", "<null>", "none", "\\n"),
    *("inf", "+inf", "infinity", "+infinity", "∞", "-", "–", "—"),
}
NEGATIVE_MARKER = re.compile(r"[-−](1|99+)([.,]0+)?")  # -1, -99, -9999.0 and so on
NINES = re.compile(r"9{4,}")
LARGEST_INTEGERS = (2**31 - 1, 2**32 - 1)
NEVER_A_COST = 1e15  # below the largest 64-bit integer and the largest float


class DecimalCommaFound(Exception):
    """A cost such as 12,5 shows that all costs must be read again, with decimal commas."""


class CostReader:
    """Reads costs batch by batch, with NaN for no route."""

    def __init__(self, source: Source) -> None:
        self._source, self._amounts = source, AmountReader(source)
        self._negative_markers: dict[str, Cell] = {}  # the first cell with each

    def read(self, features: list[QgsFeature], column: int) -> Floats:
        """One field of some rows."""
        faults, earlier = self._amounts.faults, len(self._amounts.faults)
        costs = self._amounts.read(features, column)
        faults[earlier:] = [cell for cell in faults[earlier:] if not self._means_no_route(cell)]
        if not self._source.decimal_comma and any(map(_has_decimal_comma, faults[earlier:])):
            raise DecimalCommaFound
        costs[costs < 0] = np.nan
        return costs

    def refuse_faults(self) -> None:
        """Stop if any cost was invalid. Negative costs are a marker only if all are the same."""
        if self._amounts.faults or len(self._negative_markers) > 1:
            self._amounts.faults += self._negative_markers.values()
        self._amounts.refuse_faults()

    def _means_no_route(self, cell: Cell) -> bool:
        text = cell.text.strip().lower()
        if marker := NEGATIVE_MARKER.fullmatch(text):
            self._negative_markers.setdefault(marker[1], cell)
            return True
        return text in NO_ROUTE_WORDS


def clear_huge_markers(costs: Floats, layer: str, feedback: QgsProcessingFeedback) -> None:
    """Set to NaN the huge numbers that stand for no route, and warn of them."""
    huge = (costs >= NEVER_A_COST) | np.isin(costs, LARGEST_INTEGERS)
    while _is_marker(largest := costs.max(where=~huge & (costs > 0), initial=0), costs):
        huge |= costs == largest
    if huge.any():
        feedback.pushWarning(
            tr(
                "In matrix “{layer}”, a cost of {cost} or more is taken to mean that there is no "
                "route. Pairs with such a cost: {count}.",
                layer=layer,
                cost=amount(costs[huge].min()),
                count=amount(np.count_nonzero(huge)),
            )
        )
        costs[huge] = np.nan


def _is_marker(largest: float, costs: Floats) -> bool:
    """Whether the largest cost is made up: it looks so, and stands far above all the others."""
    second = costs.max(where=costs < largest, initial=0)
    if second == 0:
        return False
    is_whole = largest.is_integer()
    if is_whole and NINES.fullmatch(f"{largest:.0f}"):
        return bool(largest > 2 * second)
    # This finds a round million, and the largest integer after seconds were turned into minutes.
    looks_made_up = is_whole or np.count_nonzero(costs == largest) > 1
    return bool(looks_made_up and largest >= 1e6 and largest > 1000 * second)


def _has_decimal_comma(cell: Cell) -> bool:
    """Whether the value is a number only if its comma is a decimal mark."""
    return (
        number(cell.text, decimal_comma=False) is None
        and number(cell.text, decimal_comma=True) is not None
        and not is_ambiguous(cell.text, decimal_comma=False)
    )
