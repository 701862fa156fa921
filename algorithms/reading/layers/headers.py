"""Finds the header of a table, which may stand below a title."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Callable, Optional

from qgis.core import QgsFeature, QgsFeatureRequest, QgsField, QgsFields, QgsVectorLayer

from .coordinates import find_coordinate_pairs
from .text_files import FIRST_ROWS, SEPARATORS, TextFile
from .values import as_text

UNNAMED = re.compile(r"field_?\d+", re.IGNORECASE)  # GDAL and QGIS name a nameless column so.

TextRows = Sequence[Sequence[str]]
# A finder takes the first rows of a table, and returns the index of the header if there is one.
HeaderFinder = Callable[[TextRows], Optional[int]]


@dataclass(frozen=True)
class Header:
    """The header of a layer that is a table.

    Attributes:
        fields: The layer's fields, under the names that the header gives them.
        preamble: The ids of the features that are really the title or the header.
        first_features: The first features below the header.
    """

    fields: QgsFields
    preamble: frozenset[int]
    first_features: list[QgsFeature]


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
