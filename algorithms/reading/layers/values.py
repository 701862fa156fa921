"""Turns attribute values into numbers, names and ids, and matches the ids of a travel matrix."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any
from unicodedata import normalize

import numpy as np
from qgis.core import QgsFeature

from ....core.arrays import Floats
from ...parameters.ranges import is_blank
from ...wording import quoted
from ..refusal import build_refusal

PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")  # such as 12, -1.5 or 2e3
WITH_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,'’\s])\d{3}(\1\d{3})*(\.\d*)?")  # 1,350.5
AMBIGUOUS = re.compile(r"\s*[+-]?[1-9]\d{0,2},\d{3}\s*")  # 1,350 may be 1350 or 1.35
SWAP_MARKS = str.maketrans(",.", ".,")
INVALID_AMOUNT = -1.0
UNKNOWN = -1  # This index stands for an id that matches no single feature.
# Pasted text brings along zero-width spaces, direction marks, soft hyphens and byte order marks,
# and autocorrect changes quotation marks and dashes.
LOOK_ALIKES = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\u200e\u200f\u2060\u00ad\ufeff")


def is_ambiguous(text: str, *, decimal_comma: bool) -> bool:
    """Whether a number is like 1.350 among decimal commas, or like 1,350 among decimal points."""
    return bool(AMBIGUOUS.fullmatch(text.translate(SWAP_MARKS) if decimal_comma else text))


def parse_number(text: str, *, decimal_comma: bool) -> float | None:
    """Return the number that a text spells, or None if it is no number or is ambiguous."""
    if not decimal_comma and PLAIN_NUMBER.fullmatch(text):
        return float(text)
    if is_ambiguous(text, decimal_comma=decimal_comma):
        return None
    text = text.strip().replace("−", "-")
    if decimal_comma and not PLAIN_NUMBER.fullmatch(text):
        text = text.translate(SWAP_MARKS)
    if grouped := WITH_THOUSANDS.fullmatch(text):
        text = text.replace(grouped[1], "")
    return float(text) if PLAIN_NUMBER.fullmatch(text) else None


def parse_amounts(values: list[Any], *, decimal_comma: bool) -> Floats:
    """Convert values to numbers. A blank one gives NaN, and an invalid one a negative number."""
    return np.array([_parse_amount(value, decimal_comma) for value in values], float)


def is_amount(value: Any) -> bool:
    """Whether a value is a number of 0 or more, with either decimal mark."""
    return any(_parse_amount(value, decimal_comma) >= 0 for decimal_comma in (False, True))


def as_text(value: Any) -> str:
    """Spell a value for use as a name or in a message. A blank value gives an empty text."""
    if is_blank(value):
        return ""
    if hasattr(value, "toString"):  # Qt's dates and times have this method.
        return str(value.toString())
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _parse_amount(value: Any, decimal_comma: bool) -> float:
    number = parse_number(value, decimal_comma=decimal_comma) if isinstance(value, str) else value
    if isinstance(number, (int, float)):
        return number if math.isfinite(number) else INVALID_AMOUNT
    return math.nan if is_blank(value) else INVALID_AMOUNT


def read_id(feature: QgsFeature, column: int | None) -> str:
    """Read a feature's id from a column. Without a column, QGIS's feature id stands in."""
    return str(feature.id()) if column is None else as_text(feature.attribute(column)).strip()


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
