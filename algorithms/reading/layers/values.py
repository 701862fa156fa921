"""Attribute values as amounts and names."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException

from ....core.arrays import Floats, Mask
from ....i18n import tr
from ...parameters.ranges import is_blank
from ...wording import listed, quoted
from .numbers import is_ambiguous, number
from .sources import Source

NOT_AN_AMOUNT = -1.0
YES, NO = ("true", "t", "yes", "y", "1", "evet"), ("false", "f", "no", "n", "0", "hayır", "")
Fault = tuple[int, str]  # a feature's id, and its value


def amounts(features: list[QgsFeature], column: int, source: Source) -> Floats:
    """A field as numbers: NaN where it is blank, and negative where it is no valid amount."""
    comma = source.decimal_comma
    return np.array([_amount(feature.attribute(column), comma) for feature in features], float)


def flags(features: list[QgsFeature], column: int | None, source: Source) -> Mask:
    """A field as yes or no. Blank is no, and so is all without a field."""
    if column is None:
        return np.zeros(len(features), bool)
    words = [as_text(feature.attribute(column)).strip().lower() for feature in features]
    if unclear := sorted(set(words) - {*YES, *NO}):
        raise QgsProcessingException(
            tr(
                "Field “{field}” of layer “{layer}” must hold true or false, or 1 or 0, but it "
                "has {values}. Correct those values.",
                field=source.fields.at(column).name(),
                layer=source.name,
                values=quoted(unclear),
            )
        )
    return np.array([word in YES for word in words], bool)


def as_text(value: Any) -> str:
    """A value as a name or in a message. Empty if it is blank."""
    if is_blank(value):
        return ""
    if hasattr(value, "toString"):  # dates and times
        return str(value.toString())
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def faults(features: list[QgsFeature], column: int, values: Floats) -> list[Fault]:
    """The features whose value is no valid amount."""
    return [
        (features[row].id(), as_text(features[row].attribute(column)))
        for row in np.flatnonzero(values < 0)
    ]


def refuse_faults(source: Source, column: int, found: list[Fault]) -> None:
    """Stop if any feature has no valid amount."""
    if not found:
        return
    unclear = [each for each in found if is_ambiguous(each[1], decimal_comma=source.decimal_comma)]
    shown = unclear or found
    some = [tr("feature {id} has “{value}”", id=id_, value=value) for id_, value in shown[:5]]
    terms = {
        "field": source.fields.at(column).name(),
        "layer": source.name,
        "faults": listed(some, len(shown)),
    }
    if unclear:
        raise QgsProcessingException(
            tr(
                "Field “{field}” of layer “{layer}” is ambiguous: {faults}, where the mark could "
                "be for thousands or for decimals. Write the numbers without a thousands "
                "separator, and with one decimal mark throughout the file.",
                **terms,
            )
        )
    raise QgsProcessingException(
        tr(
            "Field “{field}” of layer “{layer}” must hold numbers of 0 or more, written like "
            "12 or 1.5, but {faults}. Correct those values or filter the features out.",
            **terms,
        )
    )


def _amount(value: Any, decimal_comma: bool) -> float:
    if isinstance(value, str) and (read := number(value, decimal_comma=decimal_comma)) is not None:
        value = read
    if isinstance(value, (int, float)):
        return value if math.isfinite(value) else NOT_AN_AMOUNT
    return math.nan if is_blank(value) else NOT_AN_AMOUNT
