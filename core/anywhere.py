"""Centers anywhere on straight lines, for the questions that need both engines.

Covering, the longest trip and closures are choices, which the discrete engine makes. It chooses
among the demand's own places first, so the answer is no worse than with those as candidates. Then
the centers move freely, and it chooses again among spots that may do better.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .arrays import Floats
from .continuous import engine as continuous
from .continuous.aims import centered, settled, trips
from .discrete import engine as discrete
from .discrete.aims import Aim
from .discrete.selection import Effort
from .discrete.tuning import AIM_SERIES_EFFORT
from .errors import TooFewPlaces
from .geometry.borders import rim_centers_in
from .geometry.places import Places
from .model.coreset import cells, coreset
from .model.demand import Demand
from .model.options import Options
from .model.problem import Problem
from .model.solution import Solution, standing
from .progress import Progress
from .travel.costs import Costs, usable_candidates
from .travel.straight import Straight, straight_problem

RIM_SPOTS = 2500  # in one round: every spot that matters for 50 places, and a table that is quick
RIM_ROUNDS = 8  # each draws other spots; later ones rarely gain
RIM_WORK = 25_000_000  # pairs of a place and a spot in all rounds; dense places need no rim spots
RIM_EFFORT = 0.2  # a round starts from a good choice
RIM_MARGIN = 1e-6  # inside the radius, so that rounding leaves the rim's places covered
RIM_CUT = 1e-4  # the least share by which a round tries to shorten the longest trip
RIVAL_CLOSURES = 3  # runners-up among spots, which may win once the new centers move freely
CLOSING_CELLS = 50  # of spread demand for each center: enough to tell what closing it costs,
LEAST_CLOSING_CELLS = 10_000  # and so many are quick


def with_spots(problem: Problem, spots: Floats) -> Problem:
    """The problem with these spots as its candidates."""
    sites = problem.sites.with_candidates(spots)
    return replace(problem, sites=sites, travel=Straight(sites.points))


def place_and_close(problem: Problem, options: Options, progress: Progress) -> Solution:
    """Choose closures and new centers together, for the least sum of trips."""
    among = _on_places(_coarse(problem, progress.at(0)), progress)
    first = discrete.place(among, options, progress.part(0, 0.3))
    plans, closed = [first], first.closed(among)
    if problem.kept_count:
        rivals = closed[:RIVAL_CLOSURES]
        for site, stretch in zip(rivals, progress.part(0.3, 0.7).split(len(rivals))):
            plans.append(discrete.place(among.keeping(np.array([site])), options, stretch))
    found = []
    for plan, stretch in zip(plans, progress.part(0.7, 1).split(len(plans))):
        left, limit = problem.without(plan.closed(problem)), options.max_iterations
        found.append(continuous.finish(left, _new(plan), limit, stretch.at(0)))
        if left.new_count <= left.max_new:
            found.append(continuous.place(left, options, stretch))
    return min(found, key=partial(standing, problem))


@dataclass(frozen=True)
class Anywhere:
    """An aim's engine. `distance` is the one to cover, or None to shorten the longest trip."""

    aim: Aim
    distance: float | None

    def place(self, problem: Problem, options: Options, progress: Progress) -> Solution:
        """Open and close centers. The result is no worse than that for the least travel."""
        least_travel = place_and_close if problem.close_count else continuous.place
        starts = [
            least_travel(problem, options, progress.part(0, 0.1)),
            discrete.place(
                _on_places(problem, progress.at(0.1)), options, progress.part(0.1, 0.6), self.aim
            ),
        ]
        effort = Effort(options.seed, options.effort)
        return self._improved(problem, starts, effort, progress.part(0.6, 1))

    def series(self, problem: Problem, options: Options, progress: Progress) -> Iterator[Solution]:
        """A solution for each count from 1, until places run out."""
        if not (most := min(problem.new_count, problem.max_new)):
            return
        effort, here = Effort(options.seed, options.effort * AIM_SERIES_EFFORT), progress.at(0)
        quiet, last = Progress(lambda _: here()), None
        problem = problem.asking(most)
        least_travel = continuous.series(problem, options, quiet)
        on_places = discrete.series(_on_places(problem, quiet), options, quiet, self.aim)
        for count, here in enumerate(progress.split(most), 1):
            step, starts = problem.asking(count), [next(least_travel), next(on_places)]
            if last is not None:
                worst = problem.demand.points[trips(problem.demand, _new(last)).argmax()]
                more = np.vstack([_new(last), problem.demand.space.confine(worst)])
                starts.append(_standing_at(step, last, more, quiet))
            yield (last := self._improved(step, starts, effort, here))

    def _improved(
        self, problem: Problem, starts: list[Solution], effort: Effort, progress: Progress
    ) -> Solution:
        rng, key = np.random.default_rng(effort.seed), partial(standing, problem)
        demand, here = problem.demand, progress.at(0)
        best = self._moved(problem, starts, rng, here)
        affordable = effort.multiple * RIM_WORK / (len(demand) * RIM_SPOTS)
        effort = replace(effort, multiple=effort.multiple * RIM_EFFORT)
        for stretch in progress.split(min(int(affordable), RIM_ROUNDS)):
            radius = self.distance
            radius = best.value * (1 - RIM_CUT) if radius is None else radius
            inside = radius * (1 - RIM_MARGIN)
            far = demand.points[demand.fallback > inside]
            if not (len(far) and radius):
                break
            rim = rim_centers_in(demand.space, far, inside, RIM_SPOTS, rng)
            among = with_spots(problem, np.vstack([_new(best), rim, demand.space.confine(far)]))
            start = np.append(
                np.intersect1d(best.kept, problem.sites.closable),
                among.sites.candidates[: problem.new_count],
            )
            chosen = discrete.improve(among, start, self.aim, effort, stretch.part(0, 0.8))
            found = self._moved(problem, [chosen], rng, stretch.part(0.8, 1))
            gained, best = key(found)[:2] < key(best)[:2], min(best, found, key=key)
            if not gained and len(rim) < RIM_SPOTS:  # another round would draw the same
                break
        return best

    def _moved(
        self, problem: Problem, plans: list[Solution], rng: np.random.Generator, progress: Progress
    ) -> Solution:
        """The best of the plans, with free centers that have moved as far as that helps."""
        key, here = partial(standing, problem), progress.at(0)
        found = [_standing_at(problem, plan, _new(plan), here) for plan in plans]
        if self.distance is None:
            for plan in plans:
                centers = centered(_left(problem, plan, here), _new(plan), here)
                found.append(_standing_at(problem, plan, centers, here))
        best = min(found, key=key)
        demand = _left(problem, best, here)
        radius = trips(demand, _new(best)).max() if self.distance is None else self.distance
        centers = settled(demand, _new(best), radius, rng, progress)
        return min(best, _standing_at(problem, best, centers, progress.at(1)), key=key)


def _coarse(problem: Problem, progress: Progress) -> Problem:
    """The problem with cells for its demand, if that is spread: samples are no places to keep."""
    demand = problem.demand
    size = CLOSING_CELLS * (len(problem.sites.existing) + problem.new_count)
    if problem.spread is None or len(demand) <= (size := max(size, LEAST_CLOSING_CELLS)):
        return problem
    summary = coreset(demand, cells(demand, [size], progress)[0])
    given = Places.of(demand.space.project(summary.points), summary.weights, demand.space)
    coarse = straight_problem(given, problem.sites, demand.objective, progress)
    coarse = coarse.asking(problem.new_count).closing(problem.close_count)
    return coarse if coarse.max_new >= problem.new_count else problem


def _on_places(problem: Problem, progress: Progress) -> Problem:
    """The problem with the demand's places as candidates, in the order that named ones get."""
    named = with_spots(problem, problem.demand.space.confine(problem.demand.points, progress.at(0)))
    named = replace(named, sites=replace(named.sites, anywhere=False))
    spots = named.sites.points[usable_candidates(named)]
    if len(spots) < problem.new_count:
        raise TooFewPlaces(problem.new_count, len(spots))
    return with_spots(problem, spots)


def _new(solution: Solution) -> Floats:
    return solution.centers[solution.existing_count :]


def _left(problem: Problem, plan: Solution, progress: Progress) -> Demand:
    """The demand, with its trips to the existing facilities that the plan keeps."""
    kept = Costs.of(problem.without(plan.closed(problem)), problem.demand, progress)
    return replace(problem.demand, fallback=kept.fallback)


def _standing_at(problem: Problem, plan: Solution, new: Floats, progress: Progress) -> Solution:
    """The plan's closures, with free centers just there."""
    left = problem.without(plan.closed(problem))
    return replace(continuous.finish(left, new, 0, progress), converged=True)
