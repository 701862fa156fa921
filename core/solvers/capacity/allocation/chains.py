"""Fitting in the rows that are left out, by ejection chains (Glover 1996).

1. Put a row into a center that it reaches, which then overflows.
2. Pass at least that overflow on to another center: send it one or two rows, and perhaps take one
   back. The center that is left with the least overflow is the next to pass it on.
3. Stop at a center that has room for what it gets.

This finds room far sooner than a tabu search does, but it pays little heed to costs.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints, run_starts
from ....progress import Progress
from .. import tuning
from .transportation import Transportation


class Chain(NamedTuple):
    """The labels after some moves of rows. Only the last `center` may overflow."""

    overflow: float
    center: int
    labels: Ints


def serve_by_chains(transport: Transportation, labels: Ints, progress: Progress) -> Ints:
    """Fit in the rows at the dummy, the heaviest first, until one finds no chain.

    The `labels` must fit, and `transport` must have no shortlists.
    """
    left_out = np.flatnonzero((labels == transport.dummy) & transport.has_route)
    for row in left_out[np.argsort(-transport.loads[left_out], kind="stable")]:
        if (found := _find_chain(transport, labels, row, progress)) is None:
            break
        labels = found
    return labels


def _find_chain(
    transport: Transportation, labels: Ints, row: int, progress: Progress
) -> Ints | None:
    """Return labels that serve this row too, or None."""
    room, is_row = transport.safe_room(labels)[:-1], np.arange(len(labels)) == row
    least = np.where(np.isfinite(transport.costs[:-1, row]), transport.loads[row] - room, np.inf)
    waiting = {
        center: Chain(least[center], center, np.where(is_row, center, labels))
        for center in np.flatnonzero(np.isfinite(least)).tolist()
    }
    for _ in range(tuning.CHAIN_STEPS_PER_CENTER * len(room)):
        progress()
        if not waiting:
            break
        center = min(waiting, key=lambda each: waiting[each].overflow)
        if waiting[center].overflow <= 0:
            fitting = (each.labels for each in waiting.values() if each.overflow <= 0)
            return min(fitting, key=transport.total_cost)
        for chain in _extend(transport, waiting.pop(center), least):
            waiting[chain.center], least[chain.center] = chain, chain.overflow
    return None


def _extend(transport: Transportation, chain: Chain, least: Floats) -> Iterator[Chain]:
    """Yield the chain's best step to each center where that beats the `least` overflow so far."""
    center, labels, loads = chain.center, chain.labels, transport.loads
    own = np.flatnonzero(labels == center)
    own = own[np.linspace(0, len(own) - 1, min(len(own), tuning.CHAIN_ROWS), dtype=np.intp)]
    reaches = np.isfinite(transport.costs[:, own])
    reaches[[center, transport.dummy]] = False
    # A pair of a row with itself stands for that row alone.
    first, second = (each.ravel() for each in np.indices((len(own), len(own))))
    sent = loads[own[first]] + loads[own[second]] * (first != second)
    is_enough = (first <= second) & (sent >= chain.overflow)
    first, second, sent = first[is_enough], second[is_enough], sent[is_enough]
    if not len(sent):
        return

    # A target returns one of its rows, or none, which is written as -1.
    is_target = np.count_nonzero(reaches, axis=1) > 0
    back = np.flatnonzero(is_target[labels] & np.isfinite(transport.costs[center]))
    targets = np.append(labels[back], np.flatnonzero(is_target))
    back = np.append(back, np.full(is_target.sum(), -1))
    net = sent - np.where(back < 0, 0, loads[back])[:, None]
    net[(net < chain.overflow) | ~(reaches[:, first] & reaches[:, second])[targets]] = np.inf
    overflows = net.min(axis=1) - np.minimum(transport.safe_room(labels), loads.sum())[targets]
    better = np.flatnonzero(overflows < least[targets] - tuning.TIE * chain.overflow)
    better = better[np.lexsort((overflows[better], targets[better]))]
    for each in better[run_starts(targets[better])] if len(better) else ():
        pair, moved = net[each].argmin(), labels.copy()
        moved[own[first[pair]]] = moved[own[second[pair]]] = targets[each]
        if back[each] >= 0:
            moved[back[each]] = center
        yield Chain(overflows[each], int(targets[each]), moved)
