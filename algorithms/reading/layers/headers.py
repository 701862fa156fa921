"""Finds the header of a table, which may stand below a title, and its columns of coordinates."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Callable, Optional

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsPointXY,
    QgsVectorLayer,
)

from ....i18n import tr
from ...parameters.ranges import is_blank
from ...wording import quoted
from ..refusal import build_refusal
from .text_files import FIRST_ROWS, SEPARATORS, TextFile
from .values import as_text, parse_number

UNNAMED = re.compile(r"field_?\d+", re.IGNORECASE)  # GDAL and QGIS name a nameless column so.

TextRows = Sequence[Sequence[str]]
# A finder takes the first rows of a table, and returns the index of the header if there is one.
HeaderFinder = Callable[[TextRows], Optional[int]]
LONGITUDE = {"lon", "lng", "long", "longitude", "boylam"}
LATITUDE = {"lat", "latitude", "enlem"}
SEPARATOR_IN_NAME = re.compile(r"[;\t|]|,(?! )")  # It shows that a header was not split.


@dataclass(frozen=True)
class Header:
    """The header of a layer that is a table."""

    fields: QgsFields  # the layer's fields, under the names that the header gives them
    preamble: frozenset[int]  # the ids of the features that are really the title or the header
    first_features: list[QgsFeature]  # below the header


def read_header(layer: QgsVectorLayer, find: HeaderFinder) -> Header:
    """Look for the header in the layer's field names, and then in its first features.

    GDAL takes the header for a feature if there is a title above it, if a name is a number, and
    in a sheet whose second row is all text.
    """
    features = list(layer.getFeatures(QgsFeatureRequest().setLimit(FIRST_ROWS)))
    rows = [layer.fields().names(), *(feature.attributes() for feature in features)]
    texts = [[as_text(value).strip() for value in row] for row in rows]
    above = find(texts) or 0
    fields, taken = QgsFields(), set[str]()
    for number, (field, name) in enumerate(zip(layer.fields(), texts[above]), 1):
        renamed = QgsField(field)
        renamed.setName(name if name and name not in taken else f"{name or 'field'}_{number}")
        taken.add(renamed.name())
        fields.append(renamed)
    return Header(fields, frozenset(each.id() for each in features[:above]), features[above:])


def find_header_in_file(file: TextFile, find: HeaderFinder) -> tuple[TextFile, int]:
    """Try each separator, and describe the file with the one that gives the earliest header.

    Also return the number of columns in that header, which is 0 if none was found.
    """
    lines, found = file.read_first_lines(), []
    for separator in dict.fromkeys(file.separator + SEPARATORS):
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows, starts = [], [file.header_line]
        for values in reader:
            rows.append([value.strip() for value in values])
            starts.append(file.header_line + reader.line_num)
        if (at := find(rows)) is not None:
            from_header = replace(file, separator=separator, header_line=starts[at])
            found.append((from_header, len(rows[at])))
    return min(found, key=lambda each: each[0].header_line, default=(file, 0))


def find_coordinate_header(rows: TextRows) -> int | None:
    return next((at for at, names in enumerate(rows) if find_coordinate_pairs(names)), None)


def has_coordinate_columns(layer: QgsVectorLayer) -> bool:
    return bool(find_coordinate_pairs(read_header(layer, find_coordinate_header).fields.names()))


def find_matrix_header(fields: Sequence[str], rows: TextRows) -> int | None:
    """Find the first row that names the `fields` of a long matrix, or else a wide one's header."""
    wanted = {name.strip().casefold() for name in fields}
    for at, names in enumerate(rows):
        if wanted <= {name.casefold() for name in names}:
            return at
    # The header of a wide matrix fills all the columns that are in use, except perhaps the first.
    filled = [
        [column for column, text in enumerate(row) if text and not UNNAMED.fullmatch(text)]
        for row in rows
    ]
    if not any(filled):
        return None
    first, last = (median_low(each[end] for each in filled if each) for end in (0, -1))
    needed = set(range(first + 1, last + 1))
    return next((at for at, each in enumerate(filled) if needed and needed <= set(each)), None)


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
        if isinstance(value := feature.attribute(column), (int, float)):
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
