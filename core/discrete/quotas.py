"""Which sets of a table's columns may be chosen, and what each column costs in itself."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..model.problem import Problem
from ..model.sites import Status


@dataclass(frozen=True)
class Quotas:
    """So many columns from each group: the new sites, and the closable ones that stay."""

    groups: Ints  # (c,)
    counts: tuple[int, ...]  # for each group
    fees: Floats  # (c,) opening costs, in the table's unit

    @classmethod
    def plain(cls, count: int, width: int) -> Quotas:
        """Any `count` of `width` columns, free of charge."""
        return cls(np.zeros(width, np.intp), (count,), np.zeros(width))

    @classmethod
    def of(cls, problem: Problem, sites: Ints) -> Quotas:
        """The problem's own, for a table of these sites."""
        groups = (problem.sites.status[sites] == Status.CLOSABLE).astype(np.intp)
        return cls(groups, (problem.new_count, problem.kept_count), problem.fees(sites))

    @property
    def count(self) -> int:
        """How many columns are chosen in all."""
        return sum(self.counts)

    def take(self, columns: Ints) -> Quotas:
        """The same for a table of some of the columns."""
        return Quotas(self.groups[columns], self.counts, self.fees[columns])

    def best(self, merits: Floats, multiple: int = 1) -> Ints:
        """The choice with the most merit, or one of a `multiple` of each count."""
        ranked = np.argsort(-merits, kind="stable")
        groups = self.groups[ranked]
        return np.concatenate(
            [ranked[groups == group][: multiple * count] for group, count in enumerate(self.counts)]
        )

    def shortfalls(self, merits: Floats) -> Floats:
        """How much merit the best choice loses if it must hold each column."""
        best, least = self.best(merits), np.full(len(self.counts), np.inf)
        np.minimum.at(least, self.groups[best], merits[best])
        return np.maximum(least[self.groups] - merits, 0)

    def barred(self) -> Floats:
        """(groups, c): 0 where a column may replace one of that group, and otherwise infinite."""
        return np.where(np.arange(len(self.counts))[:, None] == self.groups, 0, np.inf)

    def unfilled(self, chosen: Ints) -> Ints:
        """The columns that may be added to `chosen`."""
        room = np.bincount(self.groups[chosen], minlength=len(self.counts)) < self.counts
        allowed = room[self.groups]
        allowed[chosen] = False
        return np.flatnonzero(allowed)
