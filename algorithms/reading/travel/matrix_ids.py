"""Matching the ids in a matrix to features, and making sure that they can mean only those."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from qgis.core import QgsFeature, QgsFields, QgsProcessingException, QgsProcessingFeedback

from ....core.arrays import Ints, Mask
from ....i18n import tr
from ...wording import amount, quoted
from ..layers.identities import UNKNOWN, matched
from ..layers.values import as_text
from .matrix_gaps import Pairs
from .matrix_tables import Ids

LEAST_CORRELATION = 0.5  # between costs and straight lines, to tell how ids are meant


def match_ids(
    matrix: str,
    ids: Ids,
    priced: Mask,
    known: list[str],
    narrowed: bool,
    feedback: QgsProcessingFeedback,
) -> Ints:
    """Which of the `known` each of the written ids names, or UNKNOWN.

    Only the ids of `priced` pairs must be known, and a filtered layer may leave some over.
    """
    rows = np.array(matched(ids.written, known), np.int64)
    needed = ids.occurring(priced)
    unknown = [ids.written[code] or "NULL" for code in np.flatnonzero(needed & (rows == UNKNOWN))]
    if not unknown:
        return rows
    place = (
        tr("The header of matrix “{layer}”", layer=matrix)
        if ids.field is None
        else tr("Field “{field}” of matrix “{layer}”", field=ids.field, layer=matrix)
    )
    if not narrowed or len(unknown) == np.count_nonzero(needed):
        raise QgsProcessingException(
            tr(
                "{place} has ids that match no single feature: {ids}. The features have {known}. "
                "Choose the id and name fields that the matrix was made with, or take those ids "
                "out of the matrix.",
                place=place,
                ids=quoted(unknown),
                known=quoted(known),
            )
        )
    feedback.pushInfo(
        tr(
            "{place} has ids that the filter or selection leaves out: {count}.",
            place=place,
            count=amount(len(unknown)),
        )
    )
    return rows


def find_rival_id_fields(
    fields: QgsFields,
    columns: Iterable[int],
    features: Iterable[QgsFeature],
    own_ids: list[str],
    written: list[str],
) -> dict[str, Ints]:
    """The `columns` that fit the `written` ids as well as the features' own, in another order.

    For each, the result has the row that the field gives to each feature's own id, or UNKNOWN.
    """
    rows = {text: row for row, text in enumerate(own_ids)}
    rows_by_value: dict[int, dict[str, int]] = {column: {} for column in columns}
    for feature in features:
        if (row := rows.get(str(feature.id()))) is None:
            continue
        for column, found in list(rows_by_value.items()):
            text = as_text(feature.attribute(column)).strip()
            if text and (not text.isdecimal() or found.setdefault(text, row) != row):
                del rows_by_value[column]  # it holds no distinct whole numbers
        if not rows_by_value:
            return {}
    used = [row for row in matched(written, own_ids) if row != UNKNOWN]
    rivals = {}
    for column, found in rows_by_value.items():
        if found == rows:
            continue
        by_field = np.array([*found.values(), UNKNOWN])  # so that UNKNOWN, as an index, stays so
        fitting = np.count_nonzero(by_field[matched(written, list(found))] != UNKNOWN)
        reordered = by_field[matched(own_ids, list(found))]
        if fitting >= len(used) and (reordered[used] != used).any():
            rivals[fields.at(column).name()] = reordered
    return rivals


def check_id_order(
    pairs: Pairs,
    rival: Pairs,
    matrix: str,
    layer: str | None,
    field: str,
    feedback: QgsProcessingFeedback,
) -> None:
    """Refuse a matrix whose ids may be those of a field, unless its costs show that they are not.

    “Travel matrix” writes the features' own ids if no field is chosen, and that must read back.
    """
    names = {"matrix": matrix, "layer": layer, "field": field}
    if _correlation(pairs) > max(_correlation(rival), LEAST_CORRELATION):
        feedback.pushWarning(
            tr(
                "The ids in matrix “{matrix}” are taken to be the feature numbers of “{layer}”. "
                "Its field “{field}” has the same numbers in another order, but fits the costs "
                "less well. If the matrix was made with that field, choose it.",
                **names,
            )
        )
        return
    raise QgsProcessingException(
        tr(
            "The ids in matrix “{matrix}” are ambiguous: they could be the feature numbers of "
            "“{layer}”, or its field “{field}”, which has the same numbers in another order. "
            "Choose the id or name field that the matrix was made with. If it was made with "
            "feature numbers, put $id into a field and choose that.",
            **names,
        )
    )


def _correlation(pairs: Pairs) -> float:
    """Between the costs and the straight lines; 0 if either does not vary."""
    lines = pairs.straight_lines()
    known = (pairs.demand_rows != UNKNOWN) & (pairs.site_rows != UNKNOWN) & ~np.isnan(lines)
    lines, costs = lines[known], pairs.costs[known]
    if not len(lines) or np.ptp(lines) == 0 or np.ptp(costs) == 0:
        return 0
    return float(np.corrcoef(lines, costs)[0, 1])
