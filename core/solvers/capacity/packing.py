"""Whether whole rows fit into the centers at all, whatever it costs: bin packing."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from ...errors import NoPacking, Shortfall, TooHeavy
from ...progress import Progress
from . import tuning
from .bin_completion import bin_completion

# From a center: which rows have a way to it.
Reach = Callable[[int], Mask]


def overfull(labels: Ints, loads: Floats, capacities: Floats) -> Mask:
    """Which centers are over their capacity, beyond the rounding of the sum."""
    served = labels != NO_CENTER
    used = sums_by(labels[served], loads[served], len(capacities))
    return used > capacities * (1 + tuning.ROUNDING)


def usable(capacities: Floats, loads: Floats) -> Floats:
    """The capacities less what no sum of loads can fill, where those are multiples of one unit."""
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
        # A center holds only so many of the rows that are at least as heavy as a given one.
        falling = -np.sort(-loads[loads > 0])
        counts = np.unique(np.geomspace(1, len(falling), tuning.THRESHOLDS).round().astype(int))
        seats = np.floor(limits[:, None] / falling[counts - 1]).sum(axis=0)
        if (seats < counts).any() or loads.sum() * (1 - tuning.ROUNDING) > usable(
            limits, loads
        ).sum():
            raise NoPacking(proven=True)


def check_reach(loads: Floats, capacities: Floats, reach: Reach, prices: Floats) -> None:
    """Refuse if the dearest centers cannot hold the rows that reach no other: Hall's condition."""
    order, last = np.argsort(-prices, kind="stable"), np.zeros(len(loads), np.intp)
    largest = np.zeros(len(loads))
    for rank, center in enumerate(order):
        last[reach(center)] = rank
        largest = np.maximum(largest, np.where(reach(center), capacities[center], 0))
    captive = np.cumsum(sums_by(last, loads, len(order)))
    room = 1 + tuning.ROUNDING
    if (captive > np.cumsum(capacities[order]) * room).any() or (loads > largest * room).any():
        raise NoPacking(proven=True)


def packed(loads: Floats, capacities: Floats, reach: Reach, progress: Progress) -> Ints:
    """Labels that fit, with NO_CENTER for rows without a load. Raises `NoPacking` otherwise."""
    limits = capacities * (1 + tuning.ROUNDING / 2)
    labels = first_fit_decreasing(loads, limits, reach, progress)
    if (labels[loads > 0] != NO_CENTER).all():
        return labels
    if np.count_nonzero(loads) > tuning.FEW_ROWS:
        raise NoPacking(proven=False)
    rows = _by_falling_load(loads)
    ways = np.column_stack([reach(center)[rows] for center in range(len(limits))])
    labels[rows] = bin_completion(loads[rows], limits, ways, progress)
    return labels


def first_fit_decreasing(loads: Floats, room: Floats, reach: Reach, progress: Progress) -> Ints:
    """With the centers in their own order, or else by size. NO_CENTER for what is left over."""
    rows, rising = _by_falling_load(loads), np.argsort(room, kind="stable")
    for centers in (np.arange(len(room)), rising[::-1], rising):
        labels, left = np.full(len(loads), NO_CENTER), rows
        for center in centers:
            progress()
            able = left[reach(center)[left]]
            labels[able[_first_fit(loads[able], room[center])]] = center
            left = left[labels[left] == NO_CENTER]
        if not len(left):
            break
    return labels


def _by_falling_load(loads: Floats) -> Ints:
    return np.argsort(-loads, kind="stable")[: np.count_nonzero(loads)]


def _first_fit(falling: Floats, room: float) -> Mask:
    """Which of the loads one center takes, if it takes each that still fits."""
    taken, start, rising = np.zeros(len(falling), bool), 0, -falling
    while (start := max(start, int(np.searchsorted(rising, -room)))) < len(falling):
        running = np.cumsum(falling[start:])
        count = int(np.searchsorted(running, room, "right"))
        taken[start : start + count] = True
        start, room = start + count, room - running[count - 1]
    return taken
