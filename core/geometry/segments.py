"""Straight segments, and finding those that are near a point or cross each other."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, Mask, chunks, expand, squared_lengths
from ..progress import Progress

PIECE = 1.5  # in mean segments: shorter pieces make the index larger, longer ones its answers
FIRST_TRIED = 8  # nearest pieces; enough for nine points in ten
CROSSING_SAMPLE = 10_000  # pieces from which the crossings of a large network are estimated


class Feet(NamedTuple):
    """The points of some segments that are nearest to some other points."""

    segments: Ints
    fractions: Floats  # of the way from the segment's start to its end
    distances: Floats


@dataclass(frozen=True)
class SegmentIndex:
    """A k-d tree of the middles of short pieces. No point is farther than `radius` from its own."""

    starts: Floats  # (s, d)
    ends: Floats
    tree: cKDTree
    segment_of_piece: Ints
    radius: float

    @classmethod
    def of(cls, starts: Floats, ends: Floats) -> SegmentIndex:
        """For at least one segment, none without length."""
        lengths = np.sqrt(squared_lengths(ends - starts))
        longest = PIECE * float(lengths.mean())
        counts = np.ceil(lengths / longest).astype(np.intp)
        segments, nth = expand(counts)
        middles = starts[segments]
        middles += (ends - starts)[segments] * ((nth + 0.5) / counts[segments])[:, None]
        tree = cKDTree(middles, balanced_tree=False, compact_nodes=False)  # built in half the time
        return cls(starts, ends, tree, segments, longest / 2)

    def feet(self, points: Floats, segments: Ints) -> Feet:
        """For (..., d) points and (...) segments that broadcast."""
        starts = self.starts[segments]
        along, offsets = self.ends[segments] - starts, points - starts
        fractions = (np.einsum("...i,...i->...", offsets, along) / squared_lengths(along)).clip(
            0, 1
        )
        distances = np.sqrt(squared_lengths(offsets - fractions[..., None] * along))
        return Feet(segments, fractions, distances)

    def at(self, segments: Ints, fractions: Floats) -> Floats:
        """The points so far along some segments. An end is met exactly."""
        shares = fractions[:, None]
        return (1 - shares) * self.starts[segments] + shares * self.ends[segments]

    def nearest(
        self, points: Floats, limit: float, progress: Progress, tried: int = FIRST_TRIED
    ) -> Feet:
        """Each point's nearest segment. Beyond `limit`, the distance is infinite."""
        count = len(points)
        best = Feet(np.zeros(count, np.intp), np.zeros(count), np.full(count, np.inf))
        unsure = np.arange(count)
        while len(unsure):
            sure = np.empty(len(unsure), bool)
            for some in chunks(len(unsure), tried):
                progress(some.start / count)
                rows = unsure[some]
                apart, pieces = self.tree.query(
                    points[rows], tried, distance_upper_bound=limit + 1.001 * self.radius
                )
                feet = self.feet(
                    points[rows, None], self.segment_of_piece.take(pieces, mode="clip")
                )
                nearest = np.arange(len(rows)), feet.distances.argmin(axis=1)
                for column, values in zip(best, feet):
                    column[rows] = values[nearest]
                sure[some] = apart[:, -1] - self.radius >= best.distances[rows]
            unsure, tried = unsure[~sure], 4 * tried
        best.distances[best.distances > limit] = np.inf
        return best

    def near(self, point: Floats, limit: float) -> Ints:
        """The segments that are at most `limit` from one point, and a few more. Some come twice."""
        pieces = np.array(self.tree.query_ball_point(point, limit + self.radius), np.intp)
        return self.segment_of_piece[np.sort(pieces)]

    def within(
        self, points: Floats, limit: float, progress: Progress
    ) -> Iterator[tuple[Ints, Feet]]:
        """Rows of `points` with each segment that is at most `limit` away; some come twice."""
        for some in chunks(len(points), 8):
            progress(some.start / len(points))
            rows, segments = self._pairs(points[some], limit + self.radius)
            feet = self.feet(points[some][rows], segments)
            near = feet.distances <= limit
            yield some.start + rows[near], Feet._make(column[near] for column in feet)

    def crossings(self) -> int:
        """How often two segments cross without sharing an end. Estimated if there are many."""
        stride = len(self.segment_of_piece) // CROSSING_SAMPLE + 1
        sampled = np.flatnonzero(self.segment_of_piece % stride == 0)
        rows, others = self._pairs(self.tree.data[sampled], 2 * self.radius)
        ones, others = np.divmod(
            np.unique(self.segment_of_piece[sampled[rows]] * len(self.starts) + others),
            len(self.starts),
        )
        a, b, c, d = self.starts[ones], self.ends[ones], self.starts[others], self.ends[others]
        apart = np.all([(p != q).any(axis=1) for p in (a, b) for q in (c, d)], axis=0)
        crossing = (_left(a, b, c) != _left(a, b, d)) & (_left(c, d, a) != _left(c, d, b))
        return stride * int(np.count_nonzero(apart & crossing)) // 2

    def cuts(self, other: SegmentIndex, progress: Progress) -> tuple[Ints, Floats]:
        """Where the `other` segments cross these: each time the segment and the fraction of it."""
        found = []
        for some in chunks(len(self.segment_of_piece), 8):
            progress(some.start / len(self.segment_of_piece))
            rows, others = other._pairs(self.tree.data[some], self.radius + other.radius)
            ones = self.segment_of_piece[some][rows]
            a, b, c, d = (
                self.starts[ones],
                self.ends[ones],
                other.starts[others],
                other.ends[others],
            )
            before, after = _leftward(c, d, a), _leftward(c, d, b)
            crossing = (_left(a, b, c) != _left(a, b, d)) & ((before > 0) != (after > 0))
            fractions = before[crossing] / (before - after)[crossing]
            found.append(np.column_stack([ones[crossing], fractions]))
        segments, fractions = np.unique(np.vstack(found), axis=0).T
        return segments.astype(np.intp), fractions

    def _pairs(self, points: Floats, limit: float) -> tuple[Ints, Ints]:
        pairs = cKDTree(points).sparse_distance_matrix(
            self.tree, 1.001 * limit, output_type="ndarray"
        )
        return pairs["i"], self.segment_of_piece[pairs["j"]]


def _left(starts: Floats, ends: Floats, points: Floats) -> Mask:
    return _leftward(starts, ends, points) > 0


def _leftward(starts: Floats, ends: Floats, points: Floats) -> Floats:
    """In proportion to how far left of its line each point is, seen from above."""
    along, offsets = ends - starts, points - starts
    if starts.shape[1] == 2:
        return along[:, 0] * offsets[:, 1] - along[:, 1] * offsets[:, 0]
    return (np.cross(along, offsets) * starts).sum(axis=1)
