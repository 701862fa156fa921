"""Which sets of a table's columns may be chosen, and what it costs to open each column."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..model.problem import Problem
from ..model.sites import Status


@dataclass(frozen=True)
class Quotas:
    """A choice takes a set number of columns from each group.

    One group is the candidates for new centers. The other is the closable facilities, of which
    those that stay open are chosen. So one search decides on new sites and closures together.

    Attributes:
        groups: (c,) The group of each column.
        counts: How many columns are chosen from each group.
        fees: (c,) The opening costs, in the table's unit.
    """

    groups: Ints
    counts: tuple[int, ...]
    fees: Floats

    @classmethod
    def plain(cls, count: int, width: int) -> Quotas:
        """Allow any `count` of `width` columns, free of charge."""
        return cls(np.zeros(width, np.intp), (count,), np.zeros(width))

    @classmethod
    def of(cls, problem: Problem, sites: Ints) -> Quotas:
        """Build the problem's quotas, for a table whose columns are these sites."""
        groups = (problem.sites.status[sites] == Status.CLOSABLE).astype(np.intp)
        return cls(groups, (problem.new_count, problem.kept_count), problem.fees(sites))

    @property
    def count(self) -> int:
        """How many columns are chosen in all."""
        return sum(self.counts)

    def take(self, columns: Ints) -> Quotas:
        """Return the quotas for a table that has only these columns."""
        return Quotas(self.groups[columns], self.counts, self.fees[columns])

    def best(self, merits: Floats, multiple: int = 1) -> Ints:
        """Pick the columns with the most merit, `multiple` times as many as each group's count."""
        ranked = np.argsort(-merits, kind="stable")
        groups = self.groups[ranked]
        return np.concatenate(
            [ranked[groups == group][: multiple * count] for group, count in enumerate(self.counts)]
        )

    def forcing_losses(self, merits: Floats) -> Floats:
        """Find for each column how much merit the best choice loses if it must hold that one."""
        best, least = self.best(merits), np.full(len(self.counts), np.inf)
        np.minimum.at(least, self.groups[best], merits[best])
        return np.maximum(least[self.groups] - merits, 0)

    def barred(self) -> Floats:
        """Build a (groups, c) table that is 0 for the group's own columns, and else infinite."""
        return np.where(np.arange(len(self.counts))[:, None] == self.groups, 0, np.inf)

    def addable(self, chosen: Ints) -> Ints:
        """List the columns that may still be added to `chosen`."""
        room = np.bincount(self.groups[chosen], minlength=len(self.counts)) < self.counts
        allowed = room[self.groups]
        allowed[chosen] = False
        return np.flatnonzero(allowed)
