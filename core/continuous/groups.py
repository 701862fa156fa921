"""A few neighbouring centers as a small problem of their own, and promising starts for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, draw, squared_lengths, sums_by
from ..geometry.nearest import nearest, squared_distances, two_nearest
from ..model.demand import Demand
from . import tuning


@dataclass(frozen=True)
class Group:
    """Some centers and their places. Every other center counts as fixed."""

    members: Ints  # rows among all the centers
    centers: Floats
    rows: Ints  # rows among all the places
    demand: Demand
    owners: Ints  # each place's nearest member
    first: Floats  # and its distance to it
    removal_loss: Floats  # what each member's places would pay extra without it
    total: float  # what the places pay now


def partition(centers: Floats, rng: np.random.Generator) -> Iterator[Ints]:
    """Split the centers into groups of neighbours, differently each time."""
    left = np.arange(len(centers))
    while len(left) > tuning.LARGEST_GROUP:
        size = min(
            int(rng.integers(tuning.SMALLEST_GROUP, tuning.LARGEST_GROUP + 1)),
            len(left) - tuning.SMALLEST_GROUP // 2,
        )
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
        beyond = nearest(local.points, others[closest[: tuning.BORDERING]])[1]
        local = replace(local, fallback=np.minimum(local.fallback, beyond))
    owners, first, second = two_nearest(local.points, own)
    costs = local.costs(first)
    removal_loss = sums_by(owners, local.costs(second) - costs, len(own))
    return Group(members, own, rows, local, owners, first, removal_loss, float(costs.sum()))


def rearranged(group: Group, rng: np.random.Generator) -> Floats:
    """Starts with one center moved, mostly a spare one to a good spot; and a few all nudged."""
    spots, savings = _spots(group, rng)
    losses = np.minimum(group.removal_loss / group.total, tuning.MOST_LOSS) + tuning.LEAST_LOSS
    picks = np.resize(_favouring((savings[:, None] / losses).ravel(), rng), tuning.MOVES)
    spot, member = np.divmod(picks, len(losses))
    starts = np.repeat(group.centers[None], tuning.MOVES + tuning.NUDGES, axis=0)
    starts[np.arange(tuning.MOVES), member] = spots[spot]

    served = group.demand.weights * (group.first < group.demand.fallback)
    loads = sums_by(group.owners, served, len(losses))
    radii = sums_by(group.owners, served * group.first, len(losses)) / np.maximum(loads, 1e-300)
    strength = rng.random((tuning.NUDGES, 1, 1)) * radii[:, None]
    starts[tuning.MOVES :] += strength * rng.standard_normal((tuning.NUDGES, *group.centers.shape))
    return starts


def with_one_more(group: Group, rng: np.random.Generator) -> Floats:
    """Starts with a center added on a good spot."""
    spots, savings = _spots(group, rng)
    chosen = spots[_favouring(savings, rng)[: tuning.ADDITIONS]]
    return np.array([np.vstack([group.centers, spot]) for spot in chosen])


def with_one_fewer(group: Group) -> Floats:
    """Starts without one of the centers that are missed least."""
    spare = np.argsort(group.removal_loss, kind="stable")[: tuning.REMOVALS]
    return np.array([np.delete(group.centers, member, axis=0) for member in spare])


def _spots(group: Group, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Costly places, and the share of the total that a center on each would save at once."""
    demand = group.demand
    spots = demand.points[np.unique(draw(demand.costs(group.first), tuning.SPOTS, rng))]
    spots = demand.space.confine(spots)
    paid = demand.objective.cost(np.minimum(group.first, demand.fallback))
    offered = demand.objective.table(spots, demand.points)
    savings = np.einsum("sn,n->s", np.maximum(paid - offered, 0), demand.weights)
    return spots, savings / group.total


def _favouring(merits: Floats, rng: np.random.Generator) -> Ints:
    """A random order, drawn with odds of merit squared."""
    return np.argsort(-(merits**2) / rng.exponential(size=len(merits)), kind="stable")
