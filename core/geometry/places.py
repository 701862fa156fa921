"""Weighted points, and Morton order (Z-order), in which points with near codes lie close."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Mask, chunks
from ..progress import Progress
from .space import PLANE, Space


@dataclass(frozen=True)
class Places:
    """Locations with a weight. Each stands for one or more rows of the demand.

    Attributes:
        points: (n, d) The positions.
        weights: (n,) The summed weight of each place's rows.
        rows: (n,) One of the rows that each place stands for.
    """

    points: Floats
    weights: Floats
    rows: Ints
    space: Space

    @classmethod
    def of(cls, points: Floats, weights: Floats | None = None, space: Space = PLANE) -> Places:
        """Make one place of each row, with a weight of 1 unless one is given."""
        weights = np.ones(len(points)) if weights is None else weights
        return cls(points, weights, np.arange(len(points), dtype=np.int32), space)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def moments(self) -> Floats:
        """The (d + 1, n) terms of a weighted mean: weight × offset from place 0, then weight."""
        moments = np.empty((self.points.shape[1] + 1, len(self)))
        np.subtract(self.points.T, self.points[0, :, None], out=moments[:-1])
        moments[:-1] *= self.weights
        moments[-1] = self.weights
        return moments


def sort_in_morton_order(
    given: Places, progress: Progress, *, merge: bool
) -> tuple[Places, Ints, Ints]:
    """Sort the places. Return them, their Morton codes, and the new index of each given place.

    With `merge`, coincident places become one with their summed weight, and the result does not
    depend on the order in which they were given.
    """
    codes = morton_codes(given.points)
    progress()
    order = np.argsort(codes, kind=None if merge else "stable")
    codes = codes[order]
    progress()
    points, weights = given.points.take(order, axis=0), given.weights[order]
    is_last = np.ones(len(order) - 1, bool)
    if merge:
        is_last = _differs_from_next(points)
        # Places that share a code but differ are sorted by value, so that even the rounding of
        # their summed weight is reproducible.
        is_tied = (codes[1:] == codes[:-1]) & (is_last | (weights[1:] != weights[:-1]))
        if is_tied.any():
            run = np.concatenate([[0], np.cumsum(codes[1:] != codes[:-1])])
            rows = np.flatnonzero(np.bincount(run[1:][is_tied], minlength=run[-1] + 1)[run])
            by_value = rows[np.lexsort((weights[rows], *points[rows].T, codes[rows]))]
            for column in (order, points, weights):
                column[rows] = column[by_value]
            is_last = _differs_from_next(points)

    progress()
    starts = np.concatenate([[0], np.flatnonzero(is_last) + 1])
    new_index = np.zeros(len(order), np.int32)
    new_index[order[1:]] = np.cumsum(is_last, dtype=np.int32)
    points, weights = points.take(starts, axis=0), np.add.reduceat(weights, starts)
    places = Places(points, weights, given.rows[order[starts]], given.space)
    return places, codes[starts], new_index


def _differs_from_next(points: Floats) -> Mask:
    return np.logical_or.reduce([column[1:] != column[:-1] for column in points.T])


def morton_codes(points: Floats) -> Ints:
    """Interleave the bits of the first three coordinates of (n, d) points into 60-bit codes."""
    columns = points.T[:3]
    # A coordinate becomes an integer of 2 × `bits` bits, and a table spaces out those of each half.
    bits = 10 if len(columns) == 3 else 15
    half = np.arange(1 << bits, dtype=np.int64)  # The default integer has 32 bits on Windows.
    spaced = np.sum([((half >> bit) & 1) << (bit * len(columns)) for bit in range(bits)], axis=0)
    lows = [column.min() for column in columns]
    extent = max((column.max() - low for column, low in zip(columns, lows)), default=0)
    scale = ((1 << 2 * bits) - 1) / (extent or 1)
    codes = np.zeros(len(points), np.int64)
    for axis, (column, low) in enumerate(zip(columns, lows)):
        lower, upper = spaced << axis, spaced << (axis + bits * len(columns))
        for rows in chunks(len(points), 4):
            integers = ((column[rows] - low) * scale).astype(np.int64)
            codes[rows] |= lower.take(integers & ((1 << bits) - 1)) | upper.take(integers >> bits)
    return codes


def find_splits(codes: Ints, starts: Ints, ends: Ints) -> Ints:
    """Find the index that splits each range of the ascending `codes` as a quadtree would.

    That is where the highest bit that differs within the range turns on. A range of equal codes
    is split in the middle.
    """
    last = codes[ends - 1]
    differing = codes[starts] ^ last
    for shift in (1, 2, 4, 8, 16, 32):  # Set every bit below the highest.
        differing |= differing >> shift
    splits = np.searchsorted(codes, last & ~(differing >> 1))
    return np.where(differing > 0, splits, (starts + ends) // 2)
