"""Reads amounts, which are numbers of 0 or more such as weights, capacities and costs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from qgis.core import QgsFeature
from qgis.PyQt.QtCore import QMetaType

from ....core.arrays import Floats
from ....i18n import tr
from ...messages.wording import listed
from .sources import Source
from .text_rows import read_raw_values
from .values import as_text, is_ambiguous, parse_amount

MOST_EXAMPLES = 5  # A message quotes this many values.


def parse_amounts(values: list[Any], *, decimal_comma: bool) -> Floats:
    """Convert values to numbers. A blank one gives NaN, and an invalid one a negative number."""
    return np.array([parse_amount(value, decimal_comma) for value in values], float)


class Value(NamedTuple):
    """An attribute value as it was written, and where it stands."""

    feature_id: int
    field: str
    text: str


class AmountReader:
    """Reads amounts batch by batch. Call `refuse_faults` after the last batch.

    The point in 1.350 may be a decimal mark, or may separate thousands as it does in much of the
    world. Only the other values can tell, so the reader notes how all of them are written.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._faults: list[Value] = []
        self._maybe_thousands: list[Value] = []  # These are the first few that look like 1.350.
        self._has_trailing_zero = False  # Some value that looks like 1.350 ends in 0.
        self._has_fraction = False  # Some point must be a decimal mark, as in 1.5 or 0.125.
        self._has_whole_number = False  # Some value other than 0 has no point.
        self._float_fields: set[str] = set()  # QGIS may have parsed these fields from text.

    def read(self, features: list[QgsFeature], column: int) -> Floats:
        """Return one field's amounts, with NaN for a blank and a negative number for a fault."""
        field = self._source.fields.at(column)
        # Indexing a feature is five times as fast as its method `attribute`.
        name, values = field.name(), [feature[column] for feature in features]
        numbers = parse_amounts(values, decimal_comma=self._source.decimal_comma)
        for at in np.flatnonzero(numbers < 0).tolist():
            self._note_fault(Value(features[at].id(), name, as_text(values[at])))
        if field.type() == QMetaType.Type.Double:
            self._float_fields.add(name)
        elif not field.isNumeric() and not self._has_fraction:
            texts = (at for at in np.flatnonzero(numbers > 0).tolist() if type(values[at]) is str)
            self._note_spellings((features[at].id(), name, values[at]) for at in texts)
        return numbers

    def refuse_faults(self) -> None:
        """Stop the run if any value was no amount, or could mean two different amounts."""
        comma, file = self._source.decimal_comma, self._source.text_file
        if unclear := [v for v in self._faults if is_ambiguous(v.text, decimal_comma=comma)]:
            raise self._source.build_refusal(
                "Field “{field}” of layer “{layer}” is ambiguous: {faults}, where the mark could "
                "be for thousands or for decimals. Write the numbers without a thousands "
                "separator, and with one decimal mark throughout the file.",
                **self._describe(unclear),
            )
        if self._faults:
            raise self._source.build_refusal(
                "Field “{field}” of layer “{layer}” must hold numbers of 0 or more, written like "
                "12 or 1.5, but {faults}. Correct those values or filter the features out.",
                **self._describe(self._faults),
            )
        if file is not None and file.separator and self._float_fields and not self._has_fraction:
            # A delimited text layer shows 3.000 as 3, so only its file tells how that was written.
            # The ids of such a layer's features are their line numbers.
            with closing(read_raw_values(file, self._float_fields)) as written:
                self._note_spellings(each for each in written if each[2].strip(" 0"))
        # Files have semicolons in countries where a point separates thousands.
        has_semicolons = file is not None and file.separator == ";"
        # A program that pads 1.35 to 1.350 would also pad 200 to 200.000.
        is_unevenly_padded = self._has_whole_number and self._has_trailing_zero
        may_be_thousands = self._maybe_thousands and not self._has_fraction
        if may_be_thousands and (has_semicolons or is_unevenly_padded):
            raise self._source.build_refusal(
                "Field “{field}” of layer “{layer}” is ambiguous: {faults}, where the point could "
                "be for thousands or for decimals. Write thousands without a separator, or give "
                "the decimals a fourth digit, as in 1.3500.",
                **self._describe(self._maybe_thousands),
            )

    def _note_fault(self, value: Value) -> None:
        """Keep a value that is no amount. The reader of a travel matrix overrides this."""
        self._faults.append(value)

    def _note_spellings(self, values: Iterable[tuple[int, str, str]]) -> None:
        """Note how numbers above 0 use the point. Each comes after its feature id and field."""
        for feature_id, field, text in values:
            if "." not in text:
                self._has_whole_number = True
            elif not is_ambiguous(text, decimal_comma=True):
                self._has_fraction = True
                return
            else:
                self._has_trailing_zero |= text.rstrip().endswith("0")
                if len(self._maybe_thousands) < MOST_EXAMPLES:
                    self._maybe_thousands.append(Value(feature_id, field, text))

    def _describe(self, values: list[Value]) -> dict[str, str]:
        """Fill a message's placeholders with examples from the field of the first value."""
        field = values[0].field
        values = [value for value in values if value.field == field]
        examples = [
            tr("feature {id} has “{value}”", id=value.feature_id, value=value.text)
            for value in values[:MOST_EXAMPLES]
        ]
        return {"field": field, "faults": listed(examples, len(values))}
