"""A few neighbouring centers as a small problem of their own, and promising starts for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, draw, squared_lengths, sums_by
from ...geometry.nearest import find_nearest, find_two_nearest, squared_distances
from ...model.demand import Demand

FEWEST_MEMBERS = 7  # This is a center and its ring of Voronoi neighbours.
MOST_MEMBERS = 14  # The work grows with the square of this.
BORDERING = 28  # Only this many of the nearest other centers can border on a subproblem.
SPOTS = 48  # This many places are priced as a center's next position, a few for each member.
MOVES = 21  # This many starts have one center moved. With more, a batch would not fit the cache.
NUDGES = 3  # This many have all centers shifted a little, which finds what no single move does.
ADDITIONS = 10  # Starts with a center added only price a trade, so they are fewer.
REMOVALS = 5  # The same holds for starts with a center removed.
# A center is picked for a move with odds that fall with what it would cost to remove it. That cost,
# as a share of the subproblem's total, is kept within these limits. Otherwise an idle center would
# always be picked, and a lone one never.
LEAST_LOSS, MOST_LOSS = 1e-3, 1e6


@dataclass(frozen=True)
class Subproblem:
    """Some centers and their places. Every other center counts as fixed.

    Attributes:
        members: The indices of these centers among all the centers.
        rows: The indices of their places among all the places.
        owners: Each place's nearest member.
        first: Each place's distance to that member.
        removal_loss: How much more each member's places would pay without it.
        total: What the places pay now.
    """

    members: Ints
    centers: Floats
    rows: Ints
    demand: Demand
    owners: Ints
    first: Floats
    removal_loss: Floats
    total: float


def partition(centers: Floats, rng: np.random.Generator) -> Iterator[Ints]:
    """Split the centers into subproblems of neighbours, differently each time."""
    left = np.arange(len(centers))
    while len(left) > MOST_MEMBERS:
        size = min(
            int(rng.integers(FEWEST_MEMBERS, MOST_MEMBERS + 1)),
            len(left) - FEWEST_MEMBERS // 2,
        )
        apart = squared_lengths(centers[left] - centers[rng.choice(left)])
        members, left = np.split(left[np.argsort(apart, kind="stable")], [size])
        yield members
    yield left


def build_subproblem(demand: Demand, labels: Ints, centers: Floats, members: Ints) -> Subproblem:
    """Build the subproblem of `members`, with the places that `labels` gives them."""
    inside = np.zeros(len(centers), bool)
    inside[members] = True
    rows = np.flatnonzero(inside[labels])
    local, own, others = demand.subset(rows), centers[members], centers[~inside]
    if len(others):
        closest = np.argsort(squared_distances(own, others).min(axis=0), kind="stable")
        beyond = find_nearest(local.points, others[closest[:BORDERING]])[1]
        local = replace(local, existing_distance=np.minimum(local.existing_distance, beyond))
    owners, first, second = find_two_nearest(local.points, own)
    costs = local.costs(first)
    removal_loss = sums_by(owners, local.costs(second) - costs, len(own))
    return Subproblem(members, own, rows, local, owners, first, removal_loss, float(costs.sum()))


def draw_rearranged_starts(sub: Subproblem, rng: np.random.Generator) -> Floats:
    """Draw starts that move a dispensable center to a good spot, and a few that nudge all."""
    spots, savings = _draw_spots(sub, rng)
    losses = np.minimum(sub.removal_loss / sub.total, MOST_LOSS) + LEAST_LOSS
    picks = np.resize(_shuffle_by_merit((savings[:, None] / losses).ravel(), rng), MOVES)
    spot, member = np.divmod(picks, len(losses))
    starts = np.repeat(sub.centers[None], MOVES + NUDGES, axis=0)
    starts[np.arange(MOVES), member] = spots[spot]

    served = sub.demand.weights * (sub.first < sub.demand.existing_distance)
    loads = sums_by(sub.owners, served, len(losses))
    radii = sums_by(sub.owners, served * sub.first, len(losses)) / np.maximum(loads, 1e-300)
    strength = rng.random((NUDGES, 1, 1)) * radii[:, None]
    starts[MOVES:] += strength * rng.standard_normal((NUDGES, *sub.centers.shape))
    return starts


def draw_larger_starts(sub: Subproblem, rng: np.random.Generator) -> Floats:
    """Draw starts with a center added on a good spot."""
    spots, savings = _draw_spots(sub, rng)
    chosen = spots[_shuffle_by_merit(savings, rng)[:ADDITIONS]]
    return np.array([np.vstack([sub.centers, spot]) for spot in chosen])


def list_smaller_starts(sub: Subproblem) -> Floats:
    """List starts without one of the centers that are missed least."""
    spare = np.argsort(sub.removal_loss, kind="stable")[:REMOVALS]
    return np.array([np.delete(sub.centers, member, axis=0) for member in spare])


def _draw_spots(sub: Subproblem, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Draw costly places, with the share of the total that a center on each would save."""
    demand = sub.demand
    spots = demand.points[np.unique(draw(demand.costs(sub.first), SPOTS, rng))]
    spots = demand.space.confine(spots)
    paid = demand.trip_sum.cost(np.minimum(sub.first, demand.existing_distance))
    offered = demand.trip_sum.table(spots, demand.points)
    savings = np.einsum("sn,n->s", np.maximum(paid - offered, 0), demand.weights)
    return spots, savings / sub.total


def _shuffle_by_merit(merits: Floats, rng: np.random.Generator) -> Ints:
    """Draw a random order, with odds that grow with the square of the merit."""
    return np.argsort(-(merits**2) / rng.exponential(size=len(merits)), kind="stable")
