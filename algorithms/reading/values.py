"""Attribute values as amounts and names."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException

from ...core.arrays import Floats
from ...i18n import tr
from ..parameters.ranges import is_blank
from ..wording import listed
from .sources import Source

NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*")
NOT_AN_AMOUNT = -1.0


def amounts(features: list[QgsFeature], column: int) -> Floats:
    """A field as numbers: NaN where it is blank, and negative where it is no valid amount."""
    return np.array([_amount(feature.attribute(column)) for feature in features], float)


def as_text(value: Any) -> str:
    """A value as a name or in a message. Empty if it is blank."""
    if is_blank(value):
        return ""
    if hasattr(value, "toString"):  # dates and times
        return str(value.toString())
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def faults(features: list[QgsFeature], column: int, values: Floats) -> list[str]:
    """A few words on each feature whose value is no valid amount."""
    return [
        tr("feature {id} has “{value}”", id=feature.id(), value=as_text(feature.attribute(column)))
        for feature in (features[row] for row in np.flatnonzero(values < 0))
    ]


def refuse_faults(source: Source, column: int, found: list[str]) -> None:
    """Stop if any feature has no valid amount."""
    if found:
        raise QgsProcessingException(
            tr(
                "Field “{field}” of layer “{layer}” must hold numbers of 0 or more, written like "
                "12 or 1.5, but {faults}. Correct those values or filter the features out.",
                field=source.fields.at(column).name(),
                layer=source.name,
                faults=listed(found),
            )
        )


def _amount(value: Any) -> float:
    if isinstance(value, str) and NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, (int, float)):
        return value if math.isfinite(value) else NOT_AN_AMOUNT
    return math.nan if is_blank(value) else NOT_AN_AMOUNT
