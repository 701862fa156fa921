"""Noding: turning road lines as they were drawn into segments that meet at shared vertices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...arrays import GOLDEN, Floats, Ints, Mask, chunks, expand, least_by, run_starts
from ...errors import UnjoinedLines
from ...geometry.places import Places, sort_in_morton_order
from ...geometry.segments import SegmentIndex
from ...progress import Progress

# Lines that cross without a shared vertex count as bridges. If there are more than this many, and
# more than there are junctions, the lines are refused as a grid that was never noded.
MAX_BRIDGES = 20
# This lower limit holds if the lines are also disconnected. The smallest grid has four crossings.
MAX_BRIDGES_IF_DISCONNECTED = 3


class Ways(NamedTuple):
    """How each of some lines, segments or edges may be travelled."""

    forward: Floats  # The pace in the direction of drawing, or infinity where that is forbidden.
    backward: Floats
    leg: Floats  # The pace of a leg to this road. If it is infinite, no point may snap there.
    delay: Floats  # The cost of giving way at a junction, or of waiting for a ferry.
    access_only: Mask  # Whether it is open only to trips that begin or end there.
    ferry: Mask
    closed: Mask  # A closed road carries nobody, but still counts when scraps are found.

    def subset(self, which: Ints | Mask) -> Ways:
        return Ways._make(column[which] for column in self)


@dataclass(frozen=True)
class Lines:
    """Polylines, one after the other."""

    vertices: Floats  # (v, d)
    line_of_vertex: Ints  # (v,) Ascending.
    ways: Ways  # One entry for each line.
    # Whether the source already has a shared vertex wherever lines meet. Then only dead ends are
    # snapped, since a line that passes close to any other end is on another level.
    noded: bool = False


@dataclass(frozen=True)
class Segments:
    """Distinct segments between distinct vertices, in the order of their lines."""

    vertices: Floats  # (v, d) In Morton order.
    tails: Ints
    heads: Ints
    ways: Ways

    @property
    def degrees(self) -> Ints:
        """How many segments meet at each vertex."""
        return np.bincount(np.append(self.tails, self.heads), minlength=len(self.vertices))

    def build_index(self) -> SegmentIndex:
        return SegmentIndex.of(self.vertices[self.tails], self.vertices[self.heads])

    def subset(self, which: Ints | Mask) -> Segments:
        ways = self.ways.subset(which)
        return Segments(self.vertices, self.tails[which], self.heads[which], ways)


def densify(vertices: Floats, added: Ints) -> tuple[Floats, Ints]:
    """Insert `added[i]` vertices after vertex i. Also return the old vertex at or before each.

    A segment gets the same vertices whichever way it is drawn.
    """
    old, nth = expand(added + 1)
    dense, new = vertices[old], np.flatnonzero(nth)
    start, end, count = dense[new], vertices[old[new] + 1], added[old[new]]
    flipped = ((start - end)[:, 0] > 0) | ((start[:, 0] == end[:, 0]) & (start[:, 1] > end[:, 1]))
    start[flipped], end[flipped] = end[flipped], start[flipped]
    # Added vertices lie at irrational fractions, so two crossing lines never get one in common.
    fractions = (np.where(flipped, count - nth[new], nth[new] - 1) + GOLDEN) / count
    dense[new] = start + fractions[:, None] * (end - start)
    return dense, old


def label_components(tails: Ints, heads: Ints, size: int, connection: str) -> Ints:
    """Label the "weak" or the "strong" component of each of `size` vertices."""
    links = sparse.csr_matrix((np.ones(len(tails)), (tails, heads)), (size, size))
    return connected_components(links, connection=connection)[1]


def join_lines(lines: Lines, tolerance: float, progress: Progress) -> Segments:
    """Turn the lines into distinct segments, or raise `UnjoinedLines` if they only cross.

    1. Merge the vertices that coincide.
    2. Link each end of a line to the nearest point of every other line within `tolerance`.
    3. Merge the segments that coincide.
    """
    vertices, ids = _merge_vertices(lines.vertices, progress)
    owners = lines.line_of_vertex
    steps = np.flatnonzero((owners[1:] == owners[:-1]) & (ids[1:] != ids[:-1]))
    drawn = Segments(vertices, ids[steps], ids[steps + 1], lines.ways.subset(owners[steps]))
    if not len(steps):
        return drawn
    index, firsts = drawn.build_index(), run_starts(owners[steps])
    ends = np.union1d(drawn.tails[firsts], drawn.heads[np.append(firsts[1:], len(steps)) - 1])
    if lines.noded:
        ends = ends[drawn.degrees[ends] == 1]
    segments = _merge_duplicates(_link_ends(drawn, ends, owners[steps], index, tolerance, progress))
    crossings, junctions = index.count_crossings(), int(np.count_nonzero(segments.degrees > 2))
    if crossings > max(junctions, MAX_BRIDGES_IF_DISCONNECTED):
        labels = label_components(segments.tails, segments.heads, len(segments.vertices), "weak")
        if crossings > MAX_BRIDGES or len(np.unique(labels[segments.tails])) > 1:
            raise UnjoinedLines(crossings, junctions)
    return segments


def split_segments(
    segments: Segments, which: Ints, fractions: Floats, progress: Progress
) -> tuple[Segments, Ints, Ints]:
    """Cut the segments in `which` at these fractions of their length.

    Also returns the new index of each old vertex, and the vertex at each cut.
    """
    start, end = (segments.vertices[side[which]] for side in (segments.tails, segments.heads))
    points = np.where(fractions[:, None] < 1, start + fractions[:, None] * (end - start), end)
    vertices, ids = _merge_vertices(np.vstack([segments.vertices, points]), progress)
    old, cuts = np.split(ids, [len(segments.vertices)])

    every = np.arange(len(segments.tails))
    parents = np.append(every, which)
    order = np.lexsort((np.append(np.full(len(every), -1.0), fractions), parents))
    parents, tails = parents[order], np.append(old[segments.tails], cuts)[order]
    last = np.append(parents[1:] != parents[:-1], True)
    heads = np.where(last, old[segments.heads[parents]], np.roll(tails, -1))
    kept = tails != heads
    ways = segments.ways.subset(parents[kept])
    return Segments(vertices, tails[kept], heads[kept], ways), old, cuts


def _merge_vertices(points: Floats, progress: Progress) -> tuple[Floats, Ints]:
    """Return the distinct points in Morton order, and the index of each point among them."""
    if not len(points):
        return points, np.empty(0, np.intp)
    places, _, ids = sort_in_morton_order(Places.of(points), progress, merge=True)
    return places.points, ids.astype(np.intp)


def _link_ends(
    drawn: Segments,
    ends: Ints,
    owners: Ints,
    index: SegmentIndex,
    tolerance: float,
    progress: Progress,
) -> Segments:
    """Add a two-way link from each end to every line within `tolerance` that lacks its vertex."""
    gaps = []
    for some in chunks(len(ends), 8):
        progress()
        rows, near = index.find_pairs(drawn.vertices[ends[some]], tolerance)
        starts = ends[some][rows]
        fractions, distances = index.project(drawn.vertices[starts], near)
        shared = (drawn.tails[near] == starts) | (drawn.heads[near] == starts)
        end_and_line = starts * (owners[-1] + 1) + owners[near]  # An owner is a segment's line.
        close = np.flatnonzero(distances <= tolerance)
        nearest = close[least_by(end_and_line[close], np.where(shared, -1, distances)[close])]
        if len(unshared := nearest[~shared[nearest]]):
            gaps.append((starts[unshared], near[unshared], fractions[unshared]))
    if not gaps:
        return drawn
    ends, near, fractions = map(np.concatenate, zip(*gaps))
    split, old, cuts = split_segments(drawn, near, fractions, progress)
    joined = drawn.ways.subset(near)
    pace = np.minimum(joined.forward, joined.backward)
    links = joined._replace(forward=pace, backward=pace, leg=np.full(len(pace), np.inf))
    tails, heads = np.append(split.tails, old[ends]), np.append(split.heads, cuts)
    return Segments(split.vertices, tails, heads, Ways._make(map(np.append, split.ways, links)))


def _merge_duplicates(segments: Segments) -> Segments:
    """Merge the segments between the same two vertices, taking the least of each of `ways`."""
    tails, heads = segments.tails, segments.heads
    keys = np.minimum(tails, heads) * len(segments.vertices) + np.maximum(tails, heads)
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    firsts = order[starts]
    same = tails[order] == np.repeat(tails[firsts], np.diff(starts, append=len(order)))
    forward, backward, *others = segments.ways.subset(order)
    aligned = (np.where(same, forward, backward), np.where(same, backward, forward), *others)
    merged = Ways._make(np.minimum.reduceat(column, starts) for column in aligned)
    kept = np.argsort(firsts)
    distinct = Segments(segments.vertices, tails[firsts], heads[firsts], merged)
    return distinct.subset(kept[(distinct.tails != distinct.heads)[kept]])
