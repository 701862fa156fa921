"""Checks a matrix's ids and gaps against the features and their positions.

If the user chose no id field, the ids are QGIS's feature numbers, as “Travel matrix” writes them.
But a *lookalike* field may hold the same numbers in another order, and the matrix may have been
made with that. Then the run goes on only if the costs clearly fit the feature numbers better.

Two kinds of gap cannot mean “no route”. A demand feature's *own site* has its id and its position,
and QGIS's “Distance matrix” leaves out that trip. A facility is *forgotten* if the matrix never
names it, though it should.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsProcessingFeedback

from ....core.arrays import Floats, Ints, Mask
from ....core.geometry.nearest import find_nearest
from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.wording import amount, quoted
from ..context import Reading
from ..layers.ids import UNKNOWN, match_ids
from ..layers.values import as_text
from ..sites import SiteLayer
from .matrix_tables import WrittenIds

# Costs must follow the straight lines at least this well to show which ids are meant. Without it,
# costs that fit neither reading would decide by chance.
LEAST_CORRELATION = 0.5
# Positions that agree in seven digits count as one. That is about half a metre in degrees or UTM.
SAME_POSITION = 1e-7
# A facility counts as forgotten only if the matrix lists a site that is this many times as far.
FARTHER_IN_FULL_MATRIX = 1.05  # Without this margin, an equally near site would count as farther.
FARTHER_IN_PARTIAL_MATRIX = 2  # A list of the shortest trips may omit a facility across a river.


@dataclass(frozen=True)
class LocatedPairs:
    """The pairs of a matrix that have a cost, and the positions of their ends."""

    demand_points: Floats  # A feature without a location has NaN.
    site_points: Floats
    starts: Ints  # Each pair has the index of its demand feature here.
    ends: Ints  # Each pair has the index of its site here.
    costs: Floats

    def measure_straight_lines(self) -> Floats:
        axes = zip(self.demand_points.T, self.site_points.T)
        return np.sqrt(sum((a[self.starts] - b[self.ends]) ** 2 for a, b in axes))

    def is_partial(self) -> bool:
        """Whether some demand feature in the matrix lacks a cost to some site in it."""
        height, width = (np.count_nonzero(np.bincount(each)) for each in (self.starts, self.ends))
        return len(self.costs) < int(height) * int(width)


def find_own_sites(pairs: LocatedPairs, demand_ids: list[str], site_ids: list[str]) -> Ints:
    """Find, for each demand feature, the site with its id and its position, or UNKNOWN."""
    sites = {name: at for at, name in enumerate(site_ids)}
    own = np.array([sites.get(name, UNKNOWN) for name in demand_ids], np.intp)
    features = np.flatnonzero(own != UNKNOWN)
    points = pairs.site_points[own[features]]
    apart = np.linalg.norm(pairs.demand_points[features] - points, axis=1)
    own[features[~(apart <= SAME_POSITION * np.linalg.norm(points, axis=1))]] = UNKNOWN
    return own


def add_trips_to_own_sites(pairs: LocatedPairs, own_sites: Ints) -> LocatedPairs:
    """Add a trip of 0 from each demand feature to its own site, unless that trip has a cost."""
    is_missing = own_sites != UNKNOWN
    is_missing[pairs.starts[own_sites[pairs.starts] == pairs.ends]] = False
    if not len(features := np.flatnonzero(is_missing)):
        return pairs
    starts, ends = np.append(pairs.starts, features), np.append(pairs.ends, own_sites[features])
    return replace(pairs, starts=starts, ends=ends, costs=np.pad(pairs.costs, (0, len(features))))


def find_forgotten(pairs: LocatedPairs, facilities: Ints, is_named: Mask, own_sites: Ints) -> Ints:
    """Find the `facilities` that the matrix does not name, though it must be meant to have them.

    Such a facility is the nearest to some demand feature that has a cost to a farther site. A
    cutoff would have removed that farther site first.
    """
    if is_named[facilities].all():
        return facilities[:0]
    farthest = np.zeros(len(pairs.demand_points))
    np.fmax.at(farthest, pairs.starts, pairs.measure_straight_lines())
    features = np.flatnonzero(farthest)
    labels, distances = find_nearest(pairs.demand_points[features], pairs.site_points[facilities])
    sites = facilities[labels]
    factor = FARTHER_IN_PARTIAL_MATRIX if pairs.is_partial() else FARTHER_IN_FULL_MATRIX
    is_skipped = (farthest[features] > factor * distances) & (own_sites[features] != sites)
    suspects = np.unique(sites[is_skipped & ~is_named[sites]])
    # Of several facilities at one position, a matrix of the nearest few may name any.
    named = {tuple(point) for point in pairs.site_points[is_named].tolist()}
    return suspects[[tuple(point) not in named for point in pairs.site_points[suspects].tolist()]]


def find_seemingly_forgotten(pairs: LocatedPairs) -> Ints:
    """Find the sites without a trip that would count as forgotten if they were facilities."""
    has_trips = np.bincount(pairs.ends, minlength=len(pairs.site_points)) > 0
    is_named, no_own_sites = has_trips.copy(), np.full(len(pairs.demand_points), UNKNOWN)
    while len(found := find_forgotten(pairs, np.flatnonzero(~is_named), is_named, no_own_sites)):
        is_named[found] = True
    return np.flatnonzero(is_named & ~has_trips)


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
    """If the demand is known by its feature numbers, refuse or warn of each lookalike field."""
    demand, source = reading.demand, reading.demand.source
    if demand.wanted.id_field:
        return
    # The primary key of a file is the feature number itself.
    columns = [at for at in range(source.fields.count()) if at not in source.stored_keys]
    with closing(source.batches(columns, reading.progress, reuse_features=True)) as batches:
        lookalikes = _find_lookalikes(chain.from_iterable(batches), columns, demand.identities, ids)
    for column, order in lookalikes.items():
        lookalike = replace(pairs, demand_points=_reorder(pairs.demand_points, order))
        field = source.fields.at(column).name()
        _judge_field(pairs, lookalike, reading, matrix=ids.matrix, layer=source.name, field=field)


def check_site_numbers(
    pairs: LocatedPairs, ids: WrittenIds, layer: SiteLayer, sites: Ints, reading: Reading
) -> None:
    """If a layer's `sites` are known by feature numbers, refuse or warn of each lookalike."""
    if any(layer.names):
        return
    lookalikes = _find_lookalikes(
        layer.features, range(layer.fields.count()), layer.identities, ids
    )
    for column, order in lookalikes.items():
        points = pairs.site_points.copy()
        points[sites] = _reorder(points[sites], order)
        lookalike, field = replace(pairs, site_points=points), layer.fields.at(column).name()
        _judge_field(
            pairs, lookalike, reading, matrix=ids.matrix, layer=layer.layer_name, field=field
        )


def _find_lookalikes(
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
            text = as_text(feature[column]).strip()
            if text and (not text.isdecimal() or found.setdefault(text, at) != at):
                del by_value[column]  # Its values are not distinct whole numbers.
        if not by_value:
            return {}
    used = [at for at in match_ids(ids.written, numbers) if at != UNKNOWN]
    lookalikes = {}
    for column, found in by_value.items():
        if found == by_number:
            continue
        fitting = sum(at != UNKNOWN for at in match_ids(ids.written, list(found)))
        # As an index, UNKNOWN takes the last item, which is UNKNOWN again.
        order = np.array([*found.values(), UNKNOWN])[match_ids(numbers, list(found))]
        if fitting >= len(used) and (order[used] != used).any():
            lookalikes[column] = order
    return lookalikes


def _reorder(points: Floats, order: Ints) -> Floats:
    return np.where((order == UNKNOWN)[:, None], np.nan, points[order])


def _judge_field(
    pairs: LocatedPairs, lookalike: LocatedPairs, reading: Reading, **names: Any
) -> None:
    """Warn if the costs fit the positions in `pairs` better than the `lookalike`'s, or refuse."""
    if not _correlate(pairs) > max(_correlate(lookalike), LEAST_CORRELATION):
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
