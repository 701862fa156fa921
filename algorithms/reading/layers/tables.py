"""A CSV file, a spreadsheet or any other table with longitudes and latitudes, as points."""

from __future__ import annotations

from dataclasses import dataclass

from qgis.core import QgsFeature, QgsFields, QgsGeometry, QgsPointXY, QgsProcessingException

from ....i18n import tr
from ...parameters.ranges import is_blank
from .columns import coordinate_pairs, why_no_coordinates
from .headers import Header
from .numbers import degrees


@dataclass(frozen=True)
class Table:
    """How the rows of a layer without geometry become points in WGS 84."""

    fields: QgsFields
    lon: int
    lat: int
    decimal_comma: bool

    def locate(self, feature: QgsFeature, layer: str) -> bool:
        """Give a row its point, and say whether it has one."""
        lon = self._coordinate(feature, self.lon, layer)
        lat = self._coordinate(feature, self.lat, layer)
        if lon is None or lat is None:
            feature.clearGeometry()  # which GDAL may have made from a column of WKT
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


def table_of(header: Header, title: str) -> Table:
    """Find the one pair of coordinate columns, or refuse the table."""
    names = header.fields.names()
    if len(pairs := coordinate_pairs(names)) != 1:
        raise QgsProcessingException(why_no_coordinates(title, names))
    ((lon, lat),) = pairs
    cells = [row.attribute(column) for row in header.first_rows for column in (lon, lat)]
    decimal_comma = any(isinstance(cell, str) and "," in cell for cell in cells)
    return Table(header.fields, lon, lat, decimal_comma)
