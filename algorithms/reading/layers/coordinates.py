"""Finds the columns of a table that hold longitude and latitude."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from qgis.core import QgsFeature, QgsFields, QgsGeometry, QgsPointXY

from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.wording import quoted
from ...parameters.ranges import is_blank
from .values import parse_number

LONGITUDE = {"lon", "lng", "long", "longitude", "boylam"}
LATITUDE = {"lat", "latitude", "enlem"}
SEPARATOR_IN_NAME = re.compile(r"[;\t|]|,(?! )")  # It shows that a header was not split.


@dataclass(frozen=True)
class CoordinateColumns:
    """The two columns that give the features of a table their positions in WGS 84."""

    fields: QgsFields
    lon: int
    lat: int

    def set_point(self, feature: QgsFeature, layer: str) -> bool:
        """Give a feature its point. Return False if it lacks a coordinate."""
        lon = self._read_degrees(feature, self.lon, layer)
        lat = self._read_degrees(feature, self.lat, layer)
        if lon is None or lat is None:
            feature.clearGeometry()  # GDAL may have made one from a column of WKT.
            return False
        feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(lon, lat)))
        return True

    def _read_degrees(self, feature: QgsFeature, column: int, layer: str) -> float | None:
        if isinstance(value := feature[column], (int, float)):
            return value
        # Degrees stay below a thousand, so a comma can only be a decimal mark.
        degrees = parse_number(str(value).replace(",", ".").rstrip("° "), decimal_comma=False)
        if degrees is None and not is_blank(value):
            raise build_refusal(
                "Column “{column}” of table “{layer}” must hold decimal degrees, such as -73.98, "
                "but feature {id} has “{value}”. Correct or empty that cell.",
                column=self.fields.at(column).name(),
                layer=layer,
                id=feature.id(),
                value=value,
            )
        return degrees


def find_coordinate_pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    """Find the pairs of columns whose names differ only in a term for longitude and latitude.

    The term may be the whole name, one of its words as in `stop_lon`, or some of its letters as
    in the US Census Bureau's `INTPTLON`. Only pairs of the first kind that occurs are returned.
    """
    for remove in (_remove_whole_name, _remove_word, _remove_letters):
        lons, lats = (
            {at: rests for at, name in enumerate(names) if (rests := remove(name, terms))}
            for terms in (LONGITUDE, LATITUDE)
        )
        if pairs := [(lon, lat) for lon in lons for lat in lats if lons[lon] & lats[lat]]:
            return pairs
    return []


def require_coordinate_columns(fields: QgsFields, layer: str) -> CoordinateColumns:
    """Return a table's only pair of coordinate columns, or refuse the table."""
    names = fields.names()
    if len(pairs := find_coordinate_pairs(names)) == 1:
        return CoordinateColumns(fields, *pairs[0])
    words = {word for name in names for word in _split_words(name)}
    if pairs:
        raise build_refusal(
            "Table “{layer}” has several columns of longitude or latitude: {columns}. Keep one "
            "pair, or choose one with “Create points layer from table”.",
            layer=layer,
            columns=quoted([names[column] for column in sorted(set(sum(pairs, ())))]),
        )
    if {"x", "y"} <= words and not any(map(SEPARATOR_IN_NAME.search, names)):
        raise build_refusal(
            "Table “{layer}” has columns x and y, which is ambiguous: they could be in any CRS. "
            "If they are longitude and latitude, name them lon and lat. Otherwise run “Create "
            "points layer from table”, or give qgis_process "
            "delimitedtext://file:///path/to/file.csv?xField=x&yField=y&crs=EPSG:…",
            layer=layer,
        )
    raise build_refusal(
        "“{layer}” is a table without geometry, and without columns named like lon and lat. "
        "{cause}",
        layer=layer,
        cause=explain_missing_column(names),
    )


def explain_missing_column(names: Sequence[str]) -> str:
    """Say why a table with these columns may lack one: a wrong separator, or a wrong header."""
    for name in names:
        if found := SEPARATOR_IN_NAME.search(name):
            return tr(
                "It was read with the wrong separator: the header “{header}” is separated by "
                "{separator}.",
                header=name,
                separator=tr("tabs") if found[0] == "\t" else f"“{found[0]}”",
            )
    return tr(
        "Its first line gives the columns {columns}. If that is not the header, delete the title "
        "or the empty lines above the header.",
        columns=quoted(names or [""]),
    )


def _split_words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


# Each of these returns what can remain of a name without one of the terms. The set is empty if
# the name has no such term.
def _remove_whole_name(name: str, terms: set[str]) -> set[tuple[str, ...]]:
    return _remove_word(name, terms) & {()}


def _remove_word(name: str, terms: set[str]) -> set[tuple[str, ...]]:
    words = _split_words(name)
    rest = tuple(word for word in words if word not in terms)
    return {rest} if len(rest) < len(words) else set()


def _remove_letters(name: str, terms: set[str]) -> set[tuple[str, ...]]:
    return {name.lower().rpartition(term)[::2] for term in terms if term in name.lower()}
