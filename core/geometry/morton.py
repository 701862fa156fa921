"""Morton (Z-order) codes: one number for a position, such that near numbers are near."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, chunks


def morton_codes(points: Floats) -> Ints:
    """The bits of up to three coordinates, interleaved into 60."""
    columns = points.T[:3]
    bits = 10 if len(columns) == 3 else 15  # of half a coordinate, looked up in a table
    half = np.arange(1 << bits, dtype=np.int64)  # the default has 32 bits on Windows
    spread = np.sum([((half >> bit) & 1) << (bit * len(columns)) for bit in range(bits)], axis=0)
    lows = [column.min() for column in columns]
    extent = max((column.max() - low for column, low in zip(columns, lows)), default=0)
    scale = ((1 << 2 * bits) - 1) / (extent or 1)
    codes = np.zeros(len(points), np.int64)
    for axis, (column, low) in enumerate(zip(columns, lows)):
        lower, upper = spread << axis, spread << (axis + bits * len(columns))
        for rows in chunks(len(points), 4):
            steps = ((column[rows] - low) * scale).astype(np.int64)
            codes[rows] |= lower.take(steps & ((1 << bits) - 1)) | upper.take(steps >> bits)
    return codes


def halfway(codes: Ints, starts: Ints, ends: Ints) -> Ints:
    """The row that halves the box of each stretch of the ascending `codes`.

    That is where the highest bit that differs within the stretch turns on.
    """
    last = codes[ends - 1]
    below = codes[starts] ^ last
    for shift in (1, 2, 4, 8, 16, 32):
        below |= below >> shift
    cuts = np.searchsorted(codes, last & ~(below >> 1))
    return np.where(below > 0, cuts, (starts + ends) // 2)
