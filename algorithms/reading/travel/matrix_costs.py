"""Reads the costs of a matrix, with the many ways in which routers write that there is no route."""

from __future__ import annotations

import re

import numpy as np
from qgis.core import QgsProcessingFeedback

from ....core.arrays import Floats
from ....i18n import tr
from ...wording import amount
from ..layers.amounts import AmountReader, Value
from ..layers.sources import Source
from ..layers.values import is_ambiguous, parse_number

# R, pandas, JSON, databases, spreadsheets and people write these for no route, in any letter case.
NO_ROUTE_WORDS = {
    *("na", "n/a", "#n/a", "<na>", "nan", "null", "<null>", "none", "\\n"),
    *("inf", "+inf", "infinity", "+infinity", "∞", "-", "–", "—"),
}
# A marker is a number that stands for no route.
NEGATIVE_MARKER = re.compile(r"[-−](1|99+)([.,]0+)?")  # -1, -99, -9999.0 and so on
NINES = re.compile(r"9{4,}")
LARGEST_INTEGERS = (2**31 - 1, 2**32 - 1)
NEVER_A_COST = 1e15  # The largest 64-bit integer and the largest floats lie above this.


class DecimalCommaFound(Exception):
    """A cost such as 12,5 shows that all costs must be read again, with decimal commas."""


class CostReader(AmountReader):
    """Reads costs batch by batch. A cost that is NaN or negative means that there is no route."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._negative_markers: dict[str, Value] = {}  # the first value with each marker

    def refuse_faults(self) -> None:
        """Stop the run if a cost was invalid. Negative costs are markers only if all are equal."""
        if self._faults or len(self._negative_markers) > 1:
            self._faults += self._negative_markers.values()
        super().refuse_faults()

    def _note_fault(self, value: Value) -> None:
        text = value.text.strip().lower()
        if marker := NEGATIVE_MARKER.fullmatch(text):
            self._negative_markers.setdefault(marker[1], value)
        elif text not in NO_ROUTE_WORDS:
            if not self._source.decimal_comma and _needs_decimal_comma(text):
                raise DecimalCommaFound
            super()._note_fault(value)


def clear_huge_markers(costs: Floats, matrix: str, feedback: QgsProcessingFeedback) -> None:
    """Set to NaN the huge numbers that stand for no route, and warn of them."""
    huge = (costs >= NEVER_A_COST) | np.isin(costs, LARGEST_INTEGERS)
    while _is_marker(largest := costs.max(where=~huge & (costs > 0), initial=0), costs):
        huge |= costs == largest
    if huge.any():
        feedback.pushWarning(
            tr(
                "In matrix “{layer}”, a cost of {cost} or more is taken to mean that there is no "
                "route. Pairs with such a cost: {count}.",
                layer=matrix,
                cost=amount(costs[huge].min()),
                count=amount(np.count_nonzero(huge)),
            )
        )
        costs[huge] = np.nan


def _is_marker(largest: float, costs: Floats) -> bool:
    """Whether the largest cost looks made up, and stands far above all the others."""
    second = costs.max(where=costs < largest, initial=0)
    if second == 0:
        return False
    if largest.is_integer() and NINES.fullmatch(f"{largest:.0f}"):
        return bool(largest > 2 * second)
    # This finds a round million, and the largest integer after seconds were turned into minutes.
    looks_made_up = largest.is_integer() or np.count_nonzero(costs == largest) > 1
    return bool(looks_made_up and largest >= 1e6 and largest > 1000 * second)


def _needs_decimal_comma(text: str) -> bool:
    """Whether a text can be a number only where the comma is the decimal mark."""
    return (
        parse_number(text, decimal_comma=False) is None
        and parse_number(text, decimal_comma=True) is not None
        and not is_ambiguous(text, decimal_comma=False)
    )
