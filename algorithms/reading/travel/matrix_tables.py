"""The two layouts of a matrix: long, with a row for each pair, and wide, with a cell for each."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException

from ....core.arrays import Floats, Ints, Mask
from ....core.progress import Progress
from ....i18n import tr
from ...inputs import MatrixInput
from ...wording import amount
from ..layers.headers import FIRST_ROWS, UNNAMED
from ..layers.identities import UNKNOWN, matched
from ..layers.sources import Source
from ..layers.values import as_text, is_number
from .matrix_costs import CostReader, DecimalCommaFound


class Ids(NamedTuple):
    """The ids that a matrix gives for one end of its pairs."""

    field: str | None  # that holds them; None if they are the header of a wide matrix
    written: list[str]  # the distinct ones
    codes: Ints  # which of them each pair has

    def occurring(self, pairs: Mask) -> Mask:
        """Which of the written ids belong to any of these pairs."""
        return np.bincount(self.codes[pairs], minlength=len(self.written)) > 0


class Entries(NamedTuple):
    """The pairs of a matrix as they are written."""

    demand: Ids
    sites: Ids
    costs: Floats  # NaN where there is no route


def read_entries(
    source: Source,
    wanted: MatrixInput,
    demand_ids: list[str],
    site_ids: list[str],
    progress: Progress,
) -> Entries:
    """Read a matrix of either layout. It is wide if its columns are named for sites or demand."""
    try:
        fields = (source.fields, source.layer_fields)
        names = (wanted.to_field, wanted.cost_field)
        if all(each.lookupField(name) < 0 for each in fields for name in names):
            if columns := _wide_columns(source, wanted, site_ids, demand_ids, progress):
                return Entries(*_read_wide(source, *columns, progress))
            if columns := _wide_columns(source, wanted, demand_ids, site_ids, progress):
                sites, demand, costs = _read_wide(source, *columns, progress)
                return Entries(demand, sites, costs)
        return _read_long(source, wanted, progress)
    except DecimalCommaFound:
        with_commas = replace(source, decimal_comma=True)
        return read_entries(with_commas, wanted, demand_ids, site_ids, progress)


def _read_long(source: Source, wanted: MatrixInput, progress: Progress) -> Entries:
    fields = (wanted.from_field, wanted.to_field, wanted.cost_field)
    start, end, cost = columns = [source.column(name) or 0 for name in fields]
    starts, ends = IdReader(source, start), IdReader(source, end)
    reader = CostReader(source)
    costs: list[Floats] = [np.empty(0)]
    for batch in source.batches(columns, progress, fleeting=True):
        starts.read(batch)
        ends.read(batch)
        costs.append(reader.read(batch, cost))
    reader.refuse_faults()
    return Entries(starts.ids(), ends.ids(), np.concatenate(costs))


def _wide_columns(
    source: Source, wanted: MatrixInput, across: list[str], down: list[str], progress: Progress
) -> tuple[int, list[int]] | None:
    """The column of ids and those of costs, or None unless the header has some ids of `across`."""
    names = source.fields.names()
    named = [at for at, row in enumerate(matched(names, across)) if row != UNKNOWN]
    if not named:
        return None
    # A GeoPackage or a database numbers the rows in a column of its own.
    skipped = {*named, *(at for at in source.keys if names[at].endswith("fid"))}
    with closing(source.batches(None, progress.at(0))) as batches:
        first_rows = next(batches, [])[:FIRST_ROWS]
    others = {
        at: [as_text(row.attribute(at)).strip() for row in first_rows]
        for at in range(len(names))
        if at not in skipped
    }

    def fit(column: int) -> tuple[int, int]:
        texts = others[column]
        return len(set(matched(texts, down)) - {UNKNOWN}), sum(map(bool, texts))

    if (id_column := source.fields.lookupField(wanted.from_field)) < 0:
        id_column = max(others, key=fit, default=0)
    # Columns of notes are left out. One of numbers under an unknown name may be a misspelt site.
    unknown = [
        at
        for at, texts in others.items()
        if not UNNAMED.fullmatch(names[at]) and any(map(is_number, texts))
    ]
    cost_columns = sorted({*named, *unknown} - {id_column})
    return (id_column, cost_columns) if cost_columns else None


def _read_wide(
    source: Source, id_column: int, cost_columns: list[int], progress: Progress
) -> tuple[Ids, Ids, Floats]:
    """The ids of each cell's row and of its column, and its cost."""
    width, height = len(cost_columns), 0
    _check_cell_count(source, source.count - len(source.preamble), width)
    row_ids, reader = IdReader(source, id_column), CostReader(source)
    costs: list[Floats] = [np.empty(0)]
    for batch in source.batches([id_column, *cost_columns], progress):
        _check_cell_count(source, height := height + len(batch), width)
        row_ids.read(batch)
        costs.append(np.column_stack([reader.read(batch, at) for at in cost_columns]).ravel())
    reader.refuse_faults()
    rows, header = row_ids.ids(), [source.fields.at(at).name() for at in cost_columns]
    return (
        rows._replace(codes=np.repeat(rows.codes, width)),
        Ids(None, header, np.tile(np.arange(width, dtype=np.int32), height)),
        np.concatenate(costs),
    )


def _check_cell_count(source: Source, height: int, width: int) -> None:
    if height * width > source.most:
        raise QgsProcessingException(
            tr(
                "Matrix “{layer}” has more than {most} pairs, which is the limit. Use a table with "
                "a row for each pair, and leave out the longest trips.",
                layer=source.name,
                most=amount(source.most),
            )
        )


class IdReader:
    """Reads a field of ids batch by batch, and keeps each distinct id only once."""

    def __init__(self, source: Source, column: int) -> None:
        self._field, self._column = source.fields.at(column).name(), column
        self._codes_by_value: dict[str | int, int] = {}
        self._codes = [np.empty(0, np.int32)]

    def read(self, features: list[QgsFeature]) -> None:
        """Add the ids of some rows."""
        column, codes = self._column, self._codes_by_value
        values = [feature.attribute(column) for feature in features]
        keys = [value if type(value) in (str, int) else as_text(value) for value in values]
        self._codes.append(np.array([codes.setdefault(key, len(codes)) for key in keys], np.int32))

    def ids(self) -> Ids:
        """All that were read."""
        written = [str(value).strip() for value in self._codes_by_value]
        return Ids(self._field, written, np.concatenate(self._codes))
