"""Array types and the few array idioms that the rest of the core shares."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.floating[Any]]
    Ints = NDArray[np.signedinteger[Any]]
    Mask = NDArray[np.bool_]
else:
    Floats = Ints = Mask = np.ndarray

# A label is always a row among the centers in question. This one means none of them.
NO_CENTER = -1
# A temporary array of this many values stays in the processor's cache.
CHUNK = 1 << 16
# OpenBLAS computes a product of up to this many terms on one thread.
SMALL_PRODUCT = 1 << 18
LEAST_PRODUCT_WIDTH = 16  # A product that had to be cut narrower is large enough for threads.
# The multiples of this number fill the unit interval most evenly.
GOLDEN = (5**0.5 - 1) / 2


def chunks(rows: int, width: int = 1) -> Iterator[slice]:
    """Cut `rows` into slices such that a table `width` wide stays small."""
    step = max(CHUNK // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def sum_marked(amounts: Floats, marks: Mask) -> Floats:
    """Compute `amounts @ marks`, a few columns at a time.

    Threads gain nothing on a small product, and on a busy machine they wait long for each other.
    """
    width, table = SMALL_PRODUCT // max(amounts.size, 1), marks.astype(amounts.dtype)
    if not LEAST_PRODUCT_WIDTH <= width < table.shape[1]:
        return amounts @ table
    firsts = range(0, table.shape[1], width)
    return np.concatenate([amounts @ table[:, first : first + width] for first in firsts], axis=1)


def squared_lengths(vectors: Floats) -> Floats:
    """Return the squared lengths along the last axis."""
    return np.einsum("...i,...i->...", vectors, vectors)


def run_starts(values: Ints) -> Ints:
    """Find where each run of equal values begins."""
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1])


def find_run_maxima(values: Floats, starts: Ints) -> Ints:
    """Find the position of the first largest value in each of the runs that begin at `starts`."""
    largest = np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(values)))
    maxima = np.flatnonzero(values == largest)
    return maxima[np.searchsorted(maxima, starts)]


def expand(counts: Ints) -> tuple[Ints, Ints]:
    """Repeat each index `counts` times. Returns the indices, and the number of each repeat."""
    rows = np.repeat(np.arange(len(counts), dtype=np.intp), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts, dtype=np.intp) - counts)[rows]


def ranks_within(groups: Ints) -> Ints:
    """Count the earlier entries that belong to the same group. Groups are not negative."""
    ranks = np.empty(len(groups), np.intp)
    ranks[np.argsort(groups, kind="stable")] = expand(np.bincount(groups))[1]
    return ranks


def running_within(groups: Ints, values: Floats) -> Floats:
    """Return the running sum of the `values` in each of the ascending `groups`."""
    return np.concatenate([np.cumsum(each) for each in np.split(values, run_starts(groups)[1:])])


def members(counts: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """List the rows of some `groups`, if all groups are consecutive and have `counts` rows.

    Returns for each listed row its group's index in `groups`, and the row itself.
    """
    which, nth = expand(counts[groups])
    return which, (np.cumsum(counts, dtype=np.intp) - counts)[groups][which] + nth


def least_by(groups: Ints, values: Floats) -> Ints:
    """Find the first row with the least value in each group that occurs, in ascending order."""
    order = np.lexsort((values, groups))
    return order[run_starts(groups[order])] if len(order) else order


def sums_by(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """Sum the `values` in each of at least `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def group_sums(groups: Ints, rows: Floats, count: int) -> Floats:
    """Sum the (n, d) `rows` in each of `count` groups."""
    return np.column_stack([sums_by(groups, column, count) for column in rows.T])


def draw(odds: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Draw indices with replacement, with probability proportional to `odds`."""
    cumulative = np.cumsum(odds)
    return np.searchsorted(cumulative, (1 - rng.random(count)) * cumulative[-1])
