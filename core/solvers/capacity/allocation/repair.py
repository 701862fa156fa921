"""Steps that make an allocation fit, or make one that fits cheaper. None overfills a center."""

from __future__ import annotations

import numpy as np
from scipy.optimize import linear_sum_assignment

from ....arrays import Floats, Ints, ranks_within, running_within
from ....progress import Progress
from .. import tuning
from .tabu_search import compute_regrets
from .transportation import Transportation


def evict_overflow(transport: Transportation, labels: Ints) -> Ints:
    """Send rows from each overfull center to the dummy, first those that lose least per load."""
    room, labels = transport.room(labels), labels.copy()
    rows = np.flatnonzero((room[labels] < 0) & (transport.loads > 0))
    some = transport.subset(rows)
    losses = (some.costs[-1] - some.assigned_costs(labels[rows])) / some.load_per_mass
    rows = rows[np.lexsort((losses, labels[rows]))]
    evicted_before = running_within(labels[rows], transport.loads[rows]) - transport.loads[rows]
    labels[rows[evicted_before < -room[labels[rows]]]] = transport.dummy
    return labels


def fill_room(transport: Transportation, labels: Ints, progress: Progress) -> Ints:
    """Move rows to a cheaper center that has room for them, until no row can move."""
    labels, paid = labels.copy(), transport.assigned_costs(labels)
    rows = np.flatnonzero(paid > transport.costs.min(axis=0))
    some, paid = transport.subset(rows), paid[rows]
    while True:
        progress()
        room = np.maximum(transport.safe_room(labels), 0)
        offers = np.where(room[some.shortlists] >= some.loads, some.costs, np.inf)
        moving = np.flatnonzero(offers.min(axis=0) < paid)
        if not len(moving):
            return labels
        entries = offers[:, moving].argmin(axis=0)
        targets, costs = some.centers[entries, moving], offers[entries, moving]
        # Each center admits the rows that gain most, for as long as they fit.
        order = np.lexsort((costs - paid[moving], targets))
        queued = running_within(targets[order], some.loads[moving[order]])
        order = order[queued <= room[targets[order]]]
        labels[rows[moving[order]]], paid[moving[order]] = targets[order], costs[order]


def exchange_in_cycles(
    transport: Transportation,
    labels: Ints,
    prices: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """Improve the rows nearest to a border by cyclic exchanges among any number of centers.

    Each of those rows vacates a slot as large as its load, and a linear assignment gives every row
    a slot that it fits into. With equal loads that is optimal for those rows. With unequal loads
    it saves up to 0.2%.
    """
    labels = labels.copy()
    for _ in range(tuning.EXCHANGE_ROUNDS):
        progress()
        regrets = compute_regrets(transport, labels, prices)[0]
        rows = np.argsort(regrets, kind="stable")[: tuning.FEW_ROWS]
        rows = rng.permutation(rows[transport.loads[rows] > 0])
        if not len(rows):
            break
        some, own = transport.subset(rows), labels[rows]
        # A center's room becomes empty slots of the median load, and the rest enlarges one slot.
        median = np.median(some.loads)
        room = np.clip(transport.safe_room(labels), 0, some.loads.sum())
        empty = np.minimum(room // median, tuning.EMPTY_SLOTS).astype(np.intp)
        slots = np.append(own, np.repeat(np.arange(len(room)), empty))
        sizes = np.append(some.loads, np.full(empty.sum(), median))
        sizes += (ranks_within(slots) == 0) * np.maximum(room - empty * median, 0)[slots]
        table = np.full((len(rows), len(room)), np.inf)
        for centers, costs in zip(some.centers, some.costs):
            table[np.arange(len(rows)), centers] = costs * some.masses
        offers = np.where(some.loads[:, None] <= sizes, table[:, slots], np.inf)
        exchanged = slots[linear_sum_assignment(offers)[1]]
        if some.total_cost(exchanged) >= some.total_cost(own) * (1 - tuning.ROUNDING):
            break
        labels[rows] = exchanged
    return labels
