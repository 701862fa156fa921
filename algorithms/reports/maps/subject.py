"""What a report's map is about, and the layers that show its centers by name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import numpy as np
from qgis.core import QgsGeometry, QgsPointXY, QgsSymbol, QgsVectorLayer

from ....core.arrays import Floats, Ints
from ...styles import labels
from ...styles.loading import Style
from .rendering import MapLayer, View, build_layer

MOST_CENTERS = 1000  # The map shows so many of each kind. More would hide the demand.
FEW_FACILITIES = 25  # Among more facilities, a made-up name such as “Fixed 137” is not shown.
LONGEST_NAME = 24  # A name with more characters is cut short, or it would seldom find room.
CENTERS_URI = "Point?field=CLUSTER_ID:integer&field=CENTER:string"


@dataclass(frozen=True)
class Mark:
    """One center on the map."""

    center: int  # This is its CLUSTER_ID, or for a closed facility its index among the facilities.
    name: str
    xy: Floats
    labelled: bool = True


@dataclass(frozen=True)
class CenterGroup:
    """The centers of one kind that the map shows, the most important first."""

    marks: list[Mark]
    style: Style
    key: dict[str, QgsSymbol]
    label_colour: str | None = None  # Existing facilities have none, so their names give way.


@dataclass(frozen=True)
class Subject:
    """The answer that a map shows. The map adds the setting, and chooses the view."""

    caption: str
    must_show: Floats  # The view holds these points of the core's space, besides the demand.
    # This draws some rows of the demand as dots of the given weights. The layers are top first.
    build_layers: Callable[[View, Ints, Floats], list[MapLayer]]
    group_centers: Callable[[View], list[CenterGroup]]
    center_count: int


def mark_centers(view: View, ids: list[int], names: list[str], points: Floats) -> list[Mark]:
    """Mark those of the centers `ids` that are in view. They index the `names` and the `points`."""
    xy = view.projection.project(points[ids])
    seen = np.flatnonzero(view.contains(xy))[:MOST_CENTERS]
    return [Mark(ids[index], names[ids[index]], xy[index]) for index in seen]


def build_center_layers(groups: list[CenterGroup], view: View, room: int) -> list[QgsVectorLayer]:
    """Build a layer for each group, from the top down, with `room` for so many names in all."""
    layers = {}
    for group in groups:
        marks = group.marks
        # Of many facilities that stay as they are, a few names are enough to find one's way by.
        most = room if group.label_colour or len(marks) <= FEW_FACILITIES else room // 2
        named = [each for each in marks if each.labelled][:most]
        texts = {each.center: shorten_name(each.name) for each in named}
        room -= len(texts)
        shapes = (QgsGeometry.fromPointXY(QgsPointXY(*each.xy.tolist())) for each in marks)
        ids = [int(each.center) for each in marks]
        layer = build_layer(view, CENTERS_URI, zip(shapes, ids, map(texts.get, ids)))
        group.style.apply(layer)
        # An output hides a crowd's names until the user zooms in, which a page does not allow.
        labels.set_labels(layer, {"": labels.place_around(group.label_colour, len(marks))})
        layers[group.style.order] = layer
    return [layers[order] for order in sorted(layers, reverse=True)]


def shorten_name(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1].rstrip() + "…"
