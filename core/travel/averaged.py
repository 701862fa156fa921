"""Travel from whole shapes, for when a capacity sends each feature to one center."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ..arrays import NO_CENTER, Floats, Ints
from ..geometry.places import Places
from ..model.loads import allocated
from ..model.objectives import Objective
from ..model.problem import Problem, prepare
from ..model.sites import Status
from ..model.solution import Solution
from ..model.spread import Spread
from ..model.travel import Block, Travel, Trips
from ..progress import Progress
from .costs import usable_candidates
from .straight import Straight, to_nearest

TABLE = 4_000_000  # pairs of a feature and a site that are summed at once
LEAST_REACHED = 0.5  # of a shape. A center on its islet must not take the mainland's demand


@dataclass(frozen=True)
class Averaged:
    """A feature's distance is the one that costs what its samples' do on average."""

    travel: Travel  # of the samples
    spread: Spread
    objective: Objective
    by_position = False

    def resolution(self, length: float) -> float:
        return self.travel.resolution(length)

    def nearest(self, places: Places, sites: Ints, progress: Progress) -> Trips:
        trips = Trips(np.full(len(places), NO_CENTER, np.int32), np.full(len(places), np.inf))
        for _, columns, distances in self.blocks(places, sites, trips.distances, progress):
            nearer = (least := distances.min(axis=1)) < trips.distances
            trips.labels[nearer] = columns[distances.argmin(axis=1)[nearer]]
            trips.distances[nearer] = least[nearer]
        return trips

    def blocks(
        self, places: Places, sites: Ints, within: Floats, progress: Progress
    ) -> Iterator[Block]:
        if not len(places):
            return
        samples, owners = self.spread.samples_of(places.rows)
        anywhere, width = np.full(len(samples), np.inf), max(TABLE // len(places), 1)
        firsts = range(0, len(sites), width)
        for first, stretch in zip(firsts, progress.split(len(firsts))):
            some = sites[first : first + width]
            costs, reached = np.zeros((2, len(places), len(some)))
            for rows, columns, lengths in self.travel.blocks(samples, some, anywhere, stretch):
                features, slots = np.unique(owners[rows], return_inverse=True)
                shape = len(features), len(rows)
                shares = sparse.csr_matrix(
                    (samples.weights[rows], (slots, np.arange(len(rows)))), shape
                )
                ways, cells = np.isfinite(lengths), np.ix_(features, columns)
                costs[cells] += shares @ np.where(ways, self.objective.cost(lengths), 0)
                reached[cells] += shares @ ways
            means = np.where(reached < LEAST_REACHED, np.inf, costs / np.maximum(reached, 1e-300))
            columns = first + np.arange(len(some))
            yield Block(np.arange(len(places)), columns, self.objective.reach(means))


def of_features(problem: Problem, spread: Spread, progress: Progress) -> Problem:
    """The problem whose rows are the features themselves."""
    objective, sites = problem.demand.objective, problem.sites
    sites = sites.marking(np.setdiff1d(sites.candidates, usable_candidates(problem)), Status.CLOSED)
    travel = Averaged(problem.travel, spread, objective)
    whole = prepare(spread.features, sites, objective, travel, progress)
    return replace(
        problem,
        given=whole.given,
        demand=whole.demand,
        place_of_row=whole.place_of_row,
        sites=sites,
        nearest_required=whole.nearest_required,
        travel=travel,
        row_loads=spread.loads,
        spread=None,
    )


def of_samples(problem: Problem, spread: Spread, whole: Solution, progress: Progress) -> Solution:
    """The solution in which each row goes where its feature does."""

    def nearest(places: Places, among: Ints) -> Trips:
        if isinstance(problem.travel, Straight):
            return to_nearest(places, whole.centers[among], progress)
        return problem.travel.nearest(places, whole.sites[among], progress)

    given = np.arange(len(spread.owners)), whole.labels[spread.owners]
    found = allocated(problem, whole.sites, given, nearest, whole.centers)
    return replace(found, converged=whole.converged)
