"""Merging coincident points into places, in an order that keeps neighbours together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, Mask, chunks
from .progress import Progress


@dataclass(frozen=True)
class Places:
    """Distinct positions along a Z-order curve. The order of the input rows leaves no trace."""

    points: Floats  # (places, d)
    weights: Floats  # (places,)
    codes: Ints  # (places,) position on the curve, ascending
    of_row: Ints  # (rows,) the place of each input row


def merge(points: Floats, weights: Floats, progress: Progress) -> Places:
    """One place for each distinct position, with the summed weight."""
    codes = _curve_codes(points)
    progress(0.2)
    order = np.argsort(codes)
    codes = codes[order]
    progress(0.7)
    points, weights = points.take(order, axis=0), weights[order]

    # Unlike rows that share a code are sorted by value, so even their sum is reproducible.
    moved = _differs(points)
    unlike = (codes[1:] == codes[:-1]) & (moved | (weights[1:] != weights[:-1]))
    if unlike.any():
        run = np.concatenate([[0], np.cumsum(codes[1:] != codes[:-1])])
        rows = np.flatnonzero(np.bincount(run[1:][unlike], minlength=run[-1] + 1)[run])
        by_value = rows[np.lexsort((weights[rows], *points[rows].T, codes[rows]))]
        for column in (order, points, weights):
            column[rows] = column[by_value]
        moved = _differs(points)

    progress(0.9)
    starts = np.concatenate([[0], np.flatnonzero(moved) + 1])
    of_row = np.zeros(len(order), np.int32)
    of_row[order[1:]] = np.cumsum(moved, dtype=np.int32)
    merged = np.add.reduceat(weights, starts)
    return Places(points.take(starts, axis=0), merged, codes[starts], of_row)


def _differs(points: Floats) -> Mask:
    return np.logical_or.reduce([column[1:] != column[:-1] for column in points.T])


def _curve_codes(points: Floats) -> Ints:
    """The bits of up to three coordinates, interleaved."""
    columns = points.T[:3]
    bits = 10 if len(columns) == 3 else 15
    half = np.arange(1 << bits, dtype=np.int64)  # the default has 32 bits on Windows
    spread = np.sum([((half >> bit) & 1) << (bit * len(columns)) for bit in range(bits)], axis=0)
    lows = [column.min() for column in columns]
    extent = max(column.max() - low for column, low in zip(columns, lows))
    scale = ((1 << 2 * bits) - 1) / (extent or 1)
    codes = np.zeros(len(points), np.int64)
    for axis, (column, low) in enumerate(zip(columns, lows)):
        lower, upper = spread << axis, spread << (axis + bits * len(columns))
        for rows in chunks(len(points), 4):
            steps = ((column[rows] - low) * scale).astype(np.int64)
            codes[rows] |= lower.take(steps & ((1 << bits) - 1)) | upper.take(steps >> bits)
    return codes
