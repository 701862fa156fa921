"""Finding the header of a table, which need not be its first row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Callable, Optional

from qgis.core import QgsFeature, QgsFeatureRequest, QgsField, QgsFields, QgsVectorLayer

from .columns import coordinate_pairs
from .values import as_text

FIRST_ROWS = 200  # enough to pass any title, and to see how the numbers are written
# What GDAL and QGIS call a column that has no name.
UNNAMED = re.compile(r"field_?\d+", re.IGNORECASE)

Rows = Sequence[Sequence[str]]
# Takes the first rows of a table, and returns the index of its header if there is one.
HeaderFinder = Callable[[Rows], Optional[int]]


@dataclass(frozen=True)
class Header:
    """A layer's fields under the names that its header gives them."""

    fields: QgsFields
    preamble: frozenset[int]  # the ids of a header that was taken for data, and of rows above it
    first_rows: list[QgsFeature]  # of the data


def read_header(layer: QgsVectorLayer, find: HeaderFinder) -> Header:
    """Look for the header in the layer's field names and then in its first rows.

    GDAL takes the header for data under a title, when a name is a number, and in a sheet whose
    second row is all text.
    """
    rows = list(layer.getFeatures(QgsFeatureRequest().setLimit(FIRST_ROWS)))
    cells = [layer.fields().names(), *(row.attributes() for row in rows)]
    texts = [[as_text(cell).strip() for cell in row] for row in cells]
    above = find(texts) or 0
    fields, taken = QgsFields(), set[str]()
    for number, (field, name) in enumerate(zip(layer.fields(), texts[above]), 1):
        renamed = QgsField(field)
        renamed.setName(name if name and name not in taken else f"{name or 'field'}_{number}")
        taken.add(renamed.name())
        fields.append(renamed)
    return Header(fields, frozenset(row.id() for row in rows[:above]), rows[above:])


def find_coordinate_header(rows: Rows) -> int | None:
    """The first row that names a longitude and a latitude."""
    return next((index for index, names in enumerate(rows) if coordinate_pairs(names)), None)


def find_matrix_header(names_wanted: Sequence[str], rows: Rows) -> int | None:
    """The first row that names the three fields of a matrix, or else that of a wide matrix."""
    fields = {name.strip().casefold() for name in names_wanted}
    for index, names in enumerate(rows):
        if fields <= {name.casefold() for name in names}:
            return index
    return _find_full_row(rows)


def _find_full_row(rows: Rows) -> int | None:
    """The first row that fills the table's usual columns, except perhaps for the corner."""
    filled = [
        [column for column, cell in enumerate(row) if cell and not UNNAMED.fullmatch(cell)]
        for row in rows
    ]
    if not any(filled):
        return None
    first, last = (median_low(each[end] for each in filled if each) for end in (0, -1))
    needed = set(range(first + 1, last + 1))
    return next(
        (index for index, each in enumerate(filled) if needed and needed <= set(each)), None
    )
