"""Reads the ids of features, and matches them with those in a travel matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from unicodedata import normalize

from qgis.core import QgsFeature

from ...framework.refusal import build_refusal
from ...messages.wording import quoted
from .values import PLAIN_NUMBER, as_text

UNKNOWN = -1  # This index stands for an id that matches no single feature.
# Pasted text brings along zero-width spaces, direction marks, soft hyphens and byte order marks,
# and autocorrect changes quotation marks and dashes.
LOOK_ALIKES = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\u200e\u200f\u2060\u00ad\ufeff")


def read_id(feature: QgsFeature, column: int | None) -> str:
    """Read a feature's id from a column. Without a column, QGIS's feature id stands in."""
    return str(feature.id()) if column is None else as_text(feature[column]).strip()


def require_distinct(ids: Sequence[str], layer: str | None) -> None:
    """Refuse ids that are repeated or missing, since a matrix cannot tell those features apart."""
    if unclear := [each or "NULL" for each, count in Counter(ids).items() if count > 1 or not each]:
        raise build_refusal(
            "For a travel matrix, each feature of layer “{layer}” needs an id or name of its own, "
            "but some are repeated or missing: {ids}. Correct them or choose another field.",
            layer=layer,
            ids=quoted(unclear),
        )


def match_ids(written: Sequence[str], known: Sequence[str]) -> list[int]:
    """Find the index of each written id among the distinct `known` ones, or UNKNOWN.

    If the exact text is not there, one that looks the same or is the same number will do, since a
    spreadsheet turns 007 into 7. Failing that, letter case is ignored.
    """
    indexes = {text: at for at, text in enumerate(known)}
    found = [indexes.get(text, UNKNOWN) for text in written]
    for ignore_case in (False, True):
        if UNKNOWN not in found:
            break
        # If the matrix has both “ab” and “AB”, they are different ids.
        taken = set(found) if ignore_case else set()
        by_key: dict[Decimal | str, int] = {}
        for at, text in enumerate(known):
            if at not in taken:
                key = _normalize_id(text, ignore_case)
                by_key[key] = UNKNOWN if key in by_key else at
        found = [
            by_key.get(_normalize_id(text, ignore_case), UNKNOWN) if at == UNKNOWN else at
            for text, at in zip(written, found)
        ]
    return found


def _normalize_id(text: str, ignore_case: bool) -> Decimal | str:
    """Turn an id into a number, or into one way to write each accent, space, quote and dash."""
    text = text.casefold() if ignore_case else text
    text = " ".join(normalize("NFC", text.translate(LOOK_ALIKES)).split())
    # A Decimal is exact. Long ids differ past the digits that a float holds.
    return Decimal(text) if PLAIN_NUMBER.fullmatch(text) else text
