"""The layers that show the answer: the demand and the centers, in the styles of the outputs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from qgis.core import QgsGeometry, QgsPointXY, QgsSymbol, QgsVectorLayer

from ....core.analysis.service import is_within
from ....core.arrays import NO_CENTER, Floats, Ints
from ....i18n import tr
from ...naming import list_facility_names
from ...reading.study import Study
from ...styles import labels, symbols
from ...styles.centers import build_best_style, build_centers_style, build_closed_style
from ...styles.demand import NO_BACKUP, UNCOVERED, UNSERVED, build_demand_style
from ...styles.legend import INK
from ...styles.loading import Style
from ...styles.symbols import ALERT, GREY
from ..decision import Decision
from .rendering import MapLayer, View, build_layer, join_parts

MOST_CENTERS = 1000  # The map shows so many of each kind. More would hide the demand.
FEW_FACILITIES = 25  # Among more facilities, a made-up name such as “Fixed 137” is not shown.
LONGEST_NAME = 24  # A name with more characters is cut short, or it would seldom find room.
DEMAND_FIELDS = ("WEIGHT:double", "CLUSTER_ID:integer", "COVERED:double", "DIST_2ND:double")
DEMAND_URI = "MultiPoint?" + "&".join(f"field={each}" for each in DEMAND_FIELDS)
CENTERS_URI = "Point?field=CLUSTER_ID:integer&field=CENTER:string"
WKB_POINT = (1,)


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


def build_demand_layer(
    study: Study, decision: Decision, view: View, rows: Ints, weights: Floats
) -> MapLayer:
    """Draw some rows of the demand as dots, whose areas follow `weights`."""
    problem, solution, distance = study.problem, decision.solution, study.inputs.service_distance
    centers, xy = solution.labels[rows], view.projection.project(problem.given.points[rows])
    covered = centers != NO_CENTER
    if distance is not None:
        covered &= is_within(problem, solution.distances[rows], distance)
    backed_up = np.ones(len(rows), bool)
    if decision.backup is not None:
        backed_up = is_within(problem, decision.backup.distances[rows], study.backup_distance or 0)
    # Dots that look alike share one feature, which is much quicker to build and to draw.
    looks = np.column_stack([weights, centers, covered, backed_up])
    order = np.lexsort(looks.T)
    records = []
    for same in np.split(order, np.flatnonzero(np.diff(looks[order], axis=0).any(axis=1)) + 1):
        weight, center, is_covered, is_backed_up = looks[same[0]].tolist()
        center_id = None if center == NO_CENTER else int(center)
        records.append(
            (
                join_parts(WKB_POINT, xy[same]),
                weight,
                center_id,
                is_covered,
                0 if is_backed_up else None,
            )
        )
    layer = build_layer(view, DEMAND_URI, records)
    names, legend = {name: name for name in layer.fields().names()}, decision.centers.legend
    style = build_demand_style(study, legend, names, weights, lambda _: "WEIGHT", unserved=True)
    style.apply(layer)
    shown = {UNCOVERED: (~covered & (centers != NO_CENTER)).any(), UNSERVED: NO_CENTER in centers}
    shown[NO_BACKUP] = (covered & ~backed_up).any()
    categories = [each for each in layer.renderer().categories() if shown.get(each.value())]
    return MapLayer(layer, {each.label(): each.symbol().clone() for each in categories})


def group_centers(study: Study, decision: Decision, view: View) -> list[CenterGroup]:
    """Group the centers in view into the best plan's, new, closed and existing ones."""
    centers, best, title = decision.centers, decision.best, tr("Best plan")

    def mark(ids: list[int], names: list[str], points: Floats) -> list[Mark]:
        xy = view.projection.project(points[ids])
        seen = np.flatnonzero(view.contains(xy))[:MOST_CENTERS]
        return [Mark(ids[index], names[ids[index]], xy[index]) for index in seen]

    rivals = mark(decision.rivals, best.names, best.points) if best else []
    rivals = [replace(each, name=f"{title}: {each.name}") for each in rivals]
    new = mark(decision.new, centers.names, centers.points)
    closed = mark(decision.closed, list_facility_names(study), study.fixed.points)
    busiest = np.argsort(-centers.loads.demand[: centers.fixed_count], kind="stable").tolist()
    existing = mark(busiest, centers.names, centers.points)
    if centers.fixed_count > FEW_FACILITIES:
        given = study.fixed.names
        existing = [replace(m, labelled=bool(given[centers.sites[m.center]])) for m in existing]
    new_style = build_centers_style(centers.legend, existing=False)
    all_style = build_centers_style(centers.legend, existing=True)
    star, square = symbols.make_star(GREY, 4), symbols.make_square("#c5ccd3", 2.5)
    cross, diamond = symbols.make_crossed_square(5), symbols.make_diamond(5)
    groups = [
        CenterGroup(new, new_style, {tr("New"): star}, INK),
        CenterGroup(closed, build_closed_style(len(closed)), {tr("Closed"): cross}, ALERT),
        CenterGroup(rivals, build_best_style(len(rivals)), {title: diamond}, GREY),
        CenterGroup(existing, all_style, {tr("Existing"): square}),
    ]
    return [group for group in groups if group.marks]


def build_center_layers(groups: list[CenterGroup], view: View, room: int) -> list[QgsVectorLayer]:
    """Build a layer for each group, from the top down, with `room` for so many names in all."""
    layers = {}
    for group in groups:
        marks = group.marks
        # Of many facilities that stay as they are, a few names are enough to find one's way by.
        most = room if group.label_colour or len(marks) <= FEW_FACILITIES else room // 2
        named = [each for each in marks if each.labelled][:most]
        texts = {each.center: _shorten(each.name) for each in named}
        room -= len(texts)
        shapes = (QgsGeometry.fromPointXY(QgsPointXY(*each.xy.tolist())) for each in marks)
        ids = [int(each.center) for each in marks]
        layer = build_layer(view, CENTERS_URI, zip(shapes, ids, map(texts.get, ids)))
        group.style.apply(layer)
        # An output hides a crowd's names until the user zooms in, which a page does not allow.
        labels.set_labels(layer, {"": labels.place_around(group.label_colour, len(marks))})
        layers[group.style.order] = layer
    return [layers[order] for order in sorted(layers, reverse=True)]


def _shorten(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1].rstrip() + "…"
