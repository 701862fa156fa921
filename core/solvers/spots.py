"""Problems with free centers, and the candidates that stand in for them where sites are needed."""

from __future__ import annotations

from dataclasses import replace

from ..arrays import Floats, Ints
from ..errors import TooFewPlaces
from ..model.candidates import list_usable_candidates
from ..model.problem import Problem
from ..model.solution import NO_SITE, Solution
from ..progress import Progress
from ..travel.straight import Straight


def has_free_centers(problem: Problem) -> bool:
    """Whether new centers need no site, but may stand anywhere in the space."""
    return problem.sites.anywhere and isinstance(problem.travel, Straight)


def check_enough_places(problem: Problem) -> None:
    """Raise `TooFewPlaces` if some new center could have no demand of its own."""
    if problem.new_count > (most := problem.max_new):
        raise TooFewPlaces(problem.new_count, most)


def with_spots(problem: Problem, spots: Floats) -> Problem:
    """Return the problem with candidates at these positions."""
    sites = problem.sites.with_candidates(spots)
    return replace(problem, sites=sites, travel=Straight(sites.points))


def with_places_as_spots(problem: Problem, progress: Progress) -> Problem:
    """Return the problem with a candidate on each place of demand, or as near as is allowed.

    They are in the order that named candidates get, so the search is the same as with those.
    """
    named = with_spots(problem, problem.demand.space.confine(problem.demand.points, progress))
    named = replace(named, sites=replace(named.sites, anywhere=False))
    spots = named.sites.points[list_usable_candidates(named)]
    if len(spots) < problem.new_count:
        raise TooFewPlaces(problem.new_count, len(spots))
    return with_spots(problem, spots)


def place_on_sites(problem: Problem, solution: Solution) -> tuple[Problem, Ints]:
    """Give each free center a site. Returns the problem with those, and the new centers' sites."""
    if NO_SITE not in solution.new:
        return problem, solution.new
    built = with_spots(problem, solution.new_centers)
    return built, built.sites.candidates
