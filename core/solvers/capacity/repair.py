"""Steps that make an allocation fit, or make one that fits cheaper, and never overfill."""

from __future__ import annotations

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...arrays import Floats, Ints, ranks_within, running_within
from ...progress import Progress
from . import tuning
from .exchanges import leads
from .transportation import Transportation


def evicted(problem: Transportation, labels: Ints) -> Ints:
    """Each overfull center gives rows to the dummy until it fits, first those that lose least."""
    room, labels = problem.room(labels), labels.copy()
    rows = np.flatnonzero((room[labels] < 0) & (problem.loads > 0))
    some = problem.subset(rows)
    losses = (some.costs[-1] - some.paid(labels[rows])) / some.ratios
    rows = rows[np.lexsort((losses, labels[rows]))]
    gone = running_within(labels[rows], problem.loads[rows]) - problem.loads[rows]
    labels[rows[gone < -room[labels[rows]]]] = problem.dummy
    return labels


def filled(problem: Transportation, labels: Ints, progress: Progress) -> Ints:
    """Rows move to a cheaper center that has room for them, until none can."""
    labels, paid = labels.copy(), problem.paid(labels)
    rows = np.flatnonzero(paid > problem.costs.min(axis=0))
    some, paid = problem.subset(rows), paid[rows]
    while True:
        progress()
        room = problem.vacancies(labels)
        offers = np.where(np.maximum(room, 0)[some.options] >= some.loads, some.costs, np.inf)
        moving = np.flatnonzero(offers.min(axis=0) < paid)
        if not len(moving):
            return labels
        options = offers[:, moving].argmin(axis=0)
        targets, costs = some.centers[options, moving], offers[options, moving]
        order = np.lexsort((costs - paid[moving], targets))
        queued = running_within(targets[order], some.loads[moving[order]])
        order = order[queued <= np.maximum(room, 0)[targets[order]]]
        labels[rows[moving[order]]], paid[moving[order]] = targets[order], costs[order]


def reseated(
    problem: Transportation,
    labels: Ints,
    prices: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """The rows nearest to a border leave their seats, and take the best that they fit into.

    That is an assignment problem. It finds exchanges around any number of centers, and where all
    loads are equal, the optimum for those rows.
    """
    labels = labels.copy()
    for _ in range(tuning.RESEATINGS):
        progress()
        rows = np.argsort(leads(problem, labels, prices)[0], kind="stable")[: tuning.FEW_ROWS]
        rows = rng.permutation(rows[problem.loads[rows] > 0])
        if not len(rows):
            break
        some, own = problem.subset(rows), labels[rows]
        room = problem.vacancies(labels)
        # A center's room becomes empty seats of a usual size, and the rest widens another seat.
        usual, room = np.median(some.loads), np.clip(room, 0, some.loads.sum())
        empty = np.minimum(room // usual, tuning.EMPTY_SEATS).astype(np.intp)
        seats = np.append(own, np.repeat(np.arange(len(room)), empty))
        widths = np.append(some.loads, np.full(empty.sum(), usual))
        widths += (ranks_within(seats) == 0) * np.maximum(room - empty * usual, 0)[seats]
        table = np.full((len(rows), len(room)), np.inf)
        for centers, costs in zip(some.centers, some.costs):
            table[np.arange(len(rows)), centers] = costs * some.sizes
        offers = np.where(some.loads[:, None] <= widths, table[:, seats], np.inf)
        taken = seats[linear_sum_assignment(offers)[1]]
        if some.total(taken) >= some.total(own) * (1 - tuning.ROUNDING):
            break
        labels[rows] = taken
    return labels
