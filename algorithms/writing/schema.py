"""Describes an output's fields and geometry, and makes its features from Python values."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType, QVariant

Features = Generator[QgsFeature, None, None]
# Later batches may reuse the feature objects of earlier ones. To keep more than BATCHES_KEPT
# batches, copy their features.
Batches = Iterable[list[QgsFeature]]
BatchSource = Generator[list[QgsFeature], None, None]  # Closing one releases what it reads from.
Columns = dict[str, type]  # This maps each field's name to int, float or str.

if Qgis.QGIS_VERSION_INT >= 33800:
    QT_TYPES = {int: QMetaType.Type.Int, float: QMetaType.Type.Double, str: QMetaType.Type.QString}
else:
    QT_TYPES = {int: QVariant.Int, float: QVariant.Double, str: QVariant.String}  # noqa: QGS402


@dataclass(frozen=True)
class LayerSchema:
    """The fields, geometry type and CRS of an output layer."""

    fields: QgsFields
    shape: Any = QgsWkbTypes.Type.NoGeometry
    crs: QgsCoordinateReferenceSystem = field(default_factory=QgsCoordinateReferenceSystem)
    key: str = ""  # This names a field that is sure to hold unique whole numbers, if there is one.

    @property
    def has_geometry(self) -> bool:
        return bool(self.shape != QgsWkbTypes.Type.NoGeometry)


def make_fields(columns: Columns, first: QgsFields | None = None) -> QgsFields:
    """Make a field for each column, after any fields in `first`."""
    fields = QgsFields() if first is None else QgsFields(first)
    for name, kind in columns.items():
        fields.append(QgsField(name, QT_TYPES[kind]))
    return fields


def make_feature(values: Iterable[Any], geometry: QgsGeometry | None = None) -> QgsFeature:
    """Make a feature with these values. NaN becomes NULL."""
    feature = QgsFeature()
    feature.setAttributes([None if isinstance(v, float) and math.isnan(v) else v for v in values])
    if geometry is not None:
        feature.setGeometry(geometry)
    return feature


def is_taken(name: str, taken: Iterable[str]) -> bool:
    """Return whether the name is among the others, in any case."""
    return name.casefold() in map(str.casefold, taken)


def choose_free_name(name: str, taken: Iterable[str], longest: int = 63) -> str:
    """Number the name, if needed to make it differ from `taken` in its first `longest` letters."""
    taken = [each[:longest] for each in taken]
    options = (name[: longest - len(f"_{n}")] + f"_{n}" if n > 1 else name for n in count(1))
    return next(option for option in options if not is_taken(option, taken))
