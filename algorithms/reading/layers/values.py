"""Turns attribute values into numbers and names. The Toolbox imports it, so it needs no NumPy."""

from __future__ import annotations

import math
import re
from typing import Any

from ...parameters.ranges import is_blank

# These match numbers like 12, -1.5 or 2e3; like 1,350.5; and like 1,350, which may be 1350 or 1.35.
PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
WITH_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,'’\s])\d{3}(\1\d{3})*(\.\d*)?")
AMBIGUOUS = re.compile(r"\s*[+-]?[1-9]\d{0,2},\d{3}\s*")
SWAP_MARKS = str.maketrans(",.", ".,")
INVALID_AMOUNT = -1.0


def is_ambiguous(text: str, *, decimal_comma: bool) -> bool:
    """Tell whether a number is like 1.350 among decimal commas, or 1,350 among decimal points."""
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


def is_amount(value: Any) -> bool:
    """Tell whether a value is a number of 0 or more, with either decimal mark."""
    return any(parse_amount(value, decimal_comma) >= 0 for decimal_comma in (False, True))


def as_text(value: Any) -> str:
    """Spell a value for use as a name or in a message. A blank value gives an empty text."""
    if is_blank(value):
        return ""
    if hasattr(value, "toString"):  # Qt's dates and times have this method.
        return str(value.toString())
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def parse_amount(value: Any, decimal_comma: bool) -> float:
    """Convert a value to a number. A blank one gives NaN, and an invalid one a negative number."""
    number = parse_number(value, decimal_comma=decimal_comma) if isinstance(value, str) else value
    if isinstance(number, (int, float)):
        return number if math.isfinite(number) else INVALID_AMOUNT
    return math.nan if is_blank(value) else INVALID_AMOUNT
