"""The report's map: a sample of the demand, the centers and a scale bar."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...core.arrays import NO_CENTER, Floats, Ints, draw
from ...core.geometry.nearest import nearest
from ...core.geometry.places import Places
from ...core.geometry.space import EQUATOR_RADIUS
from ...core.geometry.voronoi import unit
from ...core.model.solution import NO_SITE, Solution
from ...core.progress import SILENT
from ...i18n import tr
from ..naming import Centers, fixed_names
from ..reading.study import Study
from ..styles.legend import INK, PALETTE, Legend
from ..wording import amount
from .charts import GREY, GRID, Trace, chart, plain
from .page import section

MOST_POINTS = 3000
MOST_CENTERS = 500
MOST_LABELS = 25


def map_section(
    study: Study,
    centers: Centers,
    legend: Legend,
    result: Solution | None = None,
    closed: Sequence[int] = (),
) -> str:
    """Demand in its center's colour. Without a `result`, that is the nearest center."""
    weights = study.problem.given.weights
    rows, caption = (
        np.flatnonzero(weights),
        tr("Demand has the colour of the center that serves it."),
    )
    if len(rows) > MOST_POINTS:
        rows = np.unique(draw(weights, MOST_POINTS, np.random.default_rng(0)))
        caption += " " + tr("The map shows a sample of {count} points.", count=amount(len(rows)))
    points = study.problem.given.points[rows]
    labels = _nearest(study, centers, rows) if result is None else result.labels[rows]
    flat = _flat(np.vstack([points, centers.points, study.fixed.points[list(closed)]]), len(points))
    xy, marks, gone = np.split(flat, [len(points), len(points) + len(centers.points)])

    # The view holds the busy centers and all but the farthest stragglers.
    bulk = np.quantile(xy, (0.002, 0.998), axis=0) if len(xy) > 500 else xy
    seen = np.vstack([bulk, marks[centers.loads.demand > 0], gone])
    extent = float(np.ptp(seen, axis=0).max()) or 1.0
    low, high = seen.min(axis=0) - 0.08 * extent, seen.max(axis=0) + 0.08 * extent
    bar = 10.0 ** math.floor(math.log10(extent / 2))
    ends = low + 0.02 * extent + np.array([(0, 0), (bar, 0)])

    traces = [
        *_demand_traces(xy, np.array([*legend.shades, NO_CENTER])[labels]),
        *_center_traces(marks, centers, legend),
        _scatter(
            gone,
            marker={"symbol": "square-x-open", "size": 12, "color": INK},
            name=plain(tr("Closed")),
            showlegend=bool(closed),
        ),
        _scatter(ends, mode="lines", line={"color": INK, "width": 3}),
    ]
    named = range(len(marks)) if len(marks) <= MOST_LABELS else centers.new[:MOST_LABELS]
    notes = [_note(marks[row], centers.names[row], 16) for row in named]
    titles = fixed_names(study)
    notes += [_note(spot, titles[site], 16) for spot, site in zip(gone[:MOST_LABELS], closed)]
    notes.append(_note(ends.mean(axis=0), study.frame.unit.text(bar), 11))
    edge = {
        "showgrid": False,
        "zeroline": False,
        "showticklabels": False,
        "mirror": True,
        "linecolor": GRID,
    }
    drawing = chart(
        traces,
        520,
        xaxis={**edge, "range": [low[0], high[0]]},
        yaxis={**edge, "range": [low[1], high[1]], "scaleanchor": "x"},
        annotations=notes,
        plot_bgcolor="#f8fafb",
    )
    return section(tr("Map"), caption, drawing)


def _nearest(study: Study, centers: Centers, rows: Ints) -> Ints:
    given = study.problem.given
    if NO_SITE in centers.sites:
        return nearest(given.points[rows], centers.points)[0]
    places = Places(given.points[rows], given.weights[rows], rows, given.space)
    return study.problem.travel.nearest(places, centers.sites, SILENT).labels


def _demand_traces(xy: Floats, shades: Ints) -> list[Trace]:
    size = min(max(18 / len(xy) ** 0.2, 3.5), 8)
    cross = {"color": INK, "size": size + 2, "symbol": "x-thin-open"}
    unserved = xy[shades == NO_CENTER]
    crosses = _scatter(
        unserved, marker=cross, name=plain(tr("No center")), showlegend=bool(len(unserved))
    )
    dots = [
        _scatter(xy[shades == shade], marker={"color": colour, "size": size, "opacity": 0.7})
        for shade, colour in enumerate(PALETTE)
    ]
    return [*dots, crosses]


def _center_traces(xy: Floats, centers: Centers, legend: Legend) -> list[Trace]:
    """For each kind of center, a grey key for the legend and the centers in their colours."""
    traces = []
    for new, title, symbol, size in (
        (False, tr("Existing"), "square", 11),
        (True, tr("New"), "star", 18),
    ):
        rows = [row for row in centers.foremost(MOST_CENTERS) if (row in centers.new) == new]
        crowded = len(rows) > 2 * MOST_LABELS
        look = {
            "symbol": symbol,
            "size": size / 2 if crowded else size,
            "line": {"color": INK, "width": 0.6 if crowded else 1.3},
        }
        traces += [
            _scatter(
                np.full((1, 2), np.nan),
                marker={**look, "color": GREY},
                name=plain(title),
                showlegend=bool(rows),
            ),
            _scatter(
                xy[rows],
                marker={**look, "color": [legend.colour(row) for row in rows]},
                text=[plain(centers.names[row]) for row in rows],
                hoverinfo="text",
            ),
        ]
    return traces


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


def _scatter(xy: Floats, **options: object) -> Trace:
    x, y = ([float(f"{value:.6g}") for value in column] for column in xy.T)
    quiet = {"mode": "markers", "hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "x": x, "y": y, **quiet, **options}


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
