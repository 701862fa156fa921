"""A problem as a table of a bounded size, and the places that the table stands for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..errors import Unreachable
from ..model.objectives import Standing
from ..model.problem import Problem
from ..progress import Progress
from ..travel.costs import Costs
from . import tuning
from .polish import polish
from .selection import with_penalties


@dataclass(frozen=True)
class Instance:
    """A problem's costs, built once for any number of new centers."""

    places: Costs  # those that can reach some site
    usable: Ints  # the sites that may be chosen: candidates, and closable ones to keep
    cells: Costs  # the table's rows
    starts: Ints  # each cell's first place
    columns: Ints  # the table's sites
    table: Floats  # weighted
    fine: Costs | None  # what a choice is polished on; None if the table holds everything

    @classmethod
    def of(cls, problem: Problem, usable: Ints, progress: Progress) -> Instance:
        """For up to the problem's number of new centers."""
        here = progress.at(0)
        places = Costs.of(problem, problem.demand, here)
        if np.isinf(places.fallback).any():
            hopeless = np.isinf(places.paid(usable, here))
            if hopeless.all():
                raise Unreachable
            places = places.subset(~hopeless) if hopeless.any() else places
        least = tuning.CELLS_PER_CENTER * (problem.new_count + problem.kept_count)
        size = max(tuning.TABLE // min(len(usable), tuning.WIDEST), least)
        cells, starts = places.coreset(size, here)
        columns = usable
        if problem.sites.anywhere and problem.new_count:
            closable = np.intersect1d(usable, problem.sites.closable)
            spots = np.setdiff1d(usable, closable)
            columns = cells.shortlist(spots, max(tuning.SHORTLIST // len(cells), least))
            # There must be enough to choose from.
            columns = np.union1d(columns, np.append(closable, spots[: problem.new_count]))
        table = cells.table(columns, progress)
        table *= cells.weights[:, None]
        whole = len(cells) == len(places) and len(columns) == len(usable)
        fine = None if whole else places.coreset(tuning.POLISH_PLACES, progress.at(1))[0]
        return cls(places, usable, cells, starts, columns, table, fine)

    @cached_property
    def penalized(self) -> Floats:
        """The table, with the problem's penalty where a cell has no route to a site."""
        return with_penalties(self.table, self.cells.weights * self.cells.penalty)

    @property
    def unavoidable(self) -> float:
        """The penalty of the demand that reaches no site at all, which the table leaves out."""
        places, demand = self.places, self.places.problem.demand
        if len(places) == len(demand) or np.isinf(places.penalty):
            return 0
        return float(demand.weights.sum() - places.weights.sum()) * places.penalty

    def unweighted(self) -> Floats:
        """The table for one unit of demand in each cell."""
        return self.table / self.cells.weights[:, None]

    def slots(self, sites: Ints) -> Ints:
        """Where these sites are among the columns."""
        return np.flatnonzero(np.isin(self.columns, sites))

    def standing(self, sites: Ints, progress: Progress) -> Standing:
        """How a choice compares on the places, for an objective whose cost is the distance."""
        places = self.places
        paid, problem = places.paid(sites, progress), places.problem
        objective = places.demand.objective
        return objective.standing(places.weights, paid, problem.resolution, problem.penalty)

    def refined(self, chosen: Ints, rng: np.random.Generator, progress: Progress) -> Ints:
        """Sites that are at least as good for the places."""
        if self.fine is None:
            return chosen
        return polish(self.fine, chosen, self.usable, rng, progress)
