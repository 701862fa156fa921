"""The optimal choice of sites under capacity, by complete enumeration, for a few rows and sites.

1. List every choice of closable sites to keep and of candidates to open, in lexicographic order.
2. Allocate each by the dynamic program in `exact`. Choices with a common prefix share its tables.
3. Take the choice with the best score.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product
from math import comb

import numpy as np

from ...arrays import Floats, Ints
from ...model.problem import Problem
from ...model.sites import Status
from ...objectives.base import Score
from ...progress import Progress
from . import tuning
from .allocation import exact
from .allocation.transportation import Amounts
from .single_source import compute_score


def can_enumerate(problem: Problem, row_count: int, candidates: Ints) -> bool:
    """Whether trying every choice takes about as long as a search would, or less."""
    if row_count > tuning.EXACT_ROWS:
        return False
    # The work is one step of the dynamic program for each distinct prefix of a choice.
    closures = comb(len(problem.sites.closable) + 1, problem.kept_count)
    steps = closures * comb(len(candidates) + 1, problem.new_count)
    return steps * (3**row_count + tuning.ENUMERATION_OVERHEAD) <= tuning.ENUMERATION_WORK


def choose_best_sites(
    problem: Problem, sites: Ints, costs: Floats, amounts: Amounts, progress: Progress
) -> Ints:
    """Return the columns of the (n, s) `costs` to open. `sites` has the site of each column."""
    capacities = problem.sites.capacity(sites)
    alone = [exact.subset_costs(each, amounts, limit) for each, limit in zip(costs.T, capacities)]
    choices = list_choices(problem, problem.sites.status[sites])
    scores: list[Score] = []
    for choice, together in combine_choices(choices, alone, progress):
        subset = exact.best_subset(together, amounts)
        served = exact.subset_members(len(amounts))[subset]
        has_route = np.isfinite(costs[:, choice].min(axis=1))
        cost = together[subset] + problem.fees(sites[choice]).sum()
        scores.append(compute_score(problem, amounts, served, has_route, cost))
    return np.array(choices[scores.index(min(scores))], np.intp)


def list_choices(problem: Problem, status: Ints) -> list[list[int]]:
    """List every choice of open columns, given the `status` of each (step 1)."""
    required, closable, candidates = (
        np.flatnonzero(status == kind).tolist()
        for kind in (Status.REQUIRED, Status.CLOSABLE, Status.CANDIDATE)
    )
    kept = combinations(closable, problem.kept_count)
    new = combinations(candidates, problem.new_count)
    return [[*required, *staying, *added] for staying, added in product(kept, new)]


def combine_choices(
    choices: list[list[int]], alone: list[Floats], progress: Progress, join: np.ufunc = np.add
) -> Iterator[tuple[list[int], Floats]]:
    """Step 2: yield each choice, with the least cost of each subset of the rows at its centers."""
    opened: list[int] = []
    # This holds one table for each prefix of the choice.
    together = [exact.initial_costs(len(alone[0]).bit_length() - 1)]
    for choice in choices:
        while opened != choice[: len(opened)]:
            del opened[-1], together[-1]
        for column in choice[len(opened) :]:
            progress()
            opened.append(column)
            together.append(exact.add_center(together[-1], alone[column], join))
        yield choice, together[-1]
