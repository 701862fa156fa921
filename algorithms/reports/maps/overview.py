"""The map's section: what is on it, its key and its caption."""

from __future__ import annotations

from html import escape

import numpy as np

from ....core.analysis.service import is_within
from ....core.arrays import NO_CENTER, Floats, Ints, draw
from ....core.progress import Progress
from ....core.travel.roads.network import Network
from ....i18n import tr
from ...naming import fixed_names
from ...reading.study import Study
from ...styles.legend import PALETTE
from ...styles.symbols import ALERT, GREY
from ...wording import amount
from ..decision import Decision
from ..page import WIDTH, figure
from .marks import Mark, Symbol, key_symbol, overlay
from .outlines import corners, demand_outlines
from .picture import (
    BARRED,
    CLOSED,
    FERRY,
    OUTLINE,
    ROAD,
    Context,
    Dots,
    picture,
    select_closed_roads,
    select_running_ferries,
)
from .view import Projection, View

MOST_DOTS = 20_000
MOST_MARKS = 1000  # of each kind
MOST_NUMBERED = 25  # among more facilities, “Fixed 137” is not worth a label
WHOLE = 500  # of more dots or shapes than this, the farthest few may lie off the map
STRAGGLERS = 0.002  # their share, on each side
TALLEST, PHONE = 470, 330  # pixels


def map_section(study: Study, decision: Decision, progress: Progress) -> str:
    """The demand in its center's colour, among the roads and outlines that the inputs give."""
    given, travel = study.problem.given, study.problem.travel
    rows = _sample(given.weights)
    projection = Projection.around(study.frame, given.points[rows])
    outlines = demand_outlines(study.demand, projection, progress)
    held = [_bulk(projection(given.points[rows])), projection(_decided(study, decision))]
    held.append(corners(outlines if len(outlines) <= WHOLE else []))
    view = View.holding(projection, np.vstack(held))

    dots, marks = _dots(study, decision, view, rows), _marks(study, decision, view)
    roads = travel.graph if isinstance(travel, Network) else None
    context = Context(outlines, roads, study.region)
    width = round(min(WIDTH, TALLEST / view.aspect))
    drawing = (
        f'<div class="map" style="--width:{width}px"><img alt="{escape(tr("Map"))}" '
        f'src="{picture(view, context, dots, progress)}">'
        f"{overlay(view, marks, width, 'wide')}{overlay(view, marks, PHONE, 'narrow')}</div>"
    )
    caption = [tr("Demand has the colour of the center that serves it.")]
    if len(rows) < np.count_nonzero(given.weights):
        caption.append(tr("The map shows a sample of {count} points.", count=amount(len(rows))))
    elif dots.radii.max() > 1.5 * dots.radii.min():
        caption.append(tr("Larger dots hold more."))
    if not view.shows(dots.xy).all():
        caption.append(tr("Some outlying demand is off the map."))
    every = len(decision.centers.names) + len(decision.closures) + len(decision.rivals)
    if len(marks) < every:
        caption.append(tr("Centers not on the map: {count}.", count=amount(every - len(marks))))
    return figure(tr("Map"), " ".join(caption), drawing + _key(study, marks, dots, context))


def _sample(weights: Floats) -> Ints:
    rows = np.flatnonzero(weights)
    if len(rows) <= MOST_DOTS:
        return rows
    return np.unique(draw(weights, MOST_DOTS, np.random.default_rng(0)))


def _bulk(xy: Floats) -> Floats:
    """All but a few stragglers, which would shrink the rest to a spot."""
    if len(xy) <= WHOLE:
        return xy
    low, high = np.nanquantile(xy, (STRAGGLERS, 1 - STRAGGLERS), axis=0)
    slack = (high - low).max() / 5
    return xy[((low - slack <= xy) & (xy <= high + slack)).all(axis=1)]


def _decided(study: Study, decision: Decision) -> Floats:
    """The centers that the view must hold: all that change, and the others unless they are many."""
    centers = decision.centers
    held = (centers.loads.demand > 0) & (centers.fixed_count <= MOST_NUMBERED)
    held[centers.fixed_count :] = True
    points = [centers.points[held], study.fixed.points[decision.closed]]
    return np.vstack(points + ([decision.best.points[decision.rivals]] if decision.best else []))


def _dots(study: Study, decision: Decision, view: View, rows: Ints) -> Dots:
    """Sized by weight, unless they were drawn by weight."""
    given, solution = study.problem.given, decision.solution
    radii = np.full(len(rows), np.clip(26 / len(rows) ** 0.23, 2.5, 9))
    if len(rows) == np.count_nonzero(given.weights):
        radii *= np.sqrt(given.weights[rows] / given.weights[rows].mean()).clip(0.5, 3)
    labels = solution.labels[rows]
    colours = np.array(PALETTE)[np.array(decision.legend.shades)[labels]]
    if (distance := study.inputs.service_distance) is not None:
        colours[~is_within(study.problem, solution.distances[rows], distance)] = GREY
    colours[labels == NO_CENTER] = ""
    return Dots(view(given.points[rows]), radii, colours.tolist())


def _marks(study: Study, decision: Decision, view: View) -> list[Mark]:
    """Those in view, by importance."""
    centers, names, colour = decision.centers, fixed_names(study), decision.legend.colour
    xy, gone = view(centers.points), view(study.fixed.points[decision.closed])
    kinds = [
        [Mark(Symbol.NEW, xy[row], colour(row), centers.names[row]) for row in decision.new],
        [Mark(Symbol.CLOSED, at, ALERT, names[site]) for site, at in zip(decision.closed, gone)],
    ]
    if (best := decision.best) is not None:
        spots = zip(decision.rivals, view(best.points[decision.rivals]))
        title = tr("Best plan")
        kinds.append(
            [Mark(Symbol.BEST, at, "#fff", f"{title}: {best.names[row]}") for row, at in spots]
        )
    seen = np.flatnonzero(view.shows(xy[: centers.fixed_count]))
    few = centers.fixed_count <= MOST_NUMBERED
    kinds.append(
        [
            Mark(
                Symbol.EXISTING,
                xy[row],
                colour(row),
                centers.names[row],
                few or bool(study.fixed.names[centers.sites[row]]),
            )
            for row in seen[np.argsort(-centers.loads.demand[seen], kind="stable")[:MOST_MARKS]]
        ]
    )
    return [mark for kind in kinds for mark in kind[:MOST_MARKS]]


def _key(study: Study, marks: list[Mark], dots: Dots, context: Context) -> str:
    """Only what the map has."""
    symbols = {
        Symbol.NEW: (tr("New"), GREY),
        Symbol.CLOSED: (tr("Closed"), ALERT),
        Symbol.BEST: (tr("Best plan"), "#fff"),
        Symbol.EXISTING: (tr("Existing"), "#c5ccd3"),
    }
    drawn = {mark.symbol for mark in marks}
    entries = [
        (key_symbol(symbol, colour), title)
        for symbol, (title, colour) in symbols.items()
        if symbol in drawn
    ]
    distance, roads = study.unit.text(study.inputs.service_distance or 0, 6), context.roads
    signs = [
        (GREY in dots.colours, "●", GREY, tr("Beyond {distance}", distance=distance)),
        ("" in dots.colours, "×", ALERT, tr("No center")),
        (roads, "━", ROAD, tr("Roads")),
        (roads and select_running_ferries(roads).any(), "━", FERRY, tr("Ferries")),
        (roads and select_closed_roads(roads).any(), "━", CLOSED, tr("Closed roads")),
        (context.outlines, "━", OUTLINE, study.demand.source.name),
        (context.region, "▨", BARRED, tr("Off limits")),
    ]
    entries += [
        (f'<i style="color:{colour}">{sign}</i>', title)
        for has, sign, colour, title in signs
        if has
    ]
    items = "".join(f"<li>{symbol}{escape(title)}</li>" for symbol, title in entries)
    return f'<ul class="key">{items}</ul>'
