"""From the best placement without capacity to a good one within it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..demand import Demand
from ..errors import Shortfall, TooHeavy
from ..problem import Problem
from ..progress import Progress
from ..result import travel
from ..summary import split, summarise
from .allocation import allocate, overflow
from .programs import assign
from .relocation import Network, centered, explore, relax

EXACT_PAIRS = 5000  # up to this many point-site pairs, an integer program checks the answer
SLACK = 0.009  # how far above the optimum that check lets it be
TRIALS = 20
FEW_ROWS = 500  # here single points matter, so several layouts are made whole and compared


@dataclass(frozen=True)
class Plan:
    """New centers, and a center for every row that has weight."""

    centers: Floats
    labels: Ints
    total: float
    converged: bool = True


def check_capacity(weights: Floats, capacities: Floats) -> None:
    """Refuse demand that cannot fit, however the centers are placed."""
    heaviest = int(weights.argmax())
    if weights[heaviest] > capacities.max():
        raise TooHeavy(heaviest, float(weights[heaviest]), float(capacities.max()))
    if weights.sum() > capacities.sum() * (1 + 1e-12):
        raise Shortfall(float(weights.sum()), float(capacities.sum()))


def plan(
    problem: Problem,
    network: Network,
    start: Floats,
    effort: int,
    limit: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Plan:
    """Place the new centers, starting at `start`, and allocate the rows. Labels follow the rows."""
    # Sorted rows make the answer independent of their order in the layer.
    counted = np.flatnonzero(problem.place_of_row >= 0)
    order = np.lexsort((problem.weights[counted], problem.place_of_row[counted]))
    places = replace(problem.demand, ceiling=np.full(len(problem.demand), np.inf))
    rows = places.subset(problem.place_of_row[counted[order]])
    rows = replace(rows, weights=problem.weights[counted[order]])

    sites = network.sites
    if not len(start):
        best = _make_whole(rows, network, start, np.zeros(len(network.fixed)), limit, progress)
    else:
        count, few = len(network.capacities), len(rows) <= FEW_ROWS
        cuts = split(places, problem.codes, [300 + 20 * count, 3000 + 100 * count], progress.at(0))
        coarse, fine = (summarise(places, starts) for starts in cuts)
        trials = TRIALS * effort * (3 if few else 1)
        layouts = explore(coarse, network, start, trials, rng, progress.part(0, 0.6))
        plans, here = [], progress.at(0.6)
        for layout in layouts[: 4 if few else 1]:
            finer = relax(fine, network, layout.centers, layout.flow.tolls, here, hedging=0.03)
            plans.append(_make_whole(rows, network, finer.centers, finer.flow.tolls, limit, here))
        best = min(plans, key=lambda each: each.total)
        if sites is not None and len(rows) * (len(network.fixed) + len(sites)) <= EXACT_PAIRS:
            best = _challenge(best, rows, network, sites, SLACK / effort, progress.at(0.8))
    return replace(best, labels=best.labels[np.argsort(order)])


def _make_whole(
    rows: Demand, network: Network, centers: Floats, tolls: Floats, limit: int, progress: Progress
) -> Plan:
    """Alternate whole allocations and moves until a round saves next to nothing."""
    best = Plan(centers, np.empty(0, np.intp), np.inf)
    for _ in range(limit):
        everyone = np.vstack([network.fixed, best.centers])
        labels, tolls = allocate(rows, everyone, network.capacities, tolls, progress)
        if network.sites is not None or not len(centers):
            return _priced(rows, network, centers, labels, progress)
        moved = centered(rows, labels - len(network.fixed), best.centers, limit, progress)
        latest = _priced(rows, network, moved, labels, progress)
        if latest.total >= best.total * (1 - 5e-4):
            return min(best, latest, key=lambda each: each.total)
        best = latest
    return replace(best, converged=False)


def _challenge(
    best: Plan, rows: Demand, network: Network, sites: Floats, slack: float, progress: Progress
) -> Plan:
    """Ask one integer program over all the sites for a plan that beats `best` by over `slack`."""
    fixed_count = len(network.fixed)
    everyone = np.vstack([network.fixed, sites])
    room = np.append(network.capacities[:fixed_count], np.full(len(sites), network.capacities[-1]))
    outcome = assign(
        np.repeat(np.arange(len(everyone))[:, None], len(rows), axis=1),
        rows.objective.cost(rows.space.distance(everyone[:, None], rows.points)),
        rows.weights,
        room,
        progress,
        whole=True,
        gap=slack / 2,
        most=best.total / (1 + slack),
        nodes=20_000,
        optional=len(sites),
        to_open=len(network.capacities) - fixed_count,
    )
    if outcome.shares is None:
        return best
    in_use = np.append(np.arange(fixed_count), fixed_count + outcome.opened)
    labels = outcome.shares[in_use].argmax(axis=0)
    if overflow(labels, rows.weights, network.capacities).any():
        tolls = np.zeros(len(in_use))
        labels = allocate(rows, everyone[in_use], network.capacities, tolls, progress)[0]
    found = _priced(rows, network, sites[outcome.opened], labels, progress)
    return min(best, found, key=lambda each: each.total)


def _priced(
    rows: Demand, network: Network, centers: Floats, labels: Ints, progress: Progress
) -> Plan:
    everyone = np.vstack([network.fixed, centers])
    distances = travel(rows.space, rows.points, everyone, labels, progress)
    return Plan(centers, labels, float(rows.costs(distances).sum()))
