"""The costs between places and sites. The solvers for sites see demand and travel through this."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import NO_CENTER, Floats, Ints, Mask
from ..geometry.places import Places
from ..model.coreset import build_coreset, central_places, split_into_cells
from ..model.demand import Demand
from ..model.problem import Problem
from ..model.states import add_sites, find_horizon, measure_open_states
from ..model.travel import Block, Travel
from ..objectives.base import MultiCenterObjective, Objective, Score, TripSum
from ..progress import Progress
from .roads.network import Network
from .second_nearest import measure_to_others
from .straight import Straight, measure_to_centers


@dataclass(frozen=True)
class Costs:
    """What one unit of demand at each of some places would pay at each site."""

    problem: Problem
    demand: Demand
    # This is the trip to the nearest required site. No place ever pays for a longer one.
    existing_distance: Floats
    trip_sum: TripSum  # It turns distances into costs.
    # Where more than the nearest center matters, these are the states with the required sites open.
    existing_states: Floats | None = None

    @classmethod
    def of(cls, problem: Problem, demand: Demand, progress: Progress) -> Costs:
        """The costs of some places, capped at what each pays at its nearest required site."""
        distances = np.full(len(demand), np.inf)
        if len(required := problem.sites.required):
            distances = problem.travel.nearest(demand, required, progress).distances
        objective, states = problem.objective, None
        if isinstance(objective, MultiCenterObjective):
            states = measure_open_states(problem, objective, demand, required, progress)
        return cls(problem, demand, distances, demand.trip_sum, states)

    @classmethod
    def uncapped(cls, problem: Problem, demand: Demand) -> Costs:
        """The full costs of some places, for when a required site may not take all that is near."""
        demand = demand.ignoring_existing()
        return cls(problem, demand, demand.existing_distance, demand.trip_sum)

    def __len__(self) -> int:
        return len(self.demand)

    @property
    def weights(self) -> Floats:
        """The demand at each place."""
        return self.demand.weights

    @cached_property
    def existing_cost(self) -> Floats:
        """What a unit of demand at each place pays at its nearest required site."""
        return self.trip_sum.cost(self.existing_distance)

    @property
    def penalty(self) -> float:
        """What a unit of demand pays if it has no center. See `Problem.penalty`."""
        return self.trip_sum.cost_of_unserved(self.problem.penalty)

    def priced_by(self, trip_sum: TripSum) -> Costs:
        """A copy in which trips cost what this objective says."""
        return replace(self, trip_sum=trip_sum)

    def subset(self, which: Ints | Mask) -> Costs:
        """The costs of some of the places."""
        states = None if self.existing_states is None else self.existing_states[which]
        demand, distances = self.demand.subset(which), self.existing_distance[which]
        return Costs(self.problem, demand, distances, self.trip_sum, states)

    def nearest(self, sites: Ints, progress: Progress) -> tuple[Ints, Floats]:
        """Each place's nearest among `sites`, and its cost there, which is not capped."""
        if not len(sites):
            return np.full(len(self), NO_CENTER, np.int32), np.full(len(self), np.inf)
        labels, distances = self.problem.travel.nearest(self.demand, sites, progress)
        return labels, self.trip_sum.cost(distances)

    def second_nearest(self, sites: Ints, labels: Ints, progress: Progress) -> Floats:
        """Each place's cost at the nearest of `sites`, other than the one that its label names."""
        trips = measure_second_nearest(self.problem.travel, self.demand, sites, labels, progress)
        return self.trip_sum.cost(trips)

    def trips(self, chosen: Ints, progress: Progress) -> Floats:
        """Each place's distance to the nearest of the required and the `chosen` sites."""
        if not len(chosen):
            return self.existing_distance
        distances = self.problem.travel.nearest(self.demand, chosen, progress).distances
        return np.minimum(distances, self.existing_distance)

    def states(self, chosen: Ints, progress: Progress) -> Floats:
        """Each place's state under the objective, with the required and the `chosen` sites open."""
        if self.existing_states is None:
            return self.trips(chosen, progress)
        return add_sites(self.problem, self.demand, self.existing_states, chosen, progress)

    def score(self, objective: Objective, chosen: Ints, progress: Progress) -> Score:
        """How a choice of sites ranks on these places. Lower is better."""
        problem, trips = self.problem, self.trips(chosen, progress)
        states = trips if self.existing_states is None else self.states(chosen, progress)
        value = objective.value(self.weights, states, problem.resolution, problem.penalty)
        value += float(problem.fees(chosen).sum())
        return objective.score(self.weights, trips, value, problem.penalty)

    def blocks(self, sites: Ints, under: Floats, progress: Progress) -> Iterator[Block]:
        """Yield blocks that together hold every cost that is less than the place's `under`."""
        within = self.trip_sum.reach(np.maximum(under, 0))
        for block in self.problem.travel.blocks(self.demand, sites, within, progress):
            yield block._replace(values=self.trip_sum.cost(block.values))

    def table(self, sites: Ints, progress: Progress) -> Floats:
        """The (places, sites) costs, capped at `existing_cost`. No route is an infinite trip."""
        caps = self.existing_cost
        table = np.repeat(caps[:, None], len(sites), axis=1)
        for rows, columns, costs in self.blocks(sites, caps, progress):
            table[np.ix_(rows, columns)] = np.minimum(costs, caps[rows, None])
        return table

    def distances(self, sites: Ints, progress: Progress) -> Floats:
        """The (sites, places) distances. One that could change no trip or state may be too long."""
        within = self.existing_distance
        if self.existing_states is not None:
            within = np.maximum(within, find_horizon(self.problem, self.existing_states[:, 0]))
        table = np.full((len(sites), len(self)), np.inf)
        if not len(sites):
            return table
        for rows, columns, trips in self.problem.travel.blocks(
            self.demand, sites, within, progress
        ):
            table[np.ix_(columns, rows)] = trips.T
        return table

    def coreset(self, size: int, progress: Progress) -> tuple[Costs, Ints]:
        """The costs of at most `size` cells, and each cell's first place.

        A cell's trips start at its mean in straight lines, and otherwise at its most central place.
        They start there too where a state sums up many centers, which is dear to measure again.
        """
        if len(self) <= size or not self.demand.points.size:
            return self, np.arange(len(self))
        # Where only the nearest center matters, cells need little detail beside a required one.
        demand = self.demand if self.existing_states is None else self.demand.ignoring_existing()
        (starts,) = split_into_cells(demand, [size], progress)
        cells = build_coreset(demand, starts)
        central = central_places(demand, starts, cells.points)
        if self.existing_states is not None:
            some = self.subset(central)
            return replace(some, demand=replace(some.demand, weights=cells.weights)), starts
        cells = replace(cells, rows=self.demand.rows[central])
        if np.isinf(self.existing_distance).all():
            return Costs(self.problem, cells, np.full(len(cells), np.inf), self.trip_sum), starts
        return Costs.of(self.problem, cells, progress).priced_by(self.trip_sum), starts


def measure_table(
    travel: Travel, places: Places, sites: Ints, within: Floats, progress: Progress
) -> Floats:
    """Measure the (places, sites) distances. One beyond its place's `within` may be too long."""
    table = np.full((len(places), len(sites)), np.inf)
    for rows, columns, distances in travel.blocks(places, sites, within, progress):
        table[np.ix_(rows, columns)] = distances
    return table


def measure_second_nearest(
    travel: Travel, places: Places, sites: Ints, labels: Ints, progress: Progress
) -> Floats:
    """Each place's trip to the nearest of `sites`, other than the one that its label names."""
    if isinstance(travel, Straight) and len(sites) > 1:
        centers = travel.points[sites]
        one, other = cKDTree(centers).query(places.points, 2)[1].T
        seconds = np.where(one == labels, other, one)
        return measure_to_centers(places, centers, seconds, progress).distances
    if isinstance(travel, Network) and len(sites) > 1:
        return travel.second_nearest(places, sites, labels, progress)

    def measure(some: Ints) -> Floats:
        return travel.nearest(places, sites[some], progress).distances

    return measure_to_others(measure, len(sites), labels)
