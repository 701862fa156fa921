"""Draws a small map of each new center with its contours, or with its runners-up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsGeometry, QgsSymbol

from ....core.arrays import Floats, draw
from ....core.progress import Progress
from ....core.travel.roads.network import Network
from ....i18n import tr
from ...messages.alternatives import name_candidate
from ...reading.study import Study
from ...results.alternatives import Alternatives
from ...styles import symbols
from ...styles.gains import build_contours_style, build_runners_up_style, make_runner_up
from ...styles.legend import INK
from . import background
from .basemap import Basemap, draw_basemaps
from .marginalia import write_scale_bar
from .overview import SHRINK
from .rendering import (
    CSS_DPI,
    WKB_POINT,
    MapLayer,
    View,
    build_layer,
    build_plain_layers,
    choose_projection,
    create_image,
    encode_png,
    get_corners,
    join_parts,
    render,
)
from .subject import shorten_name

PIXELS, ASPECT = 680, 0.68  # A close-up has twice the pixels of its place on the page.
ROOM = 1.35  # The view is this many times as large as what it must show.
DOTS = 20_000  # The demand is drawn as a sample of so many, by weight.


@dataclass
class CloseUps:
    """The HTML of each picture, and the key and the basemaps' credits that they share."""

    pictures: list[str] = field(default_factory=list)
    key: dict[str, QgsSymbol] = field(default_factory=dict)
    credits: list[str] = field(default_factory=list)


def draw_close_ups(
    study: Study, found: Sequence[Alternatives], basemaps: list[Basemap], progress: Progress
) -> CloseUps:
    """Draw each center's alternatives over the demand, the roads and the ground off limits."""
    demand, travel, drawn = study.problem.demand, study.problem.travel, CloseUps()
    dots = demand.points[np.unique(draw(demand.weights, DOTS, np.random.default_rng(0)))]
    for own in found:
        view, layers = _draw_alternatives(study, own)
        if isinstance(travel, Network):
            layers += background.build_road_layers(view, travel.graph, progress)
        if study.region is not None:
            layers += background.build_off_limits_layers(view, study.region, progress)
        dot = symbols.make_marker("circle", 0.9, "#a9b4bf", "white", 0)
        layers += _draw_points(view, dots, dot, tr("Demand"))
        image = create_image(PIXELS, ASPECT, "white")
        # The main map has warned of a basemap that fails. Nobody should wait for it again.
        credits = draw_basemaps(image, view, basemaps, 2 * CSS_DPI, lambda _: None, progress)
        basemaps = basemaps if len(credits) == len(basemaps) else []
        drawn.credits = drawn.credits or credits
        progress()
        render(image, view, [each.layer for each in layers], SHRINK * 2 * CSS_DPI)
        drawn.key |= {title: symbol for each in layers for title, symbol in each.key.items()}
        picture = f'<img alt="{escape(own.name)}" src="{encode_png(image)}">'
        drawn.pictures.append(f'<div class="stack">{picture}</div>{write_scale_bar(view)}')
    return drawn


def _draw_alternatives(study: Study, own: Alternatives) -> tuple[View, list[MapLayer]]:
    """Choose the view. Return it, and the layers of the centers and the alternatives, top first."""
    spatial, runners_up = study.spatial, own.runners_up
    sites = runners_up.sites if runners_up else np.empty(0, np.intp)
    points = np.vstack([own.point, study.problem.sites.points[sites]])
    projection = choose_projection(spatial, points)
    transform = QgsCoordinateTransform(spatial.crs, projection.crs, spatial.transforms)
    contours = [(QgsGeometry(shape), level) for level, shape in own.contours.items()]
    for shape, _ in contours:
        shape.transform(transform)
    xy = projection.project(points)
    shown = np.vstack([xy, *(get_corners(shape.boundingBox()) for shape, _ in contours)])
    low, high = shown.min(axis=0), shown.max(axis=0)
    size = ROOM * (((high - low) / (1, ASPECT)).max() or 1) * np.array([1, ASPECT])
    view = View(projection, (low + high - size) / 2, size)

    layers = _draw_points(view, points[:1], symbols.make_star(INK, 4), tr("New"))
    square = symbols.make_square(symbols.PALE_GREY, 2.5)
    layers += _draw_points(view, own.others, square, tr("Other centers"))
    if runners_up is None:
        layer = build_layer(view, "MultiPolygon?field=KEPT:double", contours)
        build_contours_style().apply(layer)
        key = {each.label(): each.symbol().clone() for each in layer.renderer().categories()}
        return view, [*layers, MapLayer(layer, key)]
    records = [
        (join_parts(WKB_POINT, position[None]), shorten_name(name_candidate(study, site)), kept)
        for position, site, kept in zip(xy[1:], sites.tolist(), runners_up.kept.tolist())
    ]
    layer = build_layer(view, "MultiPoint?field=CENTER:string&field=KEPT:double", records)
    build_runners_up_style().apply(layer)
    return view, [*layers, MapLayer(layer, {tr("Next best site"): make_runner_up()})]


def _draw_points(view: View, points: Floats, symbol: QgsSymbol, title: str) -> list[MapLayer]:
    """Build a layer of those of the core's points that are in view, or none if none is."""
    xy = view.projection.project(points)
    seen = xy[view.contains(xy)]
    shapes = [join_parts(WKB_POINT, seen)] if len(seen) else []
    return build_plain_layers(view, "MultiPoint", shapes, symbol, title)
