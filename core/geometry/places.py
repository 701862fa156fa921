"""Weighted places, in an order that keeps neighbours together."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..progress import Progress
from .morton import morton_codes
from .space import PLANE, Space


@dataclass(frozen=True)
class Places:
    """Positions with a weight. Each stands for one or more of the caller's rows."""

    points: Floats  # (n, d)
    weights: Floats  # (n,)
    rows: Ints  # (n,) one of the caller's rows that each stands for
    space: Space

    @classmethod
    def of(cls, points: Floats, weights: Floats | None = None, space: Space = PLANE) -> Places:
        """The caller's rows themselves, by default with a weight of 1."""
        weights = np.ones(len(points)) if weights is None else weights
        return cls(points, weights, np.arange(len(points), dtype=np.int32), space)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def moments(self) -> Floats:
        """(d + 1, n): the weighted offsets from the first place, then the weights."""
        moments = np.empty((self.points.shape[1] + 1, len(self)))
        np.subtract(self.points.T, self.points[0, :, None], out=moments[:-1])
        moments[:-1] *= self.weights
        moments[-1] = self.weights
        return moments


def in_morton_order(given: Places, progress: Progress, *, merge: bool) -> tuple[Places, Ints, Ints]:
    """The places sorted, their codes, and where each of the `given` went.

    With `merge`, coincident places become one, and the order they came in leaves no trace.
    """
    codes = morton_codes(given.points)
    progress(0.2)
    order = np.argsort(codes, kind=None if merge else "stable")
    codes = codes[order]
    progress(0.7)
    points, weights = given.points.take(order, axis=0), given.weights[order]
    apart = np.ones(len(order) - 1, bool)
    if merge:
        apart = _differs(points)
        # Unlike rows that share a code are sorted by value, so even their sum is reproducible.
        unlike = (codes[1:] == codes[:-1]) & (apart | (weights[1:] != weights[:-1]))
        if unlike.any():
            run = np.concatenate([[0], np.cumsum(codes[1:] != codes[:-1])])
            rows = np.flatnonzero(np.bincount(run[1:][unlike], minlength=run[-1] + 1)[run])
            by_value = rows[np.lexsort((weights[rows], *points[rows].T, codes[rows]))]
            for column in (order, points, weights):
                column[rows] = column[by_value]
            apart = _differs(points)

    progress(0.9)
    starts = np.concatenate([[0], np.flatnonzero(apart) + 1])
    went = np.zeros(len(order), np.int32)
    went[order[1:]] = np.cumsum(apart, dtype=np.int32)
    places = Places(
        points.take(starts, axis=0),
        np.add.reduceat(weights, starts),
        given.rows[order[starts]],
        given.space,
    )
    return places, codes[starts], went


def _differs(points: Floats) -> Mask:
    return np.logical_or.reduce([column[1:] != column[:-1] for column in points.T])
