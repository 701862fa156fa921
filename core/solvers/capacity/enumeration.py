"""The optimal choice of sites under capacity, by trying each. It suits a few rows and sites."""

from __future__ import annotations

from itertools import combinations, product
from math import comb

import numpy as np

from ...arrays import Floats, Ints
from ...model.problem import Problem
from ...progress import Progress
from . import exact, tuning
from .single_source import rank_of
from .transportation import Amounts


def can_enumerate(problem: Problem, row_count: int, candidates: Ints) -> bool:
    """Whether trying every choice takes about as long as a search would, or less."""
    if row_count > tuning.EXACT_ROWS:
        return False
    # Choices that begin alike share their work. This counts the distinct beginnings.
    closures = comb(len(problem.sites.closable) + 1, problem.kept_count)
    steps = closures * comb(len(candidates) + 1, problem.new_count)
    return steps * (3**row_count + tuning.EXACT_OVERHEAD) <= tuning.EXACT_WORK


def best_sites(
    problem: Problem, sites: Ints, costs: Floats, amounts: Amounts, progress: Progress
) -> Ints:
    """The columns of the (n, s) `costs` to open. `sites` are the existing ones and candidates."""
    every, capacities = problem.sites, problem.sites.capacity(sites)
    required, closable, candidates = (
        np.flatnonzero(np.isin(sites, kind)).tolist()
        for kind in (every.required, every.closable, every.candidates)
    )
    alone = [exact.subset_costs(each, amounts, limit) for each, limit in zip(costs.T, capacities)]
    kept, new = (
        combinations(closable, problem.kept_count),
        combinations(candidates, problem.new_count),
    )
    choices = [[*required, *staying, *added] for staying, added in product(kept, new)]
    ranks: list[tuple[float, float]] = []
    opened: list[int] = []
    together = [exact.no_centers(len(amounts))]  # one entry for each beginning of `opened`
    for choice in choices:
        while opened != choice[: len(opened)]:
            del opened[-1], together[-1]
        for column in choice[len(opened) :]:
            progress(len(ranks) / len(choices))
            opened.append(column)
            together.append(exact.add_center(together[-1], alone[column]))
        subset = exact.best_subset(together[-1], amounts)
        served = exact.membership(len(amounts))[subset]
        reaching = np.isfinite(costs[:, choice].min(axis=1))
        cost = together[-1][subset] + problem.fees(sites[choice]).sum()
        ranks.append(rank_of(problem, amounts, served, reaching, cost))
    return np.array(choices[ranks.index(min(ranks))], np.intp)
