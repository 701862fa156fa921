"""The report's part on what else is nearly as good: a table, and an overlay for the map."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsGeometry, QgsSingleSymbolRenderer

from ...core.arrays import Floats, Ints
from ...i18n import tr
from ..alternatives import Alternatives
from ..messages.alternatives import define_shares, describe_alternatives
from ..reading.study import Study
from ..styles.gains import build_zones_style, make_runner_up
from ..wording import amount
from .maps.rendering import WKB_POINT, MapLayer, View, build_layer, join_parts
from .maps.subject import Subject
from .page import Column, write_section, write_table

MOST_ROWS = 50  # The table lists only so many centers.


def tabulate_alternatives(study: Study, found: Sequence[Alternatives]) -> str:
    """Say for each new center whether its place matters."""
    if not found:
        return ""
    shown, caption = found[:MOST_ROWS], define_shares(found)
    if left := len(found) - len(shown):
        caption += " " + tr("Not listed: {count}.", count=amount(left))
    columns = [
        Column(tr("Center"), [each.name for each in shown], "name"),
        Column(tr("Alternatives"), [describe_alternatives(study, each) for each in shown], "words"),
    ]
    return write_section(tr("What else is nearly as good"), caption, write_table(columns))


def show_alternatives(subject: Subject, study: Study, found: Sequence[Alternatives]) -> Subject:
    """Lay the zones or the runners-up over what a map shows."""

    def build_layers(view: View, rows: Ints, weights: Floats) -> list[MapLayer]:
        over = _draw_zones(view, study, found) + _draw_runners_up(view, study, found)
        return over + subject.build_layers(view, rows, weights)

    return replace(subject, build_layers=build_layers)


def _draw_zones(view: View, study: Study, found: Sequence[Alternatives]) -> list[MapLayer]:
    records = [(QgsGeometry(shape), level) for each in found for level, shape in each.zones.items()]
    if not records:
        return []
    spatial = study.spatial
    transform = QgsCoordinateTransform(spatial.crs, view.projection.crs, spatial.transforms)
    for shape, _ in records:
        shape.transform(transform)
    layer = build_layer(view, "MultiPolygon?field=KEPT:double", records)
    build_zones_style().apply(layer)
    key = {each.label(): each.symbol().clone() for each in layer.renderer().categories()}
    return [MapLayer(layer, key)]


def _draw_runners_up(view: View, study: Study, found: Sequence[Alternatives]) -> list[MapLayer]:
    sites = [site for each in found if each.runners_up for site in each.runners_up.sites]
    if not sites:
        return []
    xy = view.projection.project(study.problem.sites.points[np.unique(sites)])
    layer = build_layer(view, "MultiPoint", [(join_parts(WKB_POINT, xy),)])
    layer.setRenderer(QgsSingleSymbolRenderer(make_runner_up()))
    return [MapLayer(layer, {tr("Next best site"): make_runner_up()})]
