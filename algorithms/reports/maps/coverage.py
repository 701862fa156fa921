"""The demand on the map of a plan for coverage: who is newly covered, and who is still left out."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProperty

from ....core.analysis.service import is_within
from ....core.arrays import Floats, Ints, Mask
from ....i18n import tr
from ...reading.study import Study
from ...results.figures import format_backup_distance, format_service_distance
from ...styles import symbols
from ...styles.demand import choose_dot_size, write_dot_size
from ..decision import Decision
from .rendering import MapLayer, View, build_layer, join_dots

# Blue and orange are told apart by all eyes and on grey paper. What does not change is pale.
GAINED, LEFT_OUT, LOST, UNCHANGED = "#1565c0", "#f2700f", "#8e1b6b", "#c3cad2"
KEY_SIZE = 2.4  # A dot in the key is this many millimetres across, however small it is on the map.


def build_coverage_layers(
    study: Study, decision: Decision, view: View, rows: Ints, weights: Floats
) -> list[MapLayer]:
    """Draw some rows of the demand as dots, in a layer for each kind. The first kind is on top."""
    xy, layers = view.projection.project(study.problem.given.points[rows]), []
    size = write_dot_size("WEIGHT", weights, choose_dot_size(len(rows)))
    left = np.ones(len(rows), bool)
    for title, members, shape, colour in _list_kinds(study, decision, rows):
        shown, left = members & left, left & ~members
        if not shown.any():
            continue
        records = [(dots, *look) for dots, look in join_dots(xy[shown], weights[shown, None])]
        layer = build_layer(view, "MultiPoint?field=WEIGHT:double", records)
        edge = {"cross2": 0.4, "triangle": 0.1}.get(shape, 0)
        key = symbols.make_marker(shape, KEY_SIZE, colour, symbols.darken(colour), edge)
        symbol = key.clone()
        symbol.setDataDefinedSize(QgsProperty.fromExpression(size))
        symbols.draw_as(symbol, layer)
        layers.append(MapLayer(layer, {title: key}))
    return layers


def _list_kinds(study: Study, decision: Decision, rows: Ints) -> list[tuple[str, Mask, str, str]]:
    """List each kind's title, rows, shape and colour. A row is of the first kind that has it."""
    problem, plan, distance = study.problem, decision.solution, study.service_distance or 0
    covered = is_within(problem, plan.distances[rows], distance)
    words = {"distance": format_service_distance(study)}
    kinds = [(tr("No center"), ~plan.served[rows], "cross2", symbols.ALERT)]
    if decision.backup is not None:
        lacks = ~is_within(problem, decision.backup.distances[rows], study.backup_distance or 0)
        title = tr("No second center within {distance}", distance=format_backup_distance(study))
        kinds.append((title, covered & lacks, "triangle", symbols.CAUTION))
    if decision.today is None:
        return [
            *kinds,
            (tr("Beyond {distance}", **words), ~covered, "circle", LEFT_OUT),
            (tr("Covered"), covered, "circle", GAINED),
        ]
    was_covered = is_within(problem, decision.today.distances[rows], distance)
    return [
        *kinds,
        (tr("No longer covered"), was_covered & ~covered, "circle", LOST),
        (tr("Newly covered"), covered & ~was_covered, "circle", GAINED),
        (tr("Still beyond {distance}", **words), ~covered, "circle", LEFT_OUT),
        (tr("Covered today too"), covered, "circle", UNCHANGED),
    ]
