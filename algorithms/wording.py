"""Numbers and lists as people read them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import SupportsFloat

from qgis.PyQt.QtCore import QCoreApplication

from ..i18n import CONTEXT, language, tr


def amount(number: SupportsFloat, digits: int = 6) -> str:
    """With thousands separators, and decimals only up to `digits` significant digits."""
    locale, value = language(), float(number)
    if not math.isfinite(value) or not (value == 0 or 1e-6 <= abs(value) < 1e16):
        return str(locale.toString(value, "g", digits))
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = str(locale.toString(value, "f", decimals))
    return text.rstrip("0").rstrip(locale.decimalPoint()) if decimals else text


def weight(demand: SupportsFloat) -> str:
    """Some demand. A part of a shape's has decimals, and 739.888 is easily read as thousands."""
    return amount(demand, 3)


def percent(share: float, digits: int = 3) -> str:
    """A fraction as a percentage. A minus comes first, also where the percent sign leads."""
    number = round(100 * share, 4)
    return "-" * int(number < 0) + tr("{number}%", number=amount(abs(number), digits))


def share_of(share: float, target: float = 1, digits: int = 3) -> str:
    """A percentage with enough digits not to pass for a `target` that it misses."""
    while share < target - 1e-12 and float(f"{share:.{digits}g}") >= target:
        digits += 1
    return tr("{number}%", number=amount(100 * share, digits))


def listed(items: Sequence[str], total: int | None = None, most: int = 5) -> str:
    """The first few of `total` items, and how many more there are."""
    shown, more = ", ".join(items[:most]), (total or len(items)) - min(len(items), most)
    return tr("{items} and {count} more", items=shown, count=amount(more)) if more else shown


def quoted(names: Sequence[str]) -> str:
    """The first few names, in quotation marks."""
    return listed([f"“{name}”" for name in names])


def new_centers(count: int) -> str:
    """A count with its noun."""
    return tr("1 new center") if count == 1 else tr("{count} new centers", count=amount(count))


def search_terms(terms: str) -> list[str]:
    """Split Toolbox search terms at commas. The English ones stay beside their translations."""
    return list(dict.fromkeys(f"{terms},{QCoreApplication.translate(CONTEXT, terms)}".split(",")))
