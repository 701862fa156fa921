"""Matches the ids in a matrix to features, and makes sure that they can mean no others.

If the user chose no id field, the ids are QGIS's feature numbers, as “Travel matrix” writes them.
But a *rival* field may hold the same numbers in another order, and the matrix may have been made
with that. Then the run goes on only if the costs clearly fit the feature numbers better.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsProcessingFeedback

from ....core.arrays import Floats, Ints, Mask
from ....i18n import tr
from ...wording import amount, quoted
from ..context import Reading
from ..layers.identities import UNKNOWN, match_ids
from ..layers.values import as_text
from ..refusal import build_refusal
from ..sites import SiteLayer
from .matrix_gaps import LocatedPairs
from .matrix_tables import WrittenIds

# Costs must follow the straight lines at least this well to show which ids are meant. Without it,
# costs that fit neither reading would decide by chance.
LEAST_CORRELATION = 0.5


def resolve_ids(
    ids: WrittenIds,
    has_cost: Mask,
    known: list[str],
    narrowed: bool,
    feedback: QgsProcessingFeedback,
) -> Ints:
    """Find, for each pair, the index of its id among the `known` ones, or UNKNOWN.

    The id of a pair that has a cost must be known, unless a filter has `narrowed` the layer.
    """
    matches = np.array(match_ids(ids.written, known), np.int64)
    needed = np.bincount(ids.codes[has_cost], minlength=len(matches)) > 0
    if unknown := [ids.written[at] or "NULL" for at in np.flatnonzero(needed & (matches < 0))]:
        where = (
            tr("The header of matrix “{layer}”", layer=ids.matrix)
            if ids.field is None
            else tr("Field “{field}” of matrix “{layer}”", field=ids.field, layer=ids.matrix)
        )
        if not narrowed or len(unknown) == np.count_nonzero(needed):
            raise build_refusal(
                "{place} has ids that match no single feature: {ids}. The features have {known}. "
                "Choose the id and name fields that the matrix was made with, or take those ids "
                "out of the matrix.",
                place=where,
                ids=quoted(unknown),
                known=quoted(known),
            )
        feedback.pushInfo(
            tr(
                "{place} has ids that the filter or selection leaves out: {count}.",
                place=where,
                count=amount(len(unknown)),
            )
        )
    return matches[ids.codes]


def check_demand_numbers(pairs: LocatedPairs, ids: WrittenIds, reading: Reading) -> None:
    """If the demand is known by its feature numbers, refuse or warn of each rival field."""
    demand, source = reading.demand, reading.demand.source
    if demand.wanted.id_field:
        return
    # The primary key of a file is the feature number itself.
    columns = [at for at in range(source.fields.count()) if at not in source.stored_keys]
    with closing(source.batches(columns, reading.progress, reuse_features=True)) as batches:
        rivals = _find_rivals(chain.from_iterable(batches), columns, demand.identities, ids)
    for column, order in rivals.items():
        rival = replace(pairs, demand_points=_reorder(pairs.demand_points, order))
        field = source.fields.at(column).name()
        _judge_rival(pairs, rival, reading, matrix=ids.matrix, layer=source.name, field=field)


def check_site_numbers(
    pairs: LocatedPairs, ids: WrittenIds, layer: SiteLayer, sites: Ints, reading: Reading
) -> None:
    """If a layer's `sites` are known by their feature numbers, refuse or warn of each rival."""
    if any(layer.names):
        return
    rivals = _find_rivals(layer.features, range(layer.fields.count()), layer.identities, ids)
    for column, order in rivals.items():
        points = pairs.site_points.copy()
        points[sites] = _reorder(points[sites], order)
        rival, field = replace(pairs, site_points=points), layer.fields.at(column).name()
        _judge_rival(pairs, rival, reading, matrix=ids.matrix, layer=layer.layer_name, field=field)


def _find_rivals(
    features: Iterable[QgsFeature], columns: Iterable[int], numbers: list[str], ids: WrittenIds
) -> dict[int, Ints]:
    """Find the columns that fit the written ids as well as the feature `numbers`, in another order.

    For each, give the index of the feature that has each of the numbers in that column, or UNKNOWN.
    """
    by_number = {text: at for at, text in enumerate(numbers)}
    by_value: dict[int, dict[str, int]] = {column: {} for column in columns}
    for feature in features:
        if (at := by_number.get(str(feature.id()))) is None:
            continue
        for column, found in list(by_value.items()):
            text = as_text(feature.attribute(column)).strip()
            if text and (not text.isdecimal() or found.setdefault(text, at) != at):
                del by_value[column]  # Its values are not distinct whole numbers.
        if not by_value:
            return {}
    used = [at for at in match_ids(ids.written, numbers) if at != UNKNOWN]
    rivals = {}
    for column, found in by_value.items():
        if found == by_number:
            continue
        fitting = sum(at != UNKNOWN for at in match_ids(ids.written, list(found)))
        # As an index, UNKNOWN takes the last item, which is UNKNOWN again.
        order = np.array([*found.values(), UNKNOWN])[match_ids(numbers, list(found))]
        if fitting >= len(used) and (order[used] != used).any():
            rivals[column] = order
    return rivals


def _reorder(points: Floats, order: Ints) -> Floats:
    return np.where((order == UNKNOWN)[:, None], np.nan, points[order])


def _judge_rival(pairs: LocatedPairs, rival: LocatedPairs, reading: Reading, **names: Any) -> None:
    """Warn if the costs fit the positions in `pairs` better than those in `rival`, or refuse."""
    if not _correlate(pairs) > max(_correlate(rival), LEAST_CORRELATION):
        raise build_refusal(
            "The ids in matrix “{matrix}” are ambiguous: they could be the feature numbers of "
            "“{layer}”, or its field “{field}”, which has the same numbers in another order. "
            "Choose the id or name field that the matrix was made with. If it was made with "
            "feature numbers, put $id into a field and choose that.",
            **names,
        )
    reading.feedback.pushWarning(
        tr(
            "The ids in matrix “{matrix}” are taken to be the feature numbers of “{layer}”. "
            "Its field “{field}” has the same numbers in another order, but fits the costs "
            "less well. If the matrix was made with that field, choose it.",
            **names,
        )
    )


def _correlate(pairs: LocatedPairs) -> float:
    """Return the correlation of the costs with the straight lines, or 0 if either is constant."""
    lines = pairs.measure_straight_lines()
    lines, costs = lines[~np.isnan(lines)], pairs.costs[~np.isnan(lines)]
    if not len(lines) or np.ptp(lines) == 0 or np.ptp(costs) == 0:
        return 0
    return float(np.corrcoef(lines, costs)[0, 1])
