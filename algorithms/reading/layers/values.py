"""Attribute values as amounts and names."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ....core.arrays import Floats
from ...parameters.ranges import is_blank
from .numbers import number

NOT_AN_AMOUNT = -1.0


def amounts(cells: list[Any], *, decimal_comma: bool) -> Floats:
    """Values as numbers: NaN where they are blank, and negative where they are no valid amount."""
    return np.array([_amount(cell, decimal_comma) for cell in cells], float)


def is_number(value: Any) -> bool:
    """Whether a value is a number of 0 or more, with either decimal mark."""
    return any(_amount(value, decimal_comma) >= 0 for decimal_comma in (False, True))


def as_text(value: Any) -> str:
    """A value as a name or in a message. Empty if it is blank."""
    if is_blank(value):
        return ""
    if hasattr(value, "toString"):  # dates and times
        return str(value.toString())
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _amount(value: Any, decimal_comma: bool) -> float:
    if isinstance(value, str) and (read := number(value, decimal_comma=decimal_comma)) is not None:
        value = read
    if isinstance(value, (int, float)):
        return value if math.isfinite(value) else NOT_AN_AMOUNT
    return math.nan if is_blank(value) else NOT_AN_AMOUNT
