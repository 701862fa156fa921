"""Road lines as they were drawn, and as segments that share a vertex wherever they join."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...arrays import GOLDEN, Floats, Ints, Mask, expand, least_by, run_starts
from ...errors import UnjoinedLines
from ...geometry.places import Places, in_morton_order
from ...geometry.segments import Feet, SegmentIndex
from ...geometry.space import Space
from ...progress import Progress

# A town may have this many bridges and few junctions. More crossings than that, and than
# junctions, mean that the lines were drawn across each other.
MOST_BRIDGES = 20
# Lines that also fall into separate pieces get less benefit of the doubt. The smallest grid has
# four crossings.
MOST_BRIDGES_IN_PIECES = 3


class Ways(NamedTuple):
    """How each of some roads is travelled. A pace is the cost of a unit of length.

    Where roads are drawn on top of each other, the least of each value holds.
    """

    forward: Floats  # the pace in the direction of drawing; infinite where that is forbidden
    backward: Floats
    leg: Floats  # the pace between this road and a point beside it; infinite if none may join
    delay: Floats  # the cost of giving way at a junction, or of waiting for a ferry
    access_only: Mask  # open only to trips that begin or end there
    ferry: Mask
    closed: Mask  # for this run: it still shows which roads belong together, but carries nobody

    @classmethod
    def plain(cls, forward: Floats, backward: Floats, leg: Floats) -> Ways:
        """Open, public roads without delays."""
        return cls(forward, backward, leg, np.zeros(len(leg)), *np.zeros((3, len(leg)), bool))

    def of(self, which: Ints | Mask) -> Ways:
        """Those of some of the roads."""
        return Ways._make(column[which] for column in self)


@dataclass(frozen=True)
class Lines:
    """Polylines, one after the other."""

    vertices: Floats  # (v, d)
    line_of_vertex: Ints  # (v,) ascending
    ways: Ways  # one for each line
    # Whether their source gives lines a common vertex wherever they meet. A line that ends on
    # such a vertex is then complete, and whatever else passes close by is on another level.
    noded: bool = False


@dataclass(frozen=True)
class Segments:
    """Distinct segments between distinct vertices, in the order of their lines."""

    vertices: Floats  # (v, d) in Morton order
    tails: Ints
    heads: Ints
    ways: Ways

    @property
    def degrees(self) -> Ints:
        """How many segments meet at each vertex."""
        return np.bincount(np.append(self.tails, self.heads), minlength=len(self.vertices))

    def of(self, which: Ints | Mask) -> Segments:
        """Some of the segments, between the same vertices."""
        return Segments(self.vertices, self.tails[which], self.heads[which], self.ways.of(which))


def densified(vertices: Floats, added: Ints) -> tuple[Floats, Ints]:
    """The vertices with so many `added` after each, and the old vertex that each follows.

    A segment gets the same ones whichever way it is drawn.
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


def segments_of(lines: Lines, space: Space, tolerance: float, progress: Progress) -> Segments:
    """Lines join at shared vertices, and where an end is within `tolerance` of another line."""
    vertices, ids = _numbered(lines.vertices, space, progress.part(0, 0.2))
    owners = lines.line_of_vertex
    steps = np.flatnonzero((owners[1:] == owners[:-1]) & (ids[1:] != ids[:-1]))
    drawn = Segments(vertices, ids[steps], ids[steps + 1], lines.ways.of(owners[steps]))
    if not len(steps):
        return drawn
    index = SegmentIndex.of(vertices[drawn.tails], vertices[drawn.heads])
    firsts = run_starts(owners[steps])
    ends = np.union1d(drawn.tails[firsts], drawn.heads[np.append(firsts[1:], len(steps)) - 1])
    if lines.noded:
        ends = ends[drawn.degrees[ends] == 1]
    gaps = _gaps(drawn, ends, owners[steps], index, tolerance, progress.part(0.4, 0.7))
    segments = _distinct(_bridged(drawn, *gaps, space, progress.part(0.7, 0.9)))
    progress(1)
    crossings, junctions = index.crossings(), int(np.count_nonzero(segments.degrees > 2))
    if crossings > max(junctions, MOST_BRIDGES_IN_PIECES) and (
        crossings > MOST_BRIDGES or _count_pieces(segments) > 1
    ):
        raise UnjoinedLines(crossings, junctions)
    return segments


def split_segments(
    segments: Segments, which: Ints, fractions: Floats, space: Space, progress: Progress
) -> tuple[Segments, Ints, Ints]:
    """Cut some segments at these fractions of their length. A piece may have no length.

    Also returns the new number of each old vertex, and the vertex at each cut.
    """
    start, end = (segments.vertices[side[which]] for side in (segments.tails, segments.heads))
    points = np.where(fractions[:, None] < 1, start + fractions[:, None] * (end - start), end)
    vertices, ids = _numbered(np.vstack([segments.vertices, points]), space, progress)
    old, cuts = np.split(ids, [len(segments.vertices)])

    every = np.arange(len(segments.tails))
    parents = np.append(every, which)
    order = np.lexsort((np.append(np.full(len(every), -1.0), fractions), parents))
    parents, tails = parents[order], np.append(old[segments.tails], cuts)[order]
    last = np.append(parents[1:] != parents[:-1], True)
    heads = np.where(last, old[segments.heads[parents]], np.roll(tails, -1))
    return Segments(vertices, tails, heads, segments.ways.of(parents)), old, cuts


def _count_pieces(segments: Segments) -> int:
    links = np.ones(len(segments.tails)), (segments.tails, segments.heads)
    size = len(segments.vertices)
    pieces = connected_components(sparse.csr_matrix(links, (size, size)), directed=False)[1]
    return len(np.unique(pieces[segments.tails]))


def _numbered(points: Floats, space: Space, progress: Progress) -> tuple[Floats, Ints]:
    """The distinct points, and which of them each is."""
    if not len(points):
        return points, np.empty(0, np.intp)
    places, _, ids = in_morton_order(Places.of(points, None, space), progress, merge=True)
    return places.points, ids.astype(np.intp)


def _gaps(
    drawn: Segments,
    ends: Ints,
    owners: Ints,
    index: SegmentIndex,
    tolerance: float,
    progress: Progress,
) -> tuple[Ints, Feet]:
    """Each of the `ends` that nearly meets another line, and the nearest point of that one."""
    if not len(ends):
        return ends, Feet(ends, np.empty(0), np.empty(0))
    rows, feet = zip(*index.within(drawn.vertices[ends], tolerance, progress))
    ends, found = ends[np.concatenate(rows)], Feet._make(map(np.concatenate, zip(*feet)))
    pairs = ends * (owners[-1] + 1) + owners[found.segments]
    shared = (drawn.tails[found.segments] == ends) | (drawn.heads[found.segments] == ends)
    nearest = least_by(pairs, np.where(shared, -1, found.distances))
    gaps = nearest[~shared[nearest]]
    return ends[gaps], Feet._make(column[gaps] for column in found)


def _bridged(drawn: Segments, ends: Ints, feet: Feet, space: Space, progress: Progress) -> Segments:
    """Segments split at the `feet`, and a two-way link to each of those from its end."""
    if not len(ends):
        return drawn
    split, old, cuts = split_segments(drawn, feet.segments, feet.fractions, space, progress)
    joined = drawn.ways.of(feet.segments)
    pace = np.minimum(joined.forward, joined.backward)
    links = joined._replace(forward=pace, backward=pace, leg=np.full(len(pace), np.inf))
    return Segments(
        split.vertices,
        np.append(split.tails, old[ends]),
        np.append(split.heads, cuts),
        Ways._make(map(np.append, split.ways, links)),
    )


def _distinct(segments: Segments) -> Segments:
    """One segment for all that join the same two vertices, as quick as the quickest each way."""
    tails, heads = segments.tails, segments.heads
    keys = np.minimum(tails, heads) * len(segments.vertices) + np.maximum(tails, heads)
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    firsts = order[starts]
    same = tails[order] == np.repeat(tails[firsts], np.diff(starts, append=len(order)))
    forward, backward, *others = segments.ways.of(order)
    aligned = (np.where(same, forward, backward), np.where(same, backward, forward), *others)
    merged = Ways._make(np.minimum.reduceat(column, starts) for column in aligned)
    kept = np.argsort(firsts)
    kept = kept[tails[firsts[kept]] != heads[firsts[kept]]]
    return Segments(segments.vertices, tails[firsts[kept]], heads[firsts[kept]], merged.of(kept))
