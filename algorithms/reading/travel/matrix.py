"""Reading the user's travel matrix."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from qgis.core import QgsProcessingException, QgsProcessingFeedback

from ....core.arrays import Floats, Ints, run_starts
from ....core.progress import Progress
from ....core.travel.matrix import Matrix
from ....i18n import tr
from ...questions import MatrixInput
from ...wording import amount, listed, quoted
from ..demand import DemandLayer
from ..layers.identities import UNKNOWN, identity, matched, require_distinct
from ..layers.sources import Source
from ..layers.values import amounts, faults, refuse_faults
from ..sites import SiteLayer


class Column(NamedTuple):
    """One of the matrix's two columns of ids."""

    name: str
    written: list[str]  # its distinct values
    codes: Ints  # which of them each row has


def read_matrix(
    source: Source,
    wanted: MatrixInput,
    demand: DemandLayer,
    sites: Sequence[SiteLayer],
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> Matrix:
    """The costs from each located demand feature to each of the sites, in their order."""
    require_distinct(demand.identities, demand.source.name)
    names, columns = _site_ids(sites)
    starts, ends, costs = _read(source, wanted, progress)
    rows = _rows(source, starts, demand.identities, demand.source.narrowed, feedback)
    targets = _rows(source, ends, names, any(each.narrowed for each in sites), feedback)
    usable = (rows != UNKNOWN) & (targets != UNKNOWN)
    keys, costs = rows[usable] * len(names) + targets[usable], costs[usable]
    order = np.argsort(keys, kind="stable")
    keys, costs = keys[order], costs[order]
    if len(torn := np.unique(keys[1:][(keys[1:] == keys[:-1]) & (costs[1:] != costs[:-1])])):
        pairs = (divmod(int(key), len(names)) for key in torn[:5])
        examples = [f"“{demand.identities[row]}” → “{names[site]}”" for row, site in pairs]
        raise QgsProcessingException(
            tr(
                "Matrix “{layer}” gives more than one cost for some pairs: {pairs}. Keep one row "
                "for each, for instance with “Statistics by categories”.",
                layer=source.name,
                pairs=listed(examples, len(torn)),
            )
        )
    first = run_starts(keys)[: len(keys)]
    shape = (len(demand.identities), len(names))
    rows, targets = np.divmod(keys[first], len(names))
    listed_pairs = Matrix.of(rows, targets, costs[first], shape).pairs
    return Matrix(listed_pairs[np.flatnonzero(demand.located)][:, columns])


def _site_ids(layers: Sequence[SiteLayer]) -> tuple[list[str], list[int]]:
    """The distinct ids, and which each site has. A site may also be listed as a facility."""
    places: dict[str, list[float]] = {}
    for layer in layers:
        require_distinct(layer.identities, layer.layer_name)
        pairs = zip(layer.identities, layer.xy.tolist())
        if clashes := [name for name, xy in pairs if places.setdefault(name, xy) != xy]:
            raise QgsProcessingException(
                tr(
                    "Some candidate sites have the name of a facility elsewhere, so a matrix "
                    "cannot tell them apart: {names}. Choose name fields that differ.",
                    names=quoted(clashes),
                )
            )
    rows = {name: row for row, name in enumerate(places)}
    return list(places), [rows[name] for layer in layers for name in layer.identities]


def _read(source: Source, wanted: MatrixInput, progress: Progress) -> tuple[Column, Column, Floats]:
    fields = (wanted.from_field, wanted.to_field, wanted.cost_field)
    start, end, cost = columns = [source.column(name) or 0 for name in fields]
    seen: tuple[dict[str, int], ...] = ({}, {})
    costs: list[Floats] = [np.empty(0)]
    codes, bad = [np.empty((0, 2), np.int32)], []
    for batch in source.batches(columns, progress):
        values = amounts(batch, cost, source)
        bad += faults(batch, cost, values)
        priced = list(compress(batch, ~np.isnan(values)))  # a NULL cost is no way, as is no row
        texts = ([identity(feature, column) for feature in priced] for column in (start, end))
        found = [
            [ids.setdefault(text, len(ids)) for text in each] for ids, each in zip(seen, texts)
        ]
        codes.append(np.array(found, np.int32).T)
        costs.append(values[~np.isnan(values)])
    refuse_faults(source, cost, bad)
    starts, ends = map(Column, fields, map(list, seen), np.concatenate(codes).T)
    return starts, ends, np.concatenate(costs)


def _rows(
    source: Source,
    column: Column,
    known: list[str],
    narrowed: bool,
    feedback: QgsProcessingFeedback,
) -> Ints:
    """Which of the `known` each row names. A filtered layer is expected to leave some over."""
    rows = matched(column.written, known)
    if unknown := [text or "NULL" for text, row in zip(column.written, rows) if row == UNKNOWN]:
        terms = {"field": column.name, "layer": source.name, "ids": quoted(unknown)}
        if not narrowed or len(unknown) == len(rows):
            raise QgsProcessingException(
                tr(
                    "Field “{field}” of matrix “{layer}” has ids that match no single feature: "
                    "{ids}. The features have {known}. Choose the id and name fields that the "
                    "matrix was made with, or filter those rows out.",
                    known=quoted(known),
                    **terms,
                )
            )
        feedback.pushInfo(
            tr(
                "Ids in field “{field}” of matrix “{layer}” that the filter or selection leaves "
                "out: {count}.",
                count=amount(len(unknown)),
                **terms,
            )
        )
    return np.array(rows, np.int64)[column.codes]
