"""Gives each center a colour, which all layers and the report share, and a legend entry."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Callable

import numpy as np
from qgis.core import QgsCategorizedSymbolRenderer, QgsRendererCategory, QgsSymbol, QgsVectorLayer

from ...core.arrays import Floats
from ...core.geometry.vectors import unit
from ...core.geometry.voronoi import find_voronoi_edges, lift_to_paraboloid
from ...i18n import tr

INK = "#1c2733"
# New centers have the strong shade of a hue, which shows on white, on black and on imagery.
# Existing facilities have the pale one, so that what is new stands out. Grey is not among the
# hues, as it is kept for demand that is not covered.
STRONG, PALE = zip(
    ("#1f6fd0", "#86aedd"),  # blue
    ("#f07c0a", "#efb681"),  # orange
    ("#1a9c48", "#83c399"),  # green
    ("#e02a38", "#e69499"),  # red
    ("#8a4bd6", "#b79ddf"),  # purple
    ("#00a9b8", "#7bc7ce"),  # teal
    ("#d4a900", "#d9c675"),  # gold
    ("#e843a8", "#eaa2ce"),  # pink
    ("#96552b", "#bb9b84"),  # brown
    ("#7fae00", "#b2c97b"),  # lime
)
PALETTE = STRONG + PALE
HUES = range(len(STRONG))
# New centers take the hues in this order. Red is late, as it also marks what is closed.
NEW_HUES = (0, 1, 2, 4, 7, 5, 3, 8, 6, 9)
# With more new or more existing centers than this, those of one colour share a category.
# Thousands of categories would make the layer slow to load and to draw.
MOST_CATEGORIES = 100
MOST_UNFOLDED = 12  # A legend with more entries starts folded, or it would fill the layer list.

# This makes a symbol from a center's colour, and from whether that center is an existing facility.
SymbolMaker = Callable[[str, bool], QgsSymbol]


@dataclass(frozen=True)
class Legend:
    """The centers' names and positions, in the order of CLUSTER_ID."""

    names: list[str]
    points: Floats  # They are (k, 2) on a plane, and (k, 3) on the ground.
    fixed_count: int

    @cached_property
    def shades(self) -> list[int]:
        """Each center's index into PALETTE: strong for new centers, and pale for existing ones.

        The first ten new centers all differ in hue, and so do centers whose areas touch.
        """
        hues, touching = [-1] * len(self.names), _find_neighbours(self.points)
        _colour_new(hues, touching, self.points[self.fixed_count :])
        _colour_existing(hues, touching, self.fixed_count)
        pale = [len(STRONG) + hue for hue in hues[: self.fixed_count]]
        return pale + hues[self.fixed_count :]

    def get_colour(self, center: int) -> str:
        return PALETTE[self.shades[center]]

    def categorize(
        self,
        layer: QgsVectorLayer,
        make_symbol: SymbolMaker,
        center_id: str = "CLUSTER_ID",
        *,
        existing: bool = True,
    ) -> None:
        """Give a layer a category for each new center and then, with `existing`, each other one.

        `center_id` is an expression. QGIS finds its fields even if a database changed their case.
        """
        categories, expression = [], center_id
        new = range(self.fixed_count, len(self.names))
        fixed = range(self.fixed_count if existing else 0)
        for ids, title, is_fixed in ((new, tr("New"), False), (fixed, tr("Existing"), True)):
            entries: list[tuple[int | str, str, str]]
            if len(ids) <= MOST_CATEGORIES:
                entries = [(center, self.get_colour(center), self.names[center]) for center in ids]
            else:
                # Each colour has a letter, and the expression picks the center's from a string.
                shades = self.shades[ids.start : ids.stop]
                letters = {shade: chr(ord("a") + shade) for shade in sorted(set(shades))}
                entries = [(letter, PALETTE[shade], title) for shade, letter in letters.items()]
                spelled = "".join(letters[shade] for shade in shades)
                lookup = f"substr('{spelled}', {center_id} - {ids.start} + 1, 1)"
                among = f"{center_id} >= {ids.start} AND {center_id} < {ids.stop}"
                expression = f"if({among}, {lookup}, {expression})"
            categories += [
                QgsRendererCategory(value, make_symbol(colour, is_fixed), label)
                for value, colour, label in entries
            ]
        layer.setRenderer(QgsCategorizedSymbolRenderer(expression, categories))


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
    uses = [count if hue in hues[count:] else 0 for hue in HUES]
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
                touching[center] += members[there][-len(HUES) :]  # There are no more hues.
    return touching


def _put_on_sphere(points: Floats) -> Floats:
    """Put the points on the unit sphere, where the Voronoi diagram is computed."""
    if points.shape[1] == 3:
        return unit(points)
    return lift_to_paraboloid((points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1))
