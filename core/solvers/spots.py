"""Turning a problem with free centers into one with candidates, so that sites can be chosen."""

from __future__ import annotations

from dataclasses import replace

from ..arrays import Floats
from ..errors import TooFewPlaces
from ..model.candidates import usable_candidates
from ..model.problem import Problem
from ..progress import Progress
from ..travel.straight import Straight


def with_spots(problem: Problem, spots: Floats) -> Problem:
    """The problem with candidates at these positions."""
    sites = problem.sites.with_candidates(spots)
    return replace(problem, sites=sites, travel=Straight(sites.points))


def with_places_as_spots(problem: Problem, progress: Progress) -> Problem:
    """The problem with a candidate on each place of demand, or as near to it as is allowed.

    They are in the order that named candidates get, so the search is the same as with those.
    """
    named = with_spots(problem, problem.demand.space.confine(problem.demand.points, progress))
    named = replace(named, sites=replace(named.sites, anywhere=False))
    spots = named.sites.points[usable_candidates(named)]
    if len(spots) < problem.new_count:
        raise TooFewPlaces(problem.new_count, len(spots))
    return with_spots(problem, spots)
