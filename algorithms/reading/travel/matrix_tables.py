"""Reads the two layouts of a matrix, and the many ways in which routers write “no route”.

A long matrix has a row for each pair of a demand feature and a site. A wide matrix has a row for
each demand feature and a column for each site, or the other way round.
"""

from __future__ import annotations

import re
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from qgis.core import QgsFeature, QgsProcessingFeedback

from ....core.arrays import Floats, Ints
from ....core.progress import SILENT, Progress
from ....i18n import tr
from ...messages.wording import amount
from ...parameters.inputs import MatrixInput
from ..layers.amounts import AmountReader, Value
from ..layers.headers import UNNAMED
from ..layers.ids import UNKNOWN, match_ids
from ..layers.sources import Source
from ..layers.text_files import FIRST_ROWS
from ..layers.values import as_text, is_ambiguous, is_amount, parse_number

# R, pandas, JSON, databases, spreadsheets and people write these for no route, in any letter case.
NO_ROUTE_WORDS = {
    *("na", "n/a", "#n/a", "<na>", "nan", "null", "<null>", "none", "\\n"),
    *("inf", "+inf", "infinity", "+infinity", "∞", "-", "–", "—"),
}
# A marker is a number that stands for no route.
NEGATIVE_MARKER = re.compile(r"[-−](1|99+)([.,]0+)?")  # It matches -1, -99 and -9999.0.
NINES = re.compile(r"9{4,}")
LARGEST_INTEGERS = (2**31 - 1, 2**32 - 1)
NEVER_A_COST = 1e15  # The largest 64-bit integer and the largest floats lie above this.


class WrittenIds(NamedTuple):
    """The ids that a matrix gives for one end of its pairs."""

    matrix: str  # This is the name of the layer.
    field: str | None  # It is None if the ids are in the header of a wide matrix.
    written: list[str]  # Each distinct id comes once.
    codes: Ints  # Each pair has the index of its id in `written`.


def read_entries(
    source: Source,
    wanted: MatrixInput,
    demand_ids: list[str],
    site_ids: list[str],
    progress: Progress,
) -> tuple[WrittenIds, WrittenIds, Floats]:
    """Read the demand's id, the site's id and the cost of each pair. No route gives NaN."""
    names = (wanted.from_field, wanted.to_field, wanted.cost_field)
    all_fields = (source.fields, source.layer_fields)
    if all(fields.lookupField(name) < 0 for fields in all_fields for name in names[1:]):
        if columns := _find_wide_columns(source, wanted, site_ids, demand_ids):
            return _read_wide(source, *columns, progress)
        if columns := _find_wide_columns(source, wanted, demand_ids, site_ids):
            to_ids, from_ids, costs = _read_wide(source, *columns, progress)
            return from_ids, to_ids, costs
    start, end, cost = (source.column(name) or 0 for name in names)
    (from_ids, to_ids), costs = _read_columns(source, [start, end], [cost], progress)
    return from_ids, to_ids, costs


def _find_wide_columns(
    source: Source, wanted: MatrixInput, header_ids: list[str], row_ids: list[str]
) -> tuple[int, list[int]] | None:
    """Find the column of ids and those of costs. Return None if no column is in `header_ids`."""
    names = source.fields.names()
    named = [at for at, match in enumerate(match_ids(names, header_ids)) if match != UNKNOWN]
    if not named:
        return None
    # A GeoPackage or a database numbers the rows in a column of its own.
    skipped = {*named, *(at for at in source.keys if names[at].endswith("fid"))}
    with closing(source.batches(None, SILENT)) as batches:
        features = next(batches, [])[:FIRST_ROWS]
    others = {
        at: [as_text(feature[at]).strip() for feature in features]
        for at in range(len(names))
        if at not in skipped
    }

    def rate_as_ids(column: int) -> tuple[int, int]:
        texts = others[column]
        return len(set(match_ids(texts, row_ids)) - {UNKNOWN}), sum(map(bool, texts))

    if (id_column := source.fields.lookupField(wanted.from_field)) < 0:
        id_column = max(others, key=rate_as_ids, default=0)
    # Columns of notes are left out. One of numbers under an unknown name may be a misspelt site.
    numeric = (at for at, texts in others.items() if any(map(is_amount, texts)))
    misspelt = (at for at in numeric if not UNNAMED.fullmatch(names[at]))
    cost_columns = sorted({*named, *misspelt} - {id_column})
    return (id_column, cost_columns) if cost_columns else None


def _read_wide(
    source: Source, id_column: int, cost_columns: list[int], progress: Progress
) -> tuple[WrittenIds, WrittenIds, Floats]:
    """Return, for each cost of a wide matrix, the id of its row, that of its column, and itself."""
    (rows,), costs = _read_columns(source, [id_column], cost_columns, progress)
    header = [source.fields.at(at).name() for at in cost_columns]
    codes = np.arange(len(costs), dtype=np.int32) % len(header)
    columns = WrittenIds(source.name, None, header, codes)
    return rows._replace(codes=np.repeat(rows.codes, len(header))), columns, costs


def _read_columns(
    source: Source, id_columns: list[int], cost_columns: list[int], progress: Progress
) -> tuple[list[WrittenIds], Floats]:
    """Read each column of ids, and all the costs row by row."""
    distinct: list[dict[str | int, int]] = [{} for _ in id_columns]
    codes = [[np.empty(0, np.int32)] for _ in id_columns]
    reader, costs, height = CostReader(source), [np.empty(0)], 0
    try:
        for batch in source.batches([*id_columns, *cost_columns], progress, reuse_features=True):
            height += len(batch)
            if max(height, source.count - len(source.preamble)) * len(cost_columns) > source.most:
                raise source.build_refusal(
                    "Matrix “{layer}” has more than {most} pairs, which is the limit. Use a table "
                    "with a row for each pair, and leave out the longest trips.",
                    most=amount(source.most),
                )
            for column, seen, parts in zip(id_columns, distinct, codes):
                parts.append(_encode_ids(batch, column, seen))
            block = np.column_stack([reader.read(batch, at) for at in cost_columns]).ravel()
            costs.append(np.where(block < 0, np.nan, block))
    except DecimalCommaFound:
        with_commas = replace(source, decimal_comma=True)
        return _read_columns(with_commas, id_columns, cost_columns, progress)
    reader.refuse_faults()
    ids = []
    for at, seen, parts in zip(id_columns, distinct, codes):
        written = [str(each).strip() for each in seen]
        ids.append(WrittenIds(source.name, source.fields.at(at).name(), written, np.hstack(parts)))
    return ids, np.concatenate(costs)


def _encode_ids(features: list[QgsFeature], column: int, seen: dict[str | int, int]) -> Ints:
    """Replace each id by its number in `seen`, to which new ids are added. This saves memory."""
    values = [feature[column] for feature in features]
    keys = [value if type(value) in (str, int) else as_text(value) for value in values]
    return np.array([seen.setdefault(key, len(seen)) for key in keys], np.int32)


class DecimalCommaFound(Exception):
    """A cost such as 12,5 shows that all costs must be read again, with decimal commas."""


class CostReader(AmountReader):
    """Reads costs batch by batch. A cost that is NaN or negative means that there is no route."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._negative_markers: dict[str, Value] = {}  # It keeps the first use of each marker.

    def refuse_faults(self) -> None:
        """Stop the run if a cost was invalid. Negative costs are markers only if all are equal."""
        if self._faults or len(self._negative_markers) > 1:
            self._faults += self._negative_markers.values()
        super().refuse_faults()

    def _note_fault(self, value: Value) -> None:
        text = value.text.strip().lower()
        if marker := NEGATIVE_MARKER.fullmatch(text):
            self._negative_markers.setdefault(marker[1], value)
        elif text not in NO_ROUTE_WORDS:
            if not self._source.decimal_comma and _needs_decimal_comma(text):
                raise DecimalCommaFound
            super()._note_fault(value)


def clear_huge_markers(costs: Floats, matrix: str, feedback: QgsProcessingFeedback) -> None:
    """Set to NaN the huge numbers that stand for no route, and warn of them."""
    huge = (costs >= NEVER_A_COST) | np.isin(costs, LARGEST_INTEGERS)
    while _is_marker(largest := costs.max(where=~huge & (costs > 0), initial=0), costs):
        huge |= costs == largest
    if huge.any():
        feedback.pushWarning(
            tr(
                "In matrix “{layer}”, a cost of {cost} or more is taken to mean that there is no "
                "route. Pairs with such a cost: {count}.",
                layer=matrix,
                cost=amount(costs[huge].min()),
                count=amount(np.count_nonzero(huge)),
            )
        )
        costs[huge] = np.nan


def _is_marker(largest: float, costs: Floats) -> bool:
    """Whether the largest cost looks made up, and stands far above all the others."""
    second = costs.max(where=costs < largest, initial=0)
    if second == 0:
        return False
    if largest.is_integer() and NINES.fullmatch(f"{largest:.0f}"):
        return bool(largest > 2 * second)
    # This finds a round million, and the largest integer after seconds were turned into minutes.
    looks_made_up = largest.is_integer() or np.count_nonzero(costs == largest) > 1
    return bool(looks_made_up and largest >= 1e6 and largest > 1000 * second)


def _needs_decimal_comma(text: str) -> bool:
    """Whether a text can be a number only where the comma is the decimal mark."""
    return (
        parse_number(text, decimal_comma=False) is None
        and parse_number(text, decimal_comma=True) is not None
        and not is_ambiguous(text, decimal_comma=False)
    )
