"""A CSV file, a spreadsheet or any other table with longitudes and latitudes, as points."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsVectorLayer,
)

from ....i18n import tr
from ...parameters.ranges import is_blank
from .columns import coordinate_pairs, why_no_coordinates
from .numbers import degrees, is_ambiguous, number

FIRST_ROWS = 200  # enough to pass any title, and to see how the numbers are written


@dataclass(frozen=True)
class Table:
    """How the rows of a layer without geometry become points in WGS 84."""

    fields: QgsFields
    lon: int
    lat: int
    preamble: frozenset[int]  # the ids of a header that GDAL took for data, and of rows above it
    decimal_comma: bool

    def locate(self, feature: QgsFeature, layer: str) -> bool:
        """Give a row its point, and say whether it has one."""
        lon = self._coordinate(feature, self.lon, layer)
        lat = self._coordinate(feature, self.lat, layer)
        if lon is None or lat is None:
            return False
        feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(lon, lat)))
        return True

    def _coordinate(self, feature: QgsFeature, column: int, layer: str) -> float | None:
        value = feature.attribute(column)
        found = value if isinstance(value, (int, float)) else degrees(str(value))
        if found is None and not is_blank(value):
            raise QgsProcessingException(
                tr(
                    "Column “{column}” of table “{layer}” must hold decimal degrees, such as "
                    "-73.98, but feature {id} has “{value}”. Correct or empty that cell.",
                    column=self.fields.at(column).name(),
                    layer=layer,
                    id=feature.id(),
                    value=value,
                )
            )
        return found


def has_coordinates(layer: QgsVectorLayer) -> bool:
    """Whether a table has any columns of longitude and latitude."""
    return bool(coordinate_pairs(_header(layer, _first_rows(layer))[0]))


def has_decimal_commas(layer: QgsVectorLayer, field: str) -> bool:
    """Whether a field has a number, such as 12,5, whose comma can only be a decimal one."""
    if (column := layer.fields().lookupField(field)) < 0:
        return False
    cells = (str(row.attribute(column)) for row in _first_rows(layer))
    return any(
        number(cell, decimal_comma=False) is None
        and number(cell, decimal_comma=True) is not None
        and not is_ambiguous(cell, decimal_comma=False)
        for cell in cells
    )


def table_of(layer: QgsVectorLayer, title: str) -> Table:
    """Find the one pair of coordinate columns, or refuse the table."""
    rows = _first_rows(layer)
    names, above = _header(layer, rows)
    if len(pairs := coordinate_pairs(names)) != 1:
        raise QgsProcessingException(why_no_coordinates(title, names))
    ((lon, lat),) = pairs
    fields = QgsFields()
    for field, name in zip(layer.fields(), names):
        renamed = QgsField(field)
        if name and name not in fields.names():
            renamed.setName(name)
        fields.append(renamed)
    cells = [row.attribute(column) for row in rows[above:] for column in (lon, lat)]
    return Table(
        fields,
        lon,
        lat,
        frozenset(row.id() for row in rows[:above]),
        any(isinstance(cell, str) and "," in cell for cell in cells),
    )


def _first_rows(layer: QgsVectorLayer) -> list[QgsFeature]:
    return list(layer.getFeatures(QgsFeatureRequest().setLimit(FIRST_ROWS)))


def _header(layer: QgsVectorLayer, rows: list[QgsFeature]) -> tuple[list[str], int]:
    """The columns' names, and how many rows come before the data.

    GDAL takes the header for data under a title, when a name is a number, and in a sheet whose
    cells are all text.
    """
    own = layer.fields().names()
    for above, cells in enumerate([own, *(row.attributes() for row in rows)]):
        if coordinate_pairs(names := [_name(cell) for cell in cells]):
            return names, above
    return own, 0


def _name(cell: Any) -> str:
    return "" if is_blank(cell) else str(cell).strip()
