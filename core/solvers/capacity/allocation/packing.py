"""Bin packing: whether whole rows fit into the centers at all, whatever the trips cost."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ....arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from ....errors import NoPacking, Shortfall, TooHeavy
from ....progress import Progress
from .. import tuning
from .bin_completion import complete_bins

# Given a center, this tells which rows have a route to it.
RowsReaching = Callable[[int], Mask]


def find_overfull(labels: Ints, loads: Floats, capacities: Floats) -> Mask:
    """Which centers are over their capacity by more than the rounding of a sum."""
    served = labels != NO_CENTER
    used = sums_by(labels[served], loads[served], len(capacities))
    return used > capacities * (1 + tuning.ROUNDING)


def tighten_capacities(capacities: Floats, loads: Floats) -> Floats:
    """If all loads are multiples of one unit, round the capacities down to multiples of it."""
    loads = loads[loads > 0]
    unit = float(loads[0])
    if (loads != unit).any():
        if (loads % 1).any() or loads.max() > 2**53:
            return capacities
        unit = float(np.gcd.reduce(loads.astype(np.int64)))
    return np.minimum(np.floor(capacities * (1 + tuning.ROUNDING / 4) / unit) * unit, capacities)


def check_capacity(loads: Floats, capacities: Floats) -> None:
    """Refuse loads that are sure not to fit, wherever the centers stand."""
    heaviest, limits = int(loads.argmax()), capacities * (1 + tuning.ROUNDING)
    if loads[heaviest] > limits.max():
        raise TooHeavy(heaviest, float(loads[heaviest]), float(capacities.max()))
    if loads.sum() > limits.sum():
        raise Shortfall(float(loads.sum()), float(capacities.sum()))
    if loads.any():
        # Of the j heaviest rows, a center holds at most its capacity ÷ the lightest of them.
        descending = -np.sort(-loads[loads > 0])
        counts = np.geomspace(1, len(descending), tuning.COUNTING_BOUNDS).round().astype(int)
        held = np.floor(limits[:, None] / descending[counts - 1]).sum(axis=0)
        fillable = tighten_capacities(limits, loads).sum()
        if (held < counts).any() or loads.sum() * (1 - tuning.ROUNDING) > fillable:
            raise NoPacking(proven=True)


def check_routes(loads: Floats, capacities: Floats, reaching: RowsReaching, prices: Floats) -> None:
    """Refuse if some centers cannot hold the rows that reach no other (Hall's condition).

    The sets that are tried are the j centers with the highest prices, for every j.
    """
    order, last_reached = np.argsort(-prices, kind="stable"), np.zeros(len(loads), np.intp)
    largest_reached = np.zeros(len(loads))
    limits = capacities * (1 + tuning.ROUNDING)
    for rank, center in enumerate(order):
        last_reached[reaching(center)] = rank
        largest_reached = np.maximum(largest_reached, np.where(reaching(center), limits[center], 0))
    captive = np.cumsum(sums_by(last_reached, loads, len(order)))
    if (captive > np.cumsum(limits[order])).any() or (loads > largest_reached).any():
        raise NoPacking(proven=True)


def pack(loads: Floats, capacities: Floats, reaching: RowsReaching, progress: Progress) -> Ints:
    """Find labels that fit, or raise `NoPacking`. Rows without a load get NO_CENTER.

    First-fit-decreasing is tried first, and then bin completion if the rows are few.
    """
    limits = capacities * (1 + tuning.ROUNDING / 2)
    labels = first_fit_decreasing(loads, limits, reaching, progress)
    if (labels[loads > 0] != NO_CENTER).all():
        return labels
    if len(rows := _heaviest_first(loads)) > tuning.FEW_ROWS:
        raise NoPacking(proven=False)
    routes = np.column_stack([reaching(center)[rows] for center in range(len(limits))])
    labels[rows] = complete_bins(loads[rows], limits, routes, progress)
    return labels


def first_fit_decreasing(
    loads: Floats, room: Floats, reaching: RowsReaching, progress: Progress
) -> Ints:
    """Fill the centers in their own order, or else by size. Rows left over get NO_CENTER."""
    rows, smallest_first = _heaviest_first(loads), np.argsort(room, kind="stable")
    for centers in (np.arange(len(room)), smallest_first[::-1], smallest_first):
        labels, left = np.full(len(loads), NO_CENTER), rows
        for center in centers:
            progress()
            able = left[reaching(center)[left]]
            labels[able[_fill_center(loads[able], room[center])]] = center
            left = left[labels[left] == NO_CENTER]
        if not len(left):
            break
    return labels


def _heaviest_first(loads: Floats) -> Ints:
    return np.argsort(-loads, kind="stable")[: np.count_nonzero(loads)]


def _fill_center(loads: Floats, room: float) -> Mask:
    """Go through the descending `loads`, and mark each that still fits into `room`."""
    taken, start, negated = np.zeros(len(loads), bool), 0, -loads
    while (start := max(start, int(np.searchsorted(negated, -room)))) < len(loads):
        running = np.cumsum(loads[start:])
        count = int(np.searchsorted(running, room, "right"))
        taken[start : start + count] = True
        start, room = start + count, room - running[count - 1]
    return taken
