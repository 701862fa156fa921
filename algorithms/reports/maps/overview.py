"""Writes the report's section with the map, its scale bar, its key and its caption.

The map is a stack of pictures. The lowest holds the demand and its setting. The centers and their
names lie over it twice, laid out for a page and for a phone, and the style sheet shows one of them.
"""

from __future__ import annotations

from html import escape

import numpy as np

from ....core.arrays import Floats, draw
from ....core.progress import Progress
from ....core.travel.roads.network import Network
from ....i18n import tr
from ...messages.wording import amount
from ...reading.study import Study
from ..page import WIDTH, write_section
from ..provenance import Provenance
from . import background, rendering
from .basemap import draw_basemaps
from .marginalia import write_credits, write_key, write_scale_bar
from .rendering import CSS_DPI, PIXELS, View, create_image, encode_png, render
from .subject import CenterGroup, Subject, build_center_layers

MOST_DOTS = 20_000  # Of more rows a sample is drawn, since more dots only cover each other.
ALL_IN_VIEW = 500  # Of more dots or shapes than this, the farthest few may lie off the map.
STRAGGLERS = 0.002  # This share may be left out on each side, lest it shrink the rest to a spot.
TALLEST, PHONE_WIDTH = 470, 330  # These are in CSS pixels.
ROOM_FOR_A_NAME = 9000  # With fewer square CSS pixels for each, names would hide the map.
SHRINK = 0.8  # The styles suit a whole window. At full size the dots would run together here.
PAPER = "#f3f6f8"  # The demand's white polygons show against this background.


def write_map(study: Study, subject: Subject, provenance: Provenance, progress: Progress) -> str:
    """Show the demand and the centers, among the roads and outlines of the inputs."""
    given, travel = study.problem.given, study.problem.travel
    rows = np.flatnonzero(given.weights)
    weights, sampled = given.weights[rows], len(rows) > MOST_DOTS
    if sampled:  # The sample is drawn by weight, so its dots all have one size.
        rows = np.unique(draw(given.weights, MOST_DOTS, np.random.default_rng(0)))
        weights = np.ones(len(rows))
    projection = rendering.choose_projection(study.spatial, given.points[rows])
    xy = projection.project(given.points[rows])
    outlines = background.project_outlines(study.demand, projection, progress)
    must_show = [_drop_stragglers(xy), projection.project(subject.must_show)]
    if len(outlines) <= ALL_IN_VIEW:
        must_show += [rendering.get_corners(shape.boundingBox()) for shape in outlines]
    view = rendering.fit_view(projection, np.vstack(must_show))

    # The layers are listed from the top down. Roads lie over the dots, which would hide them.
    graph = travel.graph if isinstance(travel, Network) else None
    layers = background.build_road_layers(view, graph, progress) if graph else []
    if study.region is not None:
        layers += background.build_off_limits_layers(view, study.region, progress)
    layers += subject.build_layers(view, rows, weights)
    image = create_image(PIXELS, view.aspect, PAPER if outlines else "white")
    dpi = CSS_DPI * PIXELS / WIDTH
    credits = draw_basemaps(image, view, provenance.basemaps, dpi, provenance.warn, progress)
    name = study.demand.source.name
    layers += background.build_outline_layers(view, outlines, name, filled=not credits)
    for each in reversed(layers):  # One job for each layer lets the user cancel between them.
        progress()
        render(image, view, [each.layer], SHRINK * dpi)

    groups = subject.group_centers(view)
    width = round(min(WIDTH, TALLEST / view.aspect))
    keys = [group.key for group in groups] + [layer.key for layer in layers]
    key = write_key(entry for each in keys for entry in each.items())
    drawing = (
        f'<div class="map" style="--width:{width}px"><div class="stack">'
        f'<img alt="{escape(tr("Map"))}" src="{encode_png(image)}">'
        f"{_write_centers(groups, view, width, 'wide')}"
        f"{_write_centers(groups, view, PHONE_WIDTH, 'narrow')}"
        f"</div>{write_scale_bar(view)}</div>{key}{write_credits(credits)}"
    )
    caption = [subject.caption]
    if sampled:
        caption.append(tr("The map shows a sample of {count} points.", count=amount(len(rows))))
    elif weights.max() > 2 * weights.min():
        caption.append(tr("Larger dots hold more."))
    if not view.contains(xy).all():
        caption.append(tr("Some outlying demand is off the map."))
    if missing := subject.center_count - sum(len(group.marks) for group in groups):
        caption.append(tr("Centers not on the map: {count}.", count=amount(missing)))
    return write_section(tr("Map"), " ".join(caption), drawing, "figure overview")


def _drop_stragglers(xy: Floats) -> Floats:
    """Leave out the few positions that lie far from all the rest."""
    if len(xy) <= ALL_IN_VIEW:
        return xy
    low, high = np.nanquantile(xy, (STRAGGLERS, 1 - STRAGGLERS), axis=0)
    slack = (high - low).max() / 5
    return xy[((low - slack <= xy) & (xy <= high + slack)).all(axis=1)]


def _write_centers(groups: list[CenterGroup], view: View, width: int, kind: str) -> str:
    """Write the SVG that lays the centers over a map of `width` CSS pixels, in the class `kind`.

    Besides their picture it has invisible shapes, so that pointing at a center shows its name and
    the browser's search finds the labels.
    """
    height, image = width * view.aspect, create_image(2 * width, view.aspect, "transparent")
    layers = build_center_layers(groups, view, int(width * height // ROOM_FOR_A_NAME) + 5)
    labels = render(image, view, layers, 2 * CSS_DPI * (1 if width > PHONE_WIDTH else SHRINK))

    def to_page(xy: Floats) -> Floats:
        return (xy - view.low) * width / view.size[0] * [1, -1] + [0, height]

    parts = [f'<image href="{encode_png(image)}" width="{width}" height="{height:.1f}"/>']
    for mark in reversed([mark for group in groups for mark in group.marks]):
        x, y = to_page(mark.xy)
        title = f"<title>{escape(mark.name)}</title>"
        parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="7">{title}</circle>')
    for text, corners in labels:
        (left, bottom), (right, _) = to_page(corners)
        parts.append(
            f'<text x="{left:.1f}" y="{bottom - 3:.1f}" font-size="8" '
            f'textLength="{right - left:.1f}" lengthAdjust="spacingAndGlyphs">{escape(text)}</text>'
        )
    return f'<svg class="{kind}" viewBox="0 0 {width} {height:.1f}">{"".join(parts)}</svg>'
