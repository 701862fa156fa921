"""The ids by which a travel matrix knows demand features, facilities and sites."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from qgis.core import QgsFeature, QgsProcessingException

from ....i18n import tr
from ...wording import quoted
from .numbers import number
from .values import as_text

UNKNOWN = -1


def identity(feature: QgsFeature, column: int | None) -> str:
    """The feature's value in that column, or without a column its own id."""
    return str(feature.id()) if column is None else as_text(feature.attribute(column)).strip()


def require_distinct(ids: Sequence[str], layer: str | None) -> None:
    """A matrix cannot tell features apart that have the same id, or none."""
    if unclear := [each or "NULL" for each, count in Counter(ids).items() if count > 1 or not each]:
        raise QgsProcessingException(
            tr(
                "For a travel matrix, each feature of layer “{layer}” needs an id or name of its "
                "own, but some are repeated or missing: {ids}. Correct them or choose "
                "another field.",
                layer=layer,
                ids=quoted(unclear),
            )
        )


def matched(written: Sequence[str], known: Sequence[str]) -> list[int]:
    """For each id in a matrix, its row among the distinct `known` ones, or UNKNOWN.

    Where the text is not there, the same number is: a spreadsheet turns 007 into 7.
    """
    rows = {text: row for row, text in enumerate(known)}
    if all(text in rows for text in written):
        return [rows[text] for text in written]
    by_number = defaultdict(list)
    for row, text in enumerate(known):
        by_number[_as_number(text)].append(row)
    options = ([rows[text]] if text in rows else by_number[_as_number(text)] for text in written)
    return [each[0] if len(each) == 1 else UNKNOWN for each in options]


def _as_number(text: str) -> Decimal | str:
    """Exact, since long ids differ past the digits that a float holds."""
    return text if "," in text or number(text, decimal_comma=False) is None else Decimal(text)
