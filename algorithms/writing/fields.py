"""Makes QGIS's fields and features from plain Python values."""

from __future__ import annotations

import math
from typing import Any

from qgis.core import Qgis, QgsFeature, QgsField, QgsFields, QgsGeometry
from qgis.PyQt.QtCore import QMetaType, QVariant

Columns = dict[str, type]  # This maps each field's name to int, float or str.

if Qgis.QGIS_VERSION_INT >= 33800:
    QT_TYPES = {int: QMetaType.Type.Int, float: QMetaType.Type.Double, str: QMetaType.Type.QString}
else:
    QT_TYPES = {int: QVariant.Int, float: QVariant.Double, str: QVariant.String}  # noqa: QGS402


def make_fields(columns: Columns, first: QgsFields | None = None) -> QgsFields:
    """Make a field for each column, after any fields in `first`."""
    fields = QgsFields() if first is None else QgsFields(first)
    for name, kind in columns.items():
        fields.append(QgsField(name, QT_TYPES[kind]))
    return fields


def make_feature(values: list[Any], geometry: QgsGeometry | None = None) -> QgsFeature:
    """Make a feature with these values. NaN becomes NULL."""
    feature = QgsFeature()
    feature.setAttributes([None if isinstance(v, float) and math.isnan(v) else v for v in values])
    if geometry is not None:
        feature.setGeometry(geometry)
    return feature
