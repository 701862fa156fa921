"""The search: re-solve a few centers at a time, and keep the result when the total falls.

A sweep deals the centers into groups of neighbours. Each group tries to rearrange itself.
Then each finds out what one more center would save it and what one fewer would cost, and
centers are traded from the groups that can spare one to those that need one.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats, Ints, draw, squared_lengths
from .demand import Demand
from .iteration import iterate
from .nearest import nearest, squared_distances, two_nearest
from .progress import Progress
from .trials import race

SMALLEST, LARGEST = 7, 14  # centers in a group
TRIALS = 24  # starts in a race
SWEEP_STEPS = 4  # iterations of all the centers together between sweeps
NUDGED = 3
POOL = 2
POWER = 2
TRADE_EVERY = 1
TT = 10


@dataclass(frozen=True)
class Group:
    """Some centers and their places. Every other center counts as fixed."""

    members: Ints
    centers: Floats
    demand: Demand
    first: Floats  # each place's distance to the nearest member
    missed: Floats  # what each member's places would pay extra without it
    radii: Floats

    @property
    def total(self) -> float:
        """What the group's places pay now."""
        return float(self.demand.costs(self.first).sum())


def improve(
    demand: Demand, centers: Floats, sweeps: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Centers that cost no more than `centers`."""
    for sweep in range(sweeps):
        here = progress.at(sweep / sweeps)
        centers = iterate(demand, centers, SWEEP_STEPS, here).centers.copy()
        labels = nearest(demand.points, centers)[0]
        for members in _deal(centers, rng):
            here()
            group = _gather(demand, labels, centers, members)
            if group.total:
                winner = race(group.demand, _rearrangements(group, rng))
                if group.demand.total(winner) < group.total:
                    centers[members] = winner
                    rows = np.flatnonzero(np.isin(np.arange(len(centers)), members)[labels])
                    labels[rows] = nearest(demand.points[rows], centers)[0]
        if len(centers) > LARGEST and sweep % TRADE_EVERY == 0:
            centers = _trade(demand, centers, rng, here)
    return centers


def _trade(demand: Demand, centers: Floats, rng: np.random.Generator, progress: Progress) -> Floats:
    """Move centers between groups wherever the saving is larger than the loss."""
    labels = nearest(demand.points, centers)[0]
    groups = [_gather(demand, labels, centers, members) for members in _deal(centers, rng)]
    larger, smaller = [], []
    for group in groups:
        progress()
        larger.append(race(group.demand, _with_one_more(group, rng)))
        smaller.append(race(group.demand, _with_one_fewer(group)))
    savings = np.array([g.total - g.demand.total(c) for g, c in zip(groups, larger)])
    losses = np.array([g.demand.total(c) - g.total for g, c in zip(groups, smaller)])

    parts = [group.centers for group in groups]
    profit = savings[:, None] - losses
    np.fill_diagonal(profit, -np.inf)
    while profit.max() > 0:
        buyer, seller = pair = list(np.unravel_index(profit.argmax(), profit.shape))
        parts[buyer], parts[seller] = larger[buyer], smaller[seller]
        profit[pair] = profit[:, pair] = -np.inf
    return min(centers, np.vstack(parts), key=demand.total)


def _deal(centers: Floats, rng: np.random.Generator) -> list[Ints]:
    """Split the centers into groups of neighbours, differently each time."""
    left, groups = np.arange(len(centers)), []
    while len(left) > LARGEST:
        size = min(rng.integers(SMALLEST, LARGEST + 1), len(left) - SMALLEST // 2)
        apart = squared_lengths(centers[left] - centers[rng.choice(left)])
        order = left[np.argsort(apart, kind="stable")]
        groups.append(order[:size])
        left = order[size:]
    return [*groups, left]


def _gather(demand: Demand, labels: Ints, centers: Floats, members: Ints) -> Group:
    inside = np.zeros(len(centers), bool)
    inside[members] = True
    local, own, others = demand.subset(inside[labels]), centers[members], centers[~inside]
    if len(others):
        closest = np.argsort(squared_distances(own, others).min(axis=0), kind="stable")
        beyond = nearest(local.points, others[closest[: 2 * LARGEST]])[1]
        local = replace(local, ceiling=np.minimum(local.ceiling, beyond))
    owners, first, second = two_nearest(local.points, own)
    missed = np.bincount(owners, local.costs(second) - local.costs(first), len(own))
    served = local.weights * (first < local.ceiling)
    radii = np.sqrt(
        np.bincount(owners, served * first**2, len(own))
        / np.maximum(np.bincount(owners, served, len(own)), 1e-300)
    )
    return Group(members, own, local, first, missed, radii)


def _sites(group: Group, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Costly places, and what a center on each would save at once."""
    demand = group.demand
    sites = demand.points[np.unique(draw(demand.costs(group.first), count, rng))]
    paid = demand.objective.cost(np.minimum(group.first, demand.ceiling))
    offered = demand.objective.cost(np.sqrt(squared_distances(sites, demand.points)))
    return sites, np.einsum("sn,n->s", np.maximum(paid - offered, 0), demand.weights)


def _rearrangements(group: Group, rng: np.random.Generator) -> Floats:
    """Starts with one center moved, mostly from where it is spare to where it saves much."""
    sites, savings = _sites(group, POOL * TRIALS, rng)
    missed = np.minimum(group.missed / group.total, 1e6) + 1e-3
    odds = (savings[:, None] / group.total / missed) ** POWER
    picks = np.argsort(-odds / rng.exponential(size=odds.shape), axis=None, kind="stable")
    site, member = np.unravel_index(np.resize(picks, TRIALS - NUDGED), odds.shape)
    starts = np.repeat(group.centers[None], TRIALS, axis=0)
    starts[np.arange(len(site)), member] = sites[site]
    strength = rng.random((NUDGED, 1, 1)) * group.radii[:, None]
    starts[len(site) :] += strength * rng.standard_normal((NUDGED, *group.centers.shape))
    return starts


def _with_one_more(group: Group, rng: np.random.Generator) -> Floats:
    sites, savings = _sites(group, POOL * TRIALS, rng)
    picks = np.argsort(-(savings**POWER) / rng.exponential(size=len(sites)), kind="stable")
    return np.array([np.vstack([group.centers, site]) for site in sites[picks[:TT]]])


def _with_one_fewer(group: Group) -> Floats:
    spare = np.argsort(group.missed, kind="stable")[: TT // 2]
    return np.array([np.delete(group.centers, member, axis=0) for member in spare])
