"""A colour for each center, shared by every layer and the report."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Floats
from ...core.geometry.nearest import nearest
from ...core.geometry.voronoi import lift, neighbours, unit

INK = "#1c2733"
# Neither very light nor very dark, so they show on white, on black and on imagery.
PALETTE = (
    "#2f7fd1",
    "#f08a1d",
    "#2fa65a",
    "#e0424d",
    "#9a68d6",
    "#1fb8c4",
    "#d4b106",
    "#ee77b8",
    "#a56a45",
    "#8494a5",
)


@dataclass(frozen=True)
class Legend:
    """The centers' names and positions, in the order of CLUSTER_ID."""

    names: list[str]
    points: Floats  # (k, 2) planar or (k, 3) on the ground
    fixed_count: int

    @cached_property
    def shades(self) -> list[int]:
        """Indices into PALETTE. Centers whose areas touch never share one."""
        if len(self.names) <= len(PALETTE):
            return list(range(len(self.names)))
        distinct = np.unique(self.points, axis=0)
        touching: list[list[int]] = [[] for _ in distinct]
        for one, other in neighbours(_as_sites(distinct)).tolist():
            touching[one].append(other)
            touching[other].append(one)
        shades, used = [-1] * len(distinct), [0] * len(PALETTE)
        for center in sorted(range(len(distinct)), key=lambda each: -len(touching[each])):
            beside = [shades[other] for other in touching[center]]
            shades[center] = min(range(len(PALETTE)), key=lambda s: (beside.count(s), used[s]))
            used[shades[center]] += 1
        return [shades[row] for row in nearest(self.points, distinct)[0]]

    def colour(self, center: int) -> str:
        """As #rrggbb."""
        return PALETTE[self.shades[center]]


def _as_sites(points: Floats) -> Floats:
    if points.shape[1] == 3:
        return unit(points)
    return lift((points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1))
