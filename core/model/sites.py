"""Where centers stand, or may stand."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints


class Status(IntEnum):
    """What may become of a site."""

    REQUIRED = 0  # This existing facility stays open.
    CANDIDATE = 1  # This site may get a new center.
    CLOSABLE = 2  # This existing facility may close.
    CLOSED = 3  # This closed facility or barred candidate takes no further part.
    PROPOSED = 4  # This is a new center in a plan that is to be evaluated. Searches ignore it.
    RIVAL = 5  # This competitor's store draws demand, but is never one of a solution's centers.


@dataclass(frozen=True)
class Sites:
    """Existing facilities, then the other sites. All other code knows a site by its index here.

    Attributes:
        points: (s, d) The sites' positions.
        status: (s,) The `Status` of each.
        capacities: (s,) The capacity of each, which is infinite where there is no limit.
        anywhere: False if new centers must stand on candidates that the caller named.
        new_capacity: The capacity of a new center that may stand anywhere.
        opening_costs: The money for a new center, as one number for all or one for each site.
        barred: The candidates and proposed sites that no search may choose.
        sizes: How attractive a store is on each site. Sites that are added later have no entry.
        new_size: The size of a store on a site without an entry, and of a free center.
    """

    points: Floats
    status: Ints
    capacities: Floats
    anywhere: bool
    new_capacity: float = np.inf
    opening_costs: Floats | float = 0.0
    barred: tuple[int, ...] = ()
    sizes: Floats | None = None
    new_size: float = 1.0

    @classmethod
    def of(cls, existing: Floats, candidates: Floats | None = None) -> Sites:
        """Make sites without a capacity. Without `candidates`, new centers may stand anywhere."""
        points = existing if candidates is None else np.vstack([existing, candidates])
        status = np.where(np.arange(len(points)) < len(existing), Status.REQUIRED, Status.CANDIDATE)
        return cls(points, status, np.full(len(points), np.inf), anywhere=candidates is None)

    def with_capacities(self, existing: Floats | float, new: Floats | float) -> Sites:
        """Return a copy with these capacities, given as one number for all or one for each."""
        capacities, is_new = np.empty(len(self.points)), self.status == Status.CANDIDATE
        capacities[~is_new], capacities[is_new] = existing, new
        return replace(self, capacities=capacities, new_capacity=float(np.max(new, initial=0)))

    def capacity(self, rows: Ints) -> Floats:
        """Return the capacity of a center on each of these sites, or anywhere for NO_SITE."""
        return np.append(self.capacities, self.new_capacity)[rows]

    def with_opening_costs(self, money: Floats | float) -> Sites:
        """Return a copy with one opening cost for any new center, or one for each candidate."""
        if not np.ndim(money):
            return replace(self, opening_costs=float(money))
        costs = np.zeros(len(self.points))
        costs[self.candidates] = money
        return replace(self, opening_costs=costs)

    def with_candidates(self, points: Floats) -> Sites:
        """Return a copy with candidates at these points, which stand in for anywhere."""
        return replace(
            self,
            points=np.vstack([self.points, points]),
            status=np.append(self.status, np.full(len(points), Status.CANDIDATE)),
            capacities=np.append(self.capacities, np.full(len(points), self.new_capacity)),
        )

    def with_proposed(
        self, points: Floats, capacities: Floats | None = None, money: Floats | float = 0.0
    ) -> Sites:
        """Return a copy with the new centers of a proposed plan added at the end.

        They hold what any new center does, unless they have `capacities`. `money` is their
        opening cost where the candidates have their own.
        """
        costs, each = self.opening_costs, np.ones(len(points))
        limits = self.new_capacity * each if capacities is None else capacities
        return replace(
            self,
            points=np.vstack([self.points, points]),
            status=np.append(self.status, np.full(len(points), Status.PROPOSED)),
            capacities=np.append(self.capacities, limits),
            opening_costs=np.append(costs, money * each) if np.ndim(costs) else costs,
        )

    def with_rivals(self, points: Floats) -> Sites:
        """Return a copy with competitors' stores at these points added at the end."""
        rivals = len(self.points) + np.arange(len(points))
        return self.with_proposed(points).with_status(rivals, Status.RIVAL)

    def with_sizes(self, sizes: Floats, new_size: float) -> Sites:
        """Return a copy with a size for each site, and one for a store that may stand anywhere."""
        every = np.append(sizes, new_size)
        if np.shape(sizes) != self.status.shape or not (np.isfinite(every) & (every >= 0)).all():
            raise ValueError("each store must have one size, which is finite and not negative")
        return replace(self, sizes=sizes, new_size=new_size)

    def size(self, rows: Ints) -> Floats:
        """Return the size of a store on each of these sites, or anywhere for NO_SITE."""
        sizes = np.append([] if self.sizes is None else self.sizes, self.new_size)
        return sizes[np.minimum(rows, len(sizes) - 1)]

    def with_status(self, rows: Ints, status: Status) -> Sites:
        """Return a copy in which some sites have another status."""
        marked = self.status.copy()
        marked[rows] = status
        return replace(self, status=marked)

    def with_barred(self, rows: Ints) -> Sites:
        """Return a copy in which no search may choose these sites."""
        left = self.with_status(np.intersect1d(rows, self.candidates), Status.CLOSED)
        return replace(left, barred=tuple(rows.tolist()))

    def opening_cost(self, new: Ints) -> Floats:
        """Return the money for a new center on each of these sites, or anywhere for NO_SITE."""
        costs = np.asarray(self.opening_costs)
        return costs[new] if costs.ndim else np.full(len(new), costs)

    @cached_property
    def opening_costs_differ(self) -> bool:
        """Whether the sites for new centers differ in their opening costs."""
        costs = np.asarray(self.opening_costs)
        return bool(costs.ndim) and len({*costs[self.candidates], *costs[self.proposed]}) > 1

    @property
    def proposed(self) -> Ints:
        """The indices of a proposed plan's new centers."""
        return np.flatnonzero(self.status == Status.PROPOSED)

    @property
    def rivals(self) -> Ints:
        """The indices of the competitors' stores."""
        return np.flatnonzero(self.status == Status.RIVAL)

    @property
    def existing(self) -> Ints:
        """The indices of the facilities that are open today."""
        return np.flatnonzero(np.isin(self.status, (Status.REQUIRED, Status.CLOSABLE)))

    @property
    def closable(self) -> Ints:
        """The indices of the existing facilities that may close."""
        return np.flatnonzero(self.status == Status.CLOSABLE)

    @property
    def required(self) -> Ints:
        """The indices of the sites that are open in every solution."""
        return np.flatnonzero(self.status == Status.REQUIRED)

    @property
    def candidates(self) -> Ints:
        """The indices of the sites that may get a new center."""
        return np.flatnonzero(self.status == Status.CANDIDATE)
