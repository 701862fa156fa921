"""Chooses a colour for each center, which every layer and the report then share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Floats
from ...core.geometry.vectors import unit
from ...core.geometry.voronoi import find_voronoi_edges, lift_to_paraboloid

INK = "#1c2733"
# New centers' colours are neither very light nor very dark, so they show on white, on black and
# on imagery. None is grey, which is kept for demand that is not covered.
STRONG = (
    "#1f6fd0",
    "#f07c0a",
    "#1a9c48",
    "#e02a38",
    "#8a4bd6",
    "#00a9b8",
    "#d4a900",
    "#e843a8",
    "#96552b",
    "#7fae00",
)
# Existing facilities have pale shades of those hues, so that what is new stands out.
PALE = (
    "#86aedd",
    "#efb681",
    "#83c399",
    "#e69499",
    "#b79ddf",
    "#7bc7ce",
    "#d9c675",
    "#eaa2ce",
    "#bb9b84",
    "#b2c97b",
)
PALETTE = STRONG + PALE
HUES = range(len(STRONG))
# New centers take the hues in this order. Red is late, as it also marks what is closed.
NEW_HUES = (0, 1, 2, 4, 7, 5, 3, 8, 6, 9)


@dataclass(frozen=True)
class Legend:
    """The centers' names and positions, in the order of CLUSTER_ID."""

    names: list[str]
    points: Floats  # (k, 2) planar or (k, 3) on the ground
    fixed_count: int

    @cached_property
    def shades(self) -> list[int]:
        """Each center's index into PALETTE: strong for new centers, and pale for existing ones.

        The first ten new centers all differ in hue, and so do centers whose areas touch.
        """
        hues, touching = [-1] * len(self.names), _find_neighbours(self.points)
        _colour_new(hues, touching, self.points[self.fixed_count :])
        _colour_existing(hues, touching, self.fixed_count)
        return [hue + len(STRONG) * (row < self.fixed_count) for row, hue in enumerate(hues)]

    def colour(self, center: int) -> str:
        """Give a center's colour as #rrggbb."""
        return PALETTE[self.shades[center]]


def _colour_new(hues: list[int], touching: list[list[int]], points: Floats) -> None:
    """Give each new center the hue that the fewest of its neighbours have.

    Among such hues it takes the one whose nearest use so far is farthest away.
    """
    apart = np.full((len(HUES), len(points)), np.inf)
    for index, center in enumerate(range(len(hues) - len(points), len(hues))):
        beside, room = [hues[other] for other in touching[center]], apart[:, index].tolist()
        hues[center] = hue = min(NEW_HUES, key=lambda each: (beside.count(each), -room[each]))
        np.minimum(apart[hue], np.linalg.norm(points - points[index], axis=1), out=apart[hue])


def _colour_existing(hues: list[int], touching: list[list[int]], count: int) -> None:
    """Colour the existing facilities greedily, starting with those that have most neighbours.

    Each takes the least used hue that no neighbour has. The hues of new centers come last.
    """
    uses = [count * (hue in hues[count:]) for hue in HUES]
    for center in sorted(range(count), key=lambda each: -len(touching[each])):
        free = set(HUES).difference(map(hues.__getitem__, touching[center]))
        hues[center] = hue = min(sorted(free) or HUES, key=uses.__getitem__)
        uses[hue] += 1


def _find_neighbours(points: Floats) -> list[list[int]]:
    """List each center's Voronoi neighbours. Centers on one spot are neighbours of each other."""
    touching: list[list[int]] = [[] for _ in points]
    distinct, place = np.unique(points, axis=0, return_inverse=True)
    members: list[list[int]] = [[] for _ in distinct]
    for center, spot in enumerate(place.ravel().tolist()):
        members[spot].append(center)
    pairs = find_voronoi_edges(_put_on_sphere(distinct))[0].tolist() if len(distinct) > 1 else []
    for one, other in pairs + [[spot, spot] for spot, on in enumerate(members) if len(on) > 1]:
        for here, there in ((one, other), (other, one)):
            for center in members[here]:
                touching[center] += members[there][-len(HUES) :]  # No more can all differ.
    return touching


def _put_on_sphere(points: Floats) -> Floats:
    """Put the points on the unit sphere, where the Voronoi diagram is computed."""
    if points.shape[1] == 3:
        return unit(points)
    return lift_to_paraboloid((points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1))
