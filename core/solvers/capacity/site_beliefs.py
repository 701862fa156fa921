"""Choosing the sites along with the whole rows, where each center holds only a few.

Divisible demand misleads there: a heavy row may need a center of its own, although parts of it
would fit into the room of several others.

1. Draw rows by what they pay at the open centers, and let each name its cheapest other site.
2. Let belief propagation choose among the open centers and those sites (`beliefs`).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...arrays import NO_CENTER, Floats, Ints
from ...model.problem import Problem
from ...model.sites import Status
from ...progress import Progress
from . import tuning
from .allocation.beliefs import Choice, Detail, list_arcs, propagate_beliefs
from .allocation.improvement import Improver
from .allocation.transportation import Transportation
from .movers import center_status, movable_centers


class ChosenSites(NamedTuple):
    """Open centers, and whole rows that fit into them."""

    columns: Ints  # They index the sites that were offered.
    labels: Ints  # A row that is not served has NO_CENTER.
    prices: Floats  # These are only a guess at the centers' dual prices.
    cost: float  # It includes the opening costs, and the penalties for rows that are not served.


def choose_by_beliefs(
    problem: Problem,
    sites: Ints,
    transport: Transportation,
    prices: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> ChosenSites:
    """Choose among the `sites` of `transport`. The first are open now, and have these `prices`."""
    count = len(prices) - 1
    columns, prices = _add_other_sites(problem, sites, transport, prices, rng)
    sites, transport = sites[columns], transport.keep_centers(columns)
    status, was_open = center_status(problem, sites), np.arange(len(prices)) < count
    choices = [
        Choice(np.flatnonzero(is_kind), int(is_kind[:count].sum()), problem.fees(sites[is_kind]))
        for is_kind in (status == kind for kind in (Status.CLOSABLE, Status.CANDIDATE))
        if is_kind[:count].any() and is_kind[count:].any()
    ]
    arcs, detail = list_arcs(transport, prices, was_open, ~was_open), Detail(*tuning.SITE_BELIEFS)
    labels, is_open = propagate_beliefs(transport, arcs, prices, detail, rng, progress, choices)

    kept = np.flatnonzero(is_open[:-1])
    transport = transport.keep_centers(kept)
    labels = np.where(is_open[labels], (np.cumsum(is_open) - 1)[labels], transport.dummy)
    labels = Improver(transport, prices[is_open], 0, rng, progress).make_fit(labels)
    cost = transport.total_cost(labels) + float(problem.fees(sites[kept]).sum())
    labels[labels == transport.dummy] = NO_CENTER
    return ChosenSites(columns[kept], labels, prices[is_open], cost)


def _add_other_sites(
    problem: Problem,
    sites: Ints,
    transport: Transportation,
    prices: Floats,
    rng: np.random.Generator,
) -> tuple[Ints, Floats]:
    """Return the columns of the open centers and of those that may replace them, with prices.

    At its price, a site is as dear as the open centers for the first row that named it.
    """
    opened, status = np.arange(len(prices) - 1), center_status(problem, sites)
    may_open = np.isin(status, status[movable_centers(problem, sites[opened])])
    may_open[opened] = False
    paid = transport.keep_centers(opened).priced_costs(prices).min(axis=0)
    offers = np.where(may_open[:, None], transport.costs[:-1], np.inf)
    savings = np.maximum(paid - offers.min(axis=0), 0) * transport.masses
    # Exponential noise puts the rows in the order of a draw with those savings as the odds.
    rows = np.argsort(-savings / rng.exponential(size=len(savings)), kind="stable")
    rows = rows[(savings[rows] > 0) & (transport.loads[rows] > 0)]
    named = offers.argmin(axis=0)[rows]
    firsts = np.sort(np.unique(named, return_index=True)[1])[: tuning.BELIEF_SITES]
    asked = savings[rows[firsts]] / transport.loads[rows[firsts]]
    return np.append(opened, named[firsts]), np.concatenate([prices[:-1], asked, [0]])
