"""The ids by which a travel matrix knows demand features, facilities and sites."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import Callable
from unicodedata import normalize

from qgis.core import QgsFeature, QgsProcessingException

from ....i18n import tr
from ...wording import quoted
from .numbers import PLAIN
from .values import as_text

UNKNOWN = -1
# Pasted text brings along zero-width spaces, direction marks, soft hyphens and byte order marks,
# and autocorrect changes quotation marks and dashes.
LOOK_ALIKES = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\u200e\u200f\u2060\u00ad\ufeff")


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

    Where the exact text is not there, one that looks the same or is the same number will do: a
    spreadsheet turns 007 into 7.
    """
    rows = {text: row for row, text in enumerate(known)}
    found = [rows.get(text, UNKNOWN) for text in written]
    found = _fill_in(found, written, rows, _meaning)
    # Where the matrix has both “ab” and “AB”, letter case tells ids apart.
    taken = set(found)
    free = {text: row for text, row in rows.items() if row not in taken}
    return _fill_in(found, written, free, lambda text: _meaning(text.casefold()))


def _fill_in(
    found: list[int], written: Sequence[str], rows: dict[str, int], key: Callable[[str], Hashable]
) -> list[int]:
    """Replace each UNKNOWN by the row whose id has the same key, if there is only one."""
    if UNKNOWN not in found:
        return found
    by_key: dict[Hashable, int] = {}
    for text, row in rows.items():
        own = key(text)
        by_key[own] = UNKNOWN if own in by_key else row
    return [
        by_key.get(key(text), UNKNOWN) if row == UNKNOWN else row
        for text, row in zip(written, found)
    ]


def _meaning(text: str) -> Decimal | str:
    """The id as a number, or with one way to write each accent, space, quote and dash."""
    text = " ".join(normalize("NFC", text.translate(LOOK_ALIKES)).split())
    # A Decimal is exact. Long ids differ past the digits that a float holds.
    return Decimal(text) if PLAIN.fullmatch(text) else text
