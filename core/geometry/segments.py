"""A spatial index of straight segments, for nearest-segment and intersection queries."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, Mask, chunks, expand, squared_lengths
from ..progress import Progress
from .vectors import dot, norm

# A piece is at most this many times as long as the mean segment. Shorter pieces make the index
# larger, and longer ones give each query more segments to test.
PIECE_LENGTH = 1.5
CROSSING_SAMPLE = 10_000  # The crossings of a large network are estimated from this many pieces.


@dataclass(frozen=True)
class SegmentIndex:
    """Segments that are cut into short pieces, with a k-d tree of the pieces' midpoints.

    Every point of a piece is within `radius` of its midpoint, so a query of the tree that is
    widened by `radius` misses no segment. A *fraction* is 0 at a segment's start and 1 at its end.
    """

    starts: Floats  # (s, d)
    ends: Floats
    tree: cKDTree
    segment_of_piece: Ints
    radius: float

    @classmethod
    def of(cls, starts: Floats, ends: Floats) -> SegmentIndex:
        """Index one or more segments of positive length."""
        lengths = norm(ends - starts)
        longest = PIECE_LENGTH * float(lengths.mean())
        counts = np.ceil(lengths / longest).astype(np.intp)
        segments, nth = expand(counts)
        midpoints = starts[segments]
        midpoints += (ends - starts)[segments] * ((nth + 0.5) / counts[segments])[:, None]
        # These options halve the time that building the tree takes.
        tree = cKDTree(midpoints, balanced_tree=False, compact_nodes=False)
        return cls(starts, ends, tree, segments, longest / 2)

    def project(self, points: Floats, segments: Ints) -> tuple[Floats, Floats]:
        """Project (..., d) points onto (...) segments. Return the fractions and the distances."""
        starts = self.starts[segments]
        along, offsets = self.ends[segments] - starts, points - starts
        fractions = (dot(offsets, along) / squared_lengths(along)).clip(0, 1)
        return fractions, norm(offsets - fractions[..., None] * along)

    def interpolate(self, segments: Ints, fractions: Floats) -> Floats:
        """Find the point at a fraction of each segment. 0 and 1 give its ends exactly."""
        shares = fractions[:, None]
        return (1 - shares) * self.starts[segments] + shares * self.ends[segments]

    def nearest(
        self, points: Floats, limit: float, progress: Progress, tried: int = 8
    ) -> tuple[Ints, Floats, Floats]:
        """Find each point's nearest segment, fraction and distance (infinite beyond `limit`).

        1. Project the point onto the segments of its `tried` nearest pieces, and keep the best.
        2. If an untried piece could still be nearer, repeat with four times as many.
        """
        segments = np.empty(len(points), np.intp)
        fractions, distances = np.empty((2, len(points)))
        pending, bound = np.arange(len(points)), limit + 1.001 * self.radius
        while len(pending):
            done = np.empty(len(pending), bool)
            for some in chunks(len(pending), tried):
                progress()
                rows = pending[some]
                to_pieces, pieces = self.tree.query(points[rows], tried, distance_upper_bound=bound)
                near = self.segment_of_piece.take(pieces, mode="clip")
                along, apart = self.project(points[rows, None], near)
                at = np.arange(len(rows)), apart.argmin(axis=1)
                segments[rows], fractions[rows], distances[rows] = near[at], along[at], apart[at]
                done[some] = to_pieces[:, -1] - self.radius >= distances[rows]
            pending, tried = pending[~done], 4 * tried
        return segments, fractions, np.where(distances > limit, np.inf, distances)

    def find_near(self, point: Floats, limit: float) -> Ints:
        """Find the segments within `limit` of one point, and a few more. Some come twice."""
        pieces = np.array(self.tree.query_ball_point(point, limit + self.radius), np.intp)
        return self.segment_of_piece[np.sort(pieces)]

    def find_pairs(self, points: Floats, limit: float) -> tuple[Ints, Ints]:
        """Pair (n, d) points with the segments within `limit`, and a few more. Some come twice."""
        bound = 1.001 * (limit + self.radius)
        pairs = cKDTree(points).sparse_distance_matrix(self.tree, bound, output_type="ndarray")
        return pairs["i"], self.segment_of_piece[pairs["j"]]

    def count_crossings(self) -> int:
        """Count the pairs of segments that cross and share no end. A large count is an estimate."""
        count, stride = len(self.starts), len(self.segment_of_piece) // CROSSING_SAMPLE + 1
        sampled = np.flatnonzero(self.segment_of_piece % stride == 0)
        rows, others = self.find_pairs(self.tree.data[sampled], self.radius)
        pairs = np.unique(self.segment_of_piece[sampled[rows]] * count + others)
        (a, c), (b, d) = (ends[np.array(divmod(pairs, count))] for ends in (self.starts, self.ends))
        share_no_end = np.all([(p != q).any(axis=1) for p in (a, b) for q in (c, d)], axis=0)
        return stride * int(np.count_nonzero(share_no_end & _intersect(a, b, c, d)[0])) // 2

    def find_crossings(self, other: SegmentIndex, progress: Progress) -> tuple[Ints, Floats]:
        """Find where the `other` segments cross these, as a segment and a fraction of it."""
        found = []
        for some in chunks(len(self.segment_of_piece), 8):
            progress()
            rows, others = other.find_pairs(self.tree.data[some], self.radius)
            ones = self.segment_of_piece[some][rows]
            crosses, fractions = _intersect(
                self.starts[ones], self.ends[ones], other.starts[others], other.ends[others]
            )
            found.append(np.column_stack([ones[crosses], fractions]))
        segments, fractions = np.unique(np.vstack(found), axis=0).T
        return segments.astype(np.intp), fractions


def _intersect(a: Floats, b: Floats, c: Floats, d: Floats) -> tuple[Mask, Floats]:
    """Test which segments ab cross their cd. For those that do, find the fraction of ab."""
    side_a, side_b = _orient(c, d, a), _orient(c, d, b)
    crosses = ((_orient(a, b, c) > 0) != (_orient(a, b, d) > 0)) & ((side_a > 0) != (side_b > 0))
    return crosses, side_a[crosses] / (side_a - side_b)[crosses]


def _orient(starts: Floats, ends: Floats, points: Floats) -> Floats:
    """Compute the orientation determinant, which is positive for a point left of its line."""
    along, offsets = ends - starts, points - starts
    if starts.shape[1] == 2:
        return along[:, 0] * offsets[:, 1] - along[:, 1] * offsets[:, 0]
    return (np.cross(along, offsets) * starts).sum(axis=1)  # The Earth is seen from above.
