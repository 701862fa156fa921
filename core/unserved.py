"""What demand without a center counts as: one long trip.

A plan that must reach as much demand as it can gives a city's only new center to one islander. So
the solvers charge each unit of unserved demand a long trip, and weigh that like any other.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints, squared_lengths
from .geometry.nearest import find_nearest
from .geometry.strays import find_strays, measure_from_median
from .model.problem import Problem
from .progress import Progress
from .travel.straight import Straight

# Trips are measured to this many sites, spread over the area. Each costs one search of the roads.
PROBES = 12
LONGEST_TRIPS = 2  # The default is this many times the longest trip, so a center always helps.


def with_unserved_penalty(problem: Problem, progress: Progress) -> Problem:
    """Return the problem with its `unserved_penalty` set, unless it already is."""
    if problem.unserved_penalty is not None:
        return problem
    if not problem.objective.CHARGES_UNSERVED:
        return replace(problem, unserved_penalty=np.inf)
    set_for_a_shortfall = (
        problem.unserved_cost is not None and problem.shortfall and problem.has_capacity
    )
    # Without a penalty, a plan that serves more would outrank one that covers more.
    covering = problem.objective.MAXIMIZED and problem.has_capacity
    if set_for_a_shortfall or covering or _choice_decides_routes(problem, progress):
        return replace(problem, unserved_penalty=unserved_trip_length(problem, progress))
    return replace(problem, unserved_penalty=np.inf)


def unserved_trip_length(problem: Problem, progress: Progress) -> float:
    """Return the caller's `unserved_cost`, or else about twice the longest trip across the area."""
    if problem.unserved_cost is not None:
        return problem.unserved_cost
    if math.isfinite(problem.penalty):
        return problem.penalty
    return measure_long_trip(problem, progress)


def measure_long_trip(problem: Problem, progress: Progress) -> float:
    """Measure about twice the longest trip across the area."""
    travel, sites = problem.travel, _list_area_sites(problem)
    if isinstance(travel, Straight):
        corners = _choose_far_apart(_list_area_points(problem, sites))
        travel, sites = Straight(corners), np.arange(len(corners))
    else:
        sites = _choose_probes(problem, sites)
    longest, everywhere = np.zeros(len(problem.demand)), np.full(len(problem.demand), np.inf)
    for rows, _, trips in travel.blocks(problem.demand, sites, everywhere, progress):
        found = trips.max(axis=1, where=np.isfinite(trips), initial=0)
        longest[rows] = np.maximum(longest[rows], found)
    return _round_up(LONGEST_TRIPS * float(longest[~find_strays(longest)].max()) or 1)


def _choice_decides_routes(problem: Problem, progress: Progress) -> bool:
    """Tell whether some demand reaches a center with one choice of sites but not with another."""
    travel, sites = problem.travel, problem.sites
    if isinstance(travel, Straight) or not (problem.new_count or problem.close_count):
        return False
    staying = sites.required if problem.close_count else sites.existing
    choices = sites.closable if problem.close_count else staying[:0]
    if problem.new_count:
        choices = np.concatenate([choices, sites.candidates, sites.proposed])
    places = problem.demand
    if len(staying):
        places = places.subset(np.isinf(travel.nearest(places, staying, progress).distances))
    if not len(places) or len(choices) < 2:
        return False
    places = places.subset(np.isfinite(travel.nearest(places, choices, progress).distances))
    if not len(places):
        return False
    probes, routes = _choose_probes(problem, choices), 0
    for block in travel.blocks(places, probes, np.full(len(places), np.inf), progress):
        routes += int(np.count_nonzero(np.isfinite(block.values)))
    return routes < len(places) * len(probes)


def _list_area_sites(problem: Problem) -> Ints:
    """List the sites that belong to the question. Proposed ones count if there are no others."""
    sites = problem.sites
    new = sites.candidates if len(sites.candidates) or sites.anywhere else sites.proposed
    return np.append(sites.existing, new)


def _list_area_points(problem: Problem, sites: Ints) -> Floats:
    """List the positions of the demand and of the sites that the caller named, without strays."""
    named = sites[np.isin(sites, problem.sites.existing)] if problem.sites.anywhere else sites
    points = np.vstack([problem.demand.points, problem.sites.points[named]])
    return points[~find_strays(measure_from_median(points))]


def _choose_probes(problem: Problem, sites: Ints) -> Ints:
    """Choose a few sites from all over the area, or all of a matrix, where any may be farthest."""
    if not problem.travel.by_position:
        return sites
    corners = _choose_far_apart(_list_area_points(problem, sites))
    return sites[np.unique(find_nearest(corners, problem.sites.points[sites])[0])]


def _choose_far_apart(points: Floats) -> Floats:
    """Choose the most central point, and then each time the one farthest from those chosen."""
    chosen, apart = [int(measure_from_median(points).argmin())], np.full(len(points), np.inf)
    for _ in range(PROBES - 1):
        apart = np.minimum(apart, squared_lengths(points - points[chosen[-1]]))
        chosen.append(int(apart.argmax()))
    return points[chosen]


def _round_up(length: float) -> float:
    """Round up to two digits, which read well and seldom change when a few features do."""
    step = 10.0 ** (math.floor(math.log10(length)) - 1)
    return float(f"{math.ceil(round(length / step, 9)) * step:.3g}")
