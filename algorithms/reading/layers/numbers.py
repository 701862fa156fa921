"""Numbers that are stored as text."""

from __future__ import annotations

import re

PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,'’\s])\d{3}(\1\d{3})*(\.\d*)?")
# One group and no decimals: thousands to some, and a fraction to others.
AMBIGUOUS = re.compile(r"\s*[+-]?[1-9]\d{0,2},\d{3}\s*")
SWAPPED = str.maketrans(",.", ".,")


def is_ambiguous(text: str, *, decimal_comma: bool) -> bool:
    """Whether it is like 1.350 beside decimal commas, or 1,350 beside decimal points."""
    return bool(AMBIGUOUS.fullmatch(text.translate(SWAPPED) if decimal_comma else text))


def number(text: str, *, decimal_comma: bool) -> float | None:
    """None unless the text can mean only one number."""
    if not decimal_comma and PLAIN.fullmatch(text):
        return float(text)
    if is_ambiguous(text, decimal_comma=decimal_comma):
        return None
    text = text.strip().replace("−", "-")
    if decimal_comma and not PLAIN.fullmatch(text):
        text = text.translate(SWAPPED)
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    return float(text) if PLAIN.fullmatch(text) else None


def degrees(text: str) -> float | None:
    """A longitude or a latitude. It has no thousands, so either mark is a decimal one."""
    return number(text.replace(",", ".").rstrip("° "), decimal_comma=False)
