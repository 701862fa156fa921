"""The public form of a solution."""

from __future__ import annotations

from dataclasses import dataclass

from .arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Result:
    """Where the centers are and which serves each point.

    Attributes:
        centers: (k, d). The fixed centers as given, then the new ones by falling demand.
            On a cost matrix d is 0, and `sites` says where they are.
        labels: (n,) each point's row in `centers`, or -1 if it can reach none or is left out.
        distances: (n,) from each point to its center; infinite without one.
        sse: the sum of weight × distance², over the points that have a center.
        fixed_count: how many of `centers` are fixed.
        converged: false if the iteration limit stopped the run.
        sites: each new center's row among the candidates, or its column of a cost matrix.
            None for centers that stand anywhere.
        gap: with candidates, the objective is at most this fraction from the optimum.
            None where there is no proof.
        nearest_served: false if capacity sends some points past their nearest center.
        unserved_cost: the length of trip that weight without a center counted as, in the choice
            of sites and in `gap`. None if that played no part.
    """

    centers: Floats
    labels: Ints
    distances: Floats
    sse: float
    fixed_count: int
    converged: bool = True
    sites: Ints | None = None
    gap: float | None = None
    nearest_served: bool = True
    unserved_cost: float | None = None

    def __post_init__(self) -> None:
        for array in (self.centers, self.labels, self.distances):
            array.setflags(write=False)
