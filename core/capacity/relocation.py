"""Moving the new centers to where they belong once capacity counts.

Demand is treated as divisible here, which is smooth and quick; `allocation` makes it whole.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Ints, chunks, draw, sums_by
from ..blocks import FIXED
from ..demand import Demand, Objective
from ..iteration import recenter
from ..nearest import nearest, squared_distances
from ..progress import SILENT, Progress
from ..search import improve
from .tolls import Flow, balance

STEPS = 40


@dataclass(frozen=True)
class Network:
    """The centers' side of the question."""

    fixed: Floats  # (m, d)
    capacities: Floats  # (m + p,)
    sites: Floats | None  # the only positions allowed for new centers


@dataclass(frozen=True)
class Layout:
    """New centers and the flow of demand to them."""

    centers: Floats
    flow: Flow


def explore(
    cells: Demand,
    network: Network,
    centers: Floats,
    trials: int,
    rng: np.random.Generator,
    progress: Progress,
) -> list[Layout]:
    """Relocate one center at a time. Returns the distinct layouts met, the cheapest first."""
    centers = _crowded(cells, network, centers, rng, progress.at(0))
    best = relax(cells, network, centers, np.zeros(len(network.capacities)), progress.at(0))
    found = [best]
    for trial in range(trials):
        flow = best.flow
        moved, tolls = _relocated(cells, network, best, rng)
        layout = relax(cells, network, moved, tolls, progress.at(trial / trials), flow.total)
        if all(abs(layout.flow.total - other.flow.total) > 1e-4 * flow.total for other in found):
            found.append(layout)
        best = min(found, key=lambda each: each.flow.total)
    return sorted(found, key=lambda each: each.flow.total)


def relax(
    cells: Demand,
    network: Network,
    centers: Floats,
    tolls: Floats,
    progress: Progress,
    rival: float = np.inf,
    hedging: float = 0.1,
) -> Layout:
    """Alternate tolls and moves, until little is gained or `rival` is out of reach."""
    previous = np.inf
    for _ in range(STEPS):
        everyone = np.vstack([network.fixed, centers])
        layout = Layout(
            centers, balance(cells, everyone, network.capacities, tolls, hedging, progress)
        )
        total, tolls = layout.flow.total, layout.flow.tolls
        if previous - total <= max(1e-3 * hedging * total, (total - rival) / 8):
            break
        centers, previous = _move(cells, network, layout), total
    return layout


def centered(
    demand: Demand, labels: Ints, centers: Floats, steps: int, progress: Progress
) -> Floats:
    """Each center on the best spot for its labels: a mean at once, a median within `steps`."""
    for _ in range(steps if demand.objective is Objective.DISTANCE else 1):
        progress()
        centers, before = recenter(demand, np.maximum(labels, FIXED), centers), centers
        if np.array_equal(centers, before):
            break
    return centers


def _crowded(
    cells: Demand, network: Network, centers: Floats, rng: np.random.Generator, progress: Progress
) -> Floats:
    """A start with more centers where loads are too high, by making that demand weigh more."""
    if len(network.fixed):
        cells = replace(cells, ceiling=nearest(cells.points, network.fixed)[1])
    urgency = np.ones(len(cells))
    for _ in range(6):
        labels = nearest(cells.points, np.vstack([network.fixed, centers]))[0]
        loads = sums_by(labels, cells.weights, len(network.capacities))
        strain = loads / np.maximum(1.2 * network.capacities, 1e-300)
        urgency *= strain.clip(1, 3)[labels] ** 1.5
        urgent = replace(cells, weights=cells.weights * urgency)
        centers = improve(urgent, centers, 3, rng, progress)
    return _onto_sites(centers, network)


def _relocated(
    cells: Demand, network: Network, layout: Layout, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The centers with one moved to where travel or tolls are high, and a guess at the tolls."""
    flow, first = layout.flow, len(network.fixed)
    owners, travel = flow.options[0], flow.costs[0]
    # A center is missed by what its demand would pay extra elsewhere, and by the tolls it takes.
    extra = cells.weights * (flow.leads + flow.tolls[owners])
    missed = sums_by(owners, extra, len(flow.tolls))[first:]
    slot = draw(1 / (missed + 1e-3 * missed.sum() + 1e-300), 1, rng)[0]
    burden = travel + flow.tolls[owners] * (rng.random() < 0.3)
    target = draw(cells.weights * burden, 1, rng)[0]

    moved, tolls = layout.centers.copy(), flow.tolls.copy()
    moved[slot] = cells.points[target]
    moved = _onto_sites(moved, network)
    # Its toll is the one at which it would just fill up.
    savings = travel + tolls[owners] - cells.objective.table(cells.points, moved[slot, None])[:, 0]
    keenest = np.argsort(-savings, kind="stable")
    full = np.searchsorted(np.cumsum(cells.weights[keenest]), network.capacities[first + slot])
    tolls[first + slot] = max(savings[keenest[min(full, len(cells) - 1)]], 0)
    return moved, tolls


def _onto_sites(centers: Floats, network: Network) -> Floats:
    if network.sites is None:
        return centers
    return network.sites[linear_sum_assignment(squared_distances(centers, network.sites))[1]]


def _move(cells: Demand, network: Network, layout: Layout) -> Floats:
    flow, count = layout.flow, len(layout.centers)
    option, row = np.nonzero((flow.shares > 1e-3) & (flow.options >= len(network.fixed)))
    if not len(row):
        return layout.centers
    labels = flow.options[option, row] - len(network.fixed)
    weights = cells.weights[row] * flow.shares[option, row]
    if network.sites is None:
        parts = replace(cells.subset(row), weights=weights)
        return centered(parts, labels, layout.centers, 3, SILENT)
    served = sparse.csc_matrix((weights, (labels, row)), shape=(count, len(cells)))
    costs = np.zeros((count, len(network.sites)))
    for rows in chunks(len(cells), len(network.sites) // 16):
        costs += served[:, rows] @ cells.objective.table(cells.points[rows], network.sites)
    return network.sites[linear_sum_assignment(costs)[1]]
