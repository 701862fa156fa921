"""The report's map: a sample of the demand, the centers and a scale bar."""

from __future__ import annotations

import math

import numpy as np

from ...core.arrays import Floats, draw
from ...core.borders import unit
from ...core.nearest import nearest
from ...core.result import Result
from ...core.space import EQUATOR_RADIUS
from ...i18n import tr
from ..messages.wording import amount
from ..outcome import Centers
from ..reading.study import Study
from ..styles.legend import PALETTE, Legend
from ..styles.renderers import INK
from .charts import GREY, GRID, Trace, chart, plain
from .page import section

MOST_POINTS = 3000
MOST_CENTERS = 500
MOST_LABELS = 25


def map_section(
    study: Study, centers: Centers, legend: Legend, result: Result | None = None
) -> str:
    """Demand in its center's colour. Without a `result`, that is the nearest center."""
    weights = study.problem.weights
    rows, caption = (
        np.flatnonzero(weights),
        tr("Demand has the colour of the center that serves it."),
    )
    if len(rows) > MOST_POINTS:
        rows = np.unique(draw(weights, MOST_POINTS, np.random.default_rng(0)))
        caption += " " + tr("The map shows a sample of {count} points.", count=amount(len(rows)))
    points = study.problem.points[rows]
    labels = nearest(points, centers.points)[0] if result is None else result.labels[rows]
    ids = np.arange(len(centers.names))
    # New centers come first, then the busiest of the others.
    shown = np.sort(np.lexsort((-centers.loads.demand, ids < centers.fixed_count))[:MOST_CENTERS])
    xy, marks = np.split(
        _flat(np.vstack([points, centers.points[shown]]), len(points)), [len(points)]
    )

    size = min(max(18 / len(rows) ** 0.2, 3.5), 8)
    shades = np.array(legend.shades)[labels]
    traces = [
        _scatter(xy[shades == shade], {"color": colour, "size": size, "opacity": 0.7})
        | {"hoverinfo": "skip", "showlegend": False}
        for shade, colour in enumerate(PALETTE)
    ]
    for fixed, title in ((True, tr("Existing")), (False, tr("New"))):
        kind = (shown < centers.fixed_count) == fixed
        if kind.any():
            look = {"symbol": "square" if fixed else "star", "size": 11 if fixed else 18}
            look["line"] = {"color": INK, "width": 1.3}
            key = _scatter(np.full((1, 2), np.nan), {**look, "color": GREY}) | {
                "name": plain(title)
            }
            colours = [legend.colour(row) for row in shown[kind]]
            names = {
                "text": [plain(centers.names[row]) for row in shown[kind]],
                "hoverinfo": "text",
            }
            traces += [
                key,
                _scatter(marks[kind], {**look, "color": colours}) | names | {"showlegend": False},
            ]

    # The view holds the busy centers and all but the farthest stragglers.
    bulk = np.vstack(
        [
            np.quantile(xy, (0.002, 0.998), axis=0) if len(xy) > 500 else xy,
            marks[centers.loads.demand[shown] > 0],
        ]
    )
    low, high = bulk.min(axis=0), bulk.max(axis=0)
    extent = float((high - low).max()) or 1.0
    low, high = low - 0.08 * extent, high + 0.08 * extent
    named = (
        shown if len(shown) <= MOST_LABELS else shown[shown >= centers.fixed_count][:MOST_LABELS]
    )
    notes = [_note(marks[np.searchsorted(shown, row)], centers.names[row], 16) for row in named]
    bar = 10.0 ** math.floor(math.log10(extent / 2))
    corner = low + 0.02 * extent
    ends = np.array([corner, corner + np.array([bar, 0])])
    traces.append(
        _scatter(ends, {})
        | {
            "mode": "lines",
            "line": {"color": INK, "width": 3},
            "showlegend": False,
            "hoverinfo": "skip",
        }
    )
    notes.append(_note(ends.mean(axis=0), study.frame.length(bar), 11))
    frame = {
        "showgrid": False,
        "zeroline": False,
        "showticklabels": False,
        "mirror": True,
        "linecolor": GRID,
    }
    drawing = chart(
        traces,
        520,
        xaxis={**frame, "range": [low[0], high[0]]},
        yaxis={**frame, "range": [low[1], high[1]], "scaleanchor": "x"},
        annotations=notes,
        plot_bgcolor="#f8fafb",
    )
    return section(tr("Map"), caption, drawing)


def _flat(points: Floats, demand_count: int) -> Floats:
    """Metres east and north of the demand's middle, in an azimuthal equidistant projection."""
    if points.shape[1] == 2:
        return points - points[:demand_count].mean(axis=0)
    rays = unit(points)
    up = unit(rays[:demand_count].mean(axis=0) + 1e-12)
    east = unit(np.cross([0, 0, 1], up))
    across = rays @ np.array([east, np.cross(up, east)]).T
    sine = np.hypot(*across.T)
    return (
        across * (EQUATOR_RADIUS * np.arctan2(sine, rays @ up) / np.maximum(sine, 1e-300))[:, None]
    )


def _scatter(xy: Floats, marker: Trace) -> Trace:
    x, y = ([float(f"{value:.6g}") for value in column] for column in xy.T)
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}


def _note(xy: Floats, text: str, above: int) -> Trace:
    look = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.75)", "font": {"size": 11}}
    return {
        "x": float(xy[0]),
        "y": float(xy[1]),
        "text": plain(text),
        "yshift": above,
        "borderpad": 0,
        **look,
    }
