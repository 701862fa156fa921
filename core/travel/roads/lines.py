"""Road lines as they were drawn, and as segments that share a vertex wherever they join."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import GOLDEN, Floats, Ints, Mask, expand, least_by, run_starts
from ...errors import UnjoinedLines
from ...geometry.places import Places, in_morton_order
from ...geometry.segments import Feet, SegmentIndex
from ...geometry.space import Space
from ...progress import Progress

# A town may have this many bridges and few junctions. More crossings than that, and than
# junctions, mean that the lines were drawn across each other.
MOST_BRIDGES = 20


class Paces(NamedTuple):
    """The cost of a unit of length on each of some roads. Infinite where there is no way."""

    forward: Floats
    backward: Floats
    leg: Floats  # of the straight leg between a point and this road

    def of(self, which: Ints | Mask) -> Paces:
        """Those of some of the roads."""
        return Paces(self.forward[which], self.backward[which], self.leg[which])


@dataclass(frozen=True)
class Lines:
    """Polylines, one after the other."""

    vertices: Floats  # (v, d)
    line_of_vertex: Ints  # (v,) ascending
    paces: Paces  # one of each for each line


@dataclass(frozen=True)
class Segments:
    """Distinct segments between distinct vertices, in the order of their lines."""

    vertices: Floats  # (v, d) in Morton order
    tails: Ints
    heads: Ints
    paces: Paces

    @property
    def degrees(self) -> Ints:
        """How many segments meet at each vertex."""
        return np.bincount(np.append(self.tails, self.heads), minlength=len(self.vertices))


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
    drawn = Segments(vertices, ids[steps], ids[steps + 1], lines.paces.of(owners[steps]))
    if not len(steps):
        return drawn
    index = SegmentIndex.of(vertices[drawn.tails], vertices[drawn.heads])
    gaps = _gaps(drawn, owners[steps], index, tolerance, progress.part(0.4, 0.7))
    segments = _distinct(_bridged(drawn, *gaps, space, progress.part(0.7, 0.9)))
    progress(1)
    crossings, junctions = index.crossings(), int(np.count_nonzero(segments.degrees > 2))
    if crossings > max(junctions, MOST_BRIDGES):
        raise UnjoinedLines(crossings, junctions)
    return segments


def _numbered(points: Floats, space: Space, progress: Progress) -> tuple[Floats, Ints]:
    """The distinct points, and which of them each is."""
    if not len(points):
        return points, np.empty(0, np.intp)
    places, _, ids = in_morton_order(Places.of(points, None, space), progress, merge=True)
    return places.points, ids.astype(np.intp)


def _gaps(
    drawn: Segments, owners: Ints, index: SegmentIndex, tolerance: float, progress: Progress
) -> tuple[Ints, Feet]:
    """Each line's end that nearly meets another line, and the nearest point of that one."""
    firsts = run_starts(owners)
    ends = np.union1d(drawn.tails[firsts], drawn.heads[np.append(firsts[1:], len(owners)) - 1])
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
    start, end = (drawn.vertices[side[feet.segments]] for side in (drawn.tails, drawn.heads))
    points = np.where(
        feet.fractions[:, None] < 1, start + feet.fractions[:, None] * (end - start), end
    )
    vertices, ids = _numbered(np.vstack([drawn.vertices, points]), space, progress)
    old, new = np.split(ids, [len(drawn.vertices)])

    every = np.arange(len(drawn.tails))
    parents = np.append(every, feet.segments)
    order = np.lexsort((np.append(np.full(len(every), -1.0), feet.fractions), parents))
    parents, tails = parents[order], np.append(old[drawn.tails], new)[order]
    last = np.append(parents[1:] != parents[:-1], True)
    heads = np.where(last, old[drawn.heads[parents]], np.roll(tails, -1))

    joined = drawn.paces.of(feet.segments)
    pace = np.minimum(joined.forward, joined.backward)
    links = Paces(pace, pace, np.full(len(pace), np.inf))
    paces = Paces._make(map(np.append, drawn.paces.of(parents), links))
    return Segments(vertices, np.append(tails, old[ends]), np.append(heads, new), paces)


def _distinct(segments: Segments) -> Segments:
    """One segment for all that join the same two vertices, as quick as the quickest each way."""
    tails, heads, paces = segments.tails, segments.heads, segments.paces
    keys = np.minimum(tails, heads) * len(segments.vertices) + np.maximum(tails, heads)
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    firsts = order[starts]
    same = tails[order] == np.repeat(tails[firsts], np.diff(starts, append=len(order)))
    forward, backward, leg = paces.of(order)
    aligned = (np.where(same, forward, backward), np.where(same, backward, forward), leg)
    merged = Paces._make(np.minimum.reduceat(pace, starts) for pace in aligned)
    kept = np.argsort(firsts)
    kept = kept[tails[firsts[kept]] != heads[firsts[kept]]]
    return Segments(segments.vertices, tails[firsts[kept]], heads[firsts[kept]], merged.of(kept))
