"""A few neighbouring centers as a small problem of their own, and starts worth racing for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats, Ints, draw, squared_lengths, sums_by
from .demand import Demand
from .nearest import nearest, squared_distances, two_nearest

SMALLEST, LARGEST = 7, 14  # centers in a group
SITES = 48  # places priced as a center's next position
MOVES, NUDGES = 21, 3  # starts in a race to rearrange a group
ADDITIONS, REMOVALS = 10, 5  # starts in a race to grow or shrink it


@dataclass(frozen=True)
class Group:
    """Some centers and their places. Every other center counts as fixed."""

    members: Ints  # rows among all the centers
    centers: Floats
    rows: Ints  # rows among all the places
    demand: Demand
    owners: Ints  # each place's nearest member
    first: Floats  # and its distance to it
    missed: Floats  # what each member's places would pay extra without it
    total: float  # what the places pay now


def deal(centers: Floats, rng: np.random.Generator) -> Iterator[Ints]:
    """Split the centers into groups of neighbours, differently each time."""
    left = np.arange(len(centers))
    while len(left) > LARGEST:
        size = min(int(rng.integers(SMALLEST, LARGEST + 1)), len(left) - SMALLEST // 2)
        apart = squared_lengths(centers[left] - centers[rng.choice(left)])
        members, left = np.split(left[np.argsort(apart, kind="stable")], [size])
        yield members
    yield left


def gather(demand: Demand, labels: Ints, centers: Floats, members: Ints) -> Group:
    """The group of `members`, with the places that `labels` gives them."""
    inside = np.zeros(len(centers), bool)
    inside[members] = True
    rows = np.flatnonzero(inside[labels])
    local, own, others = demand.subset(rows), centers[members], centers[~inside]
    if len(others):
        closest = np.argsort(squared_distances(own, others).min(axis=0), kind="stable")
        beyond = nearest(local.points, others[closest[: 2 * LARGEST]])[1]
        local = replace(local, ceiling=np.minimum(local.ceiling, beyond))
    owners, first, second = two_nearest(local.points, own)
    costs = local.costs(first)
    missed = sums_by(owners, local.costs(second) - costs, len(own))
    return Group(members, own, rows, local, owners, first, missed, float(costs.sum()))


def rearranged(group: Group, rng: np.random.Generator) -> Floats:
    """Starts with one center moved, mostly a spare one to a good site; and a few all nudged."""
    sites, savings = _sites(group, rng)
    missed = np.minimum(group.missed / group.total, 1e6) + 1e-3
    picks = np.resize(_favouring((savings[:, None] / missed).ravel(), rng), MOVES)
    site, member = np.divmod(picks, len(missed))
    starts = np.repeat(group.centers[None], MOVES + NUDGES, axis=0)
    starts[np.arange(MOVES), member] = sites[site]

    served = group.demand.weights * (group.first < group.demand.ceiling)
    loads = sums_by(group.owners, served, len(missed))
    radii = sums_by(group.owners, served * group.first, len(missed)) / np.maximum(loads, 1e-300)
    strength = rng.random((NUDGES, 1, 1)) * radii[:, None]
    starts[MOVES:] += strength * rng.standard_normal((NUDGES, *group.centers.shape))
    return starts


def with_one_more(group: Group, rng: np.random.Generator) -> Floats:
    """Starts with a center added on a good site."""
    sites, savings = _sites(group, rng)
    chosen = sites[_favouring(savings, rng)[:ADDITIONS]]
    return np.array([np.vstack([group.centers, site]) for site in chosen])


def with_one_fewer(group: Group) -> Floats:
    """Starts without one of the least missed centers."""
    spare = np.argsort(group.missed, kind="stable")[:REMOVALS]
    return np.array([np.delete(group.centers, member, axis=0) for member in spare])


def _sites(group: Group, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Costly places, and the share of the total that a center on each would save at once."""
    demand = group.demand
    sites = demand.points[np.unique(draw(demand.costs(group.first), SITES, rng))]
    paid = demand.objective.cost(np.minimum(group.first, demand.ceiling))
    offered = demand.objective.table(sites, demand.points)
    savings = np.einsum("sn,n->s", np.maximum(paid - offered, 0), demand.weights)
    return sites, savings / group.total


def _favouring(merits: Floats, rng: np.random.Generator) -> Ints:
    """A random order, drawn with odds of merit squared."""
    return np.argsort(-(merits**2) / rng.exponential(size=len(merits)), kind="stable")
