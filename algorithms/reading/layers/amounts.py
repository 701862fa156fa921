"""Reading weights, capacities and costs, and refusing those that are invalid or ambiguous."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException
from qgis.PyQt.QtCore import QMetaType

from ....core.arrays import Floats
from ....i18n import tr
from ...wording import listed
from .numbers import is_ambiguous
from .sources import Source
from .text_rows import read_cells
from .values import amounts, as_text

SHOWN = 5  # examples in a message


class Cell(NamedTuple):
    """A value for a message."""

    feature_id: int
    column: int
    text: str


class AmountReader:
    """Reads numbers of 0 or more, batch by batch. `refuse_faults` then judges them together.

    A value such as 1.350 cannot be judged alone: its point may be a decimal mark, or separate
    thousands as it does in much of the world.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self.faults: list[Cell] = []
        self._maybe_thousands: list[Cell] = []  # the first few that are written like 1.350
        self._has_fraction = False  # such as 1.5 or 0.125, whose point must be a decimal mark
        self._has_whole_number = False  # without a point, other than 0
        self._has_trailing_zero = False  # among those like 1.350
        self._converted: dict[str, int] = {}  # fields that QGIS may have made numbers from text

    def read(self, features: list[QgsFeature], column: int) -> Floats:
        """NaN where the field is blank, and negative where it is no valid amount."""
        cells = [feature.attribute(column) for feature in features]
        values = amounts(cells, decimal_comma=self._source.decimal_comma)
        self.faults += [
            Cell(features[row].id(), column, as_text(cells[row]))
            for row in np.flatnonzero(values < 0).tolist()
        ]
        if self._has_fraction:
            return values
        if not (field := self._source.fields.at(column)).isNumeric():
            rows = (row for row in np.flatnonzero(values > 0).tolist() if type(cells[row]) is str)
            self._note_points((features[row].id(), column, cells[row]) for row in rows)
        elif field.type() == QMetaType.Type.Double:
            self._converted[field.name()] = column
        return values

    def refuse_faults(self) -> None:
        """Stop if any value that was read is no valid amount, or has two readings."""
        comma = self._source.decimal_comma
        if unclear := [
            cell for cell in self.faults if is_ambiguous(cell.text, decimal_comma=comma)
        ]:
            raise QgsProcessingException(
                tr(
                    "Field “{field}” of layer “{layer}” is ambiguous: {faults}, where the mark "
                    "could be for thousands or for decimals. Write the numbers without a "
                    "thousands separator, and with one decimal mark throughout the file.",
                    **self._describe(unclear),
                )
            )
        if self.faults:
            raise QgsProcessingException(
                tr(
                    "Field “{field}” of layer “{layer}” must hold numbers of 0 or more, written "
                    "like 12 or 1.5, but {faults}. Correct those values or filter the features "
                    "out.",
                    **self._describe(self.faults),
                )
            )
        self._note_points_in_file()
        if self._points_may_be_thousands():
            raise QgsProcessingException(
                tr(
                    "Field “{field}” of layer “{layer}” is ambiguous: {faults}, where the point "
                    "could be for thousands or for decimals. Write thousands without a separator, "
                    "or give the decimals a fourth digit, as in 1.3500.",
                    **self._describe(self._maybe_thousands),
                )
            )

    def _note_points(self, cells: Iterable[tuple[int, int, str]]) -> None:
        """See how some numbers above 0 are written. Each comes with its feature and column."""
        for feature_id, column, text in cells:
            if "." not in text:
                self._has_whole_number = True
            elif not is_ambiguous(text, decimal_comma=True):
                self._has_fraction = True
                return
            else:
                self._has_trailing_zero |= text.rstrip().endswith("0")
                if len(self._maybe_thousands) < SHOWN:
                    self._maybe_thousands.append(Cell(feature_id, column, text))

    def _note_points_in_file(self) -> None:
        """A delimited text layer shows 3.000 as 3, so only its file tells how that was written."""
        file, columns = self._source.text_file, self._converted
        if file is None or not file.separator or not columns or self._has_fraction:
            return
        with closing(read_cells(file, list(columns))) as cells:
            # Such a layer numbers its features by their lines.
            self._note_points(
                (line, columns[name], text) for line, name, text in cells if text.strip(" 0")
            )

    def _points_may_be_thousands(self) -> bool:
        if self._has_fraction or not self._maybe_thousands:
            return False
        # Files have semicolons where the comma is the decimal mark, and the point is for thousands.
        file = self._source.text_file
        has_semicolons = file is not None and file.separator == ";"
        # A program that pads 1.35 to 1.350 would also pad 200 to 200.000.
        return has_semicolons or (self._has_whole_number and self._has_trailing_zero)

    def _describe(self, cells: list[Cell]) -> dict[str, str]:
        """The placeholders of a message, for the first field that has such cells."""
        column = cells[0].column
        cells = [cell for cell in cells if cell.column == column]
        examples = [
            tr("feature {id} has “{value}”", id=cell.feature_id, value=cell.text)
            for cell in cells[:SHOWN]
        ]
        return {
            "field": self._source.fields.at(column).name(),
            "layer": self._source.name,
            "faults": listed(examples, len(cells)),
        }
