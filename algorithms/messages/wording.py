"""Prints numbers and lists for people, in the language that the plugin speaks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import SupportsFloat

from qgis.PyQt.QtCore import QCoreApplication

from ...i18n import CONTEXT, language, tr


def amount(number: SupportsFloat, digits: int = 6) -> str:
    """Print a number with thousands separators, and decimals only up to `digits` digits in all."""
    locale, value = language(), float(number)
    if not math.isfinite(value) or not (value == 0 or 1e-6 <= abs(value) < 1e16):
        return str(locale.toString(value, "g", digits))
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = str(locale.toString(value, "f", decimals))
    return text.rstrip("0").rstrip(locale.decimalPoint()) if decimals else text


def weight(demand: SupportsFloat) -> str:
    """Print an amount of demand. It gets few decimals, as 739.888 is easily read as thousands."""
    return amount(demand, 3)


def percent(share: float, digits: int = 3) -> str:
    """Print a fraction as a percentage. A minus comes first, also where the percent sign leads."""
    number = round(100 * share, 4)
    text = tr("{number}%", number=amount(abs(number), digits))
    return f"-{text}" if number < 0 else text


def share_of(share: float, target: float = 1, digits: int = 3) -> str:
    """Print a percentage with enough digits that it does not round up to a `target` it misses."""
    while share < target - 1e-12 and float(f"{share:.{digits}g}") >= target:
        digits += 1
    return tr("{number}%", number=amount(100 * share, digits))


def round_up(length: float) -> float:
    """Round a positive length up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length))
    return next(power * step for step in (1, 2, 5, 10) if power * step >= length)


def listed(items: Sequence[str], total: int | None = None, most: int = 5) -> str:
    """Join the first few of `total` items, and say how many more there are."""
    shown, more = ", ".join(items[:most]), (total or len(items)) - min(len(items), most)
    return tr("{items} and {count} more", items=shown, count=amount(more)) if more else shown


def quoted(names: Sequence[str]) -> str:
    """Join the first few names, each in quotation marks."""
    return listed([f"“{name}”" for name in names])


def new_centers(count: int) -> str:
    """Print “1 new center”, “2 new centers”, and so on."""
    return tr("1 new center") if count == 1 else tr("{count} new centers", count=amount(count))


def search_terms(terms: str) -> list[str]:
    """Split Toolbox search terms at commas. The English ones stay beside their translations."""
    return list(dict.fromkeys(f"{terms},{QCoreApplication.translate(CONTEXT, terms)}".split(",")))
