"""Morton order (Z-order), a space-filling curve: points with near codes are near each other."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, chunks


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
