"""Fields and features from plain Python values."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import count
from typing import Any

from qgis.core import Qgis, QgsFeature, QgsField, QgsFields, QgsGeometry
from qgis.PyQt.QtCore import QMetaType, QVariant

Columns = dict[str, type]


def fields_of(columns: Columns, first: QgsFields | None = None) -> QgsFields:
    """Fields for `columns` of int, float and str, after any in `first`."""
    if Qgis.QGIS_VERSION_INT >= 33800:
        kinds = {int: QMetaType.Type.Int, float: QMetaType.Type.Double, str: QMetaType.Type.QString}
    else:
        kinds = {int: QVariant.Int, float: QVariant.Double, str: QVariant.String}  # noqa: QGS402
    fields = QgsFields() if first is None else QgsFields(first)
    for name, kind in columns.items():
        fields.append(QgsField(name, kinds[kind]))
    return fields


def unused_name(name: str, taken: Iterable[str], longest: int = 63) -> str:
    """`name`, with a suffix if needed to differ from `taken` in its first `longest` letters."""
    used = {each[:longest].casefold() for each in taken}
    options = (name[: longest - len(f"_{n}")] + f"_{n}" if n > 1 else name for n in count(1))
    return next(option for option in options if option.casefold() not in used)


def feature_of(values: list[Any], geometry: QgsGeometry | None = None) -> QgsFeature:
    """A feature from Python values. NaN becomes NULL."""
    feature = QgsFeature()
    feature.setAttributes([None if isinstance(v, float) and math.isnan(v) else v for v in values])
    if geometry is not None:
        feature.setGeometry(geometry)
    return feature
