"""What the log and the report say about travel over terrain."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from qgis.core import QgsProcessingFeedback

from ...core.analysis.features import measure_feature_shares
from ...core.model.problem import Problem
from ...core.travel.terrain.grid import NO_NODE
from ...core.travel.terrain.travel import Terrain
from ...i18n import tr
from ..reading.context import Reading
from .wording import amount, listed, percent, weight

KMH_TIMES_FRICTION = 0.06  # A speed in km/h times its friction in minutes per metre is this.


def describe_terrain(raster: str, barriers: str | None) -> str:
    """Say how trips over terrain are measured. Both arguments are names of layers."""
    note = tr(
        "Trips take the quickest way over the cells of “{layer}”, in minutes, at its own speeds.",
        layer=raster,
    )
    if barriers is None:
        return note
    return f"{note} " + tr("Cells are closed where they touch “{layer}”.", layer=barriers)


def tell_of_surface(reading: Reading, raster: str, problem: Problem, terrain: Terrain) -> None:
    """Say which speeds the cells stand for, and which demand is not on a cell of its own."""
    feedback, grid, given = reading.feedback, terrain.grid, problem.given
    frictions = np.percentile(grid.friction, [100, 50, 0]) * reading.spatial.metre
    least, median, most = map(amount, (KMH_TIMES_FRICTION / frictions).tolist())
    feedback.pushInfo(
        tr(
            "Cells read from “{layer}” that can be crossed: {count}. Their speeds are from "
            "{least} to {most} km/h, with a median of {median}.",
            layer=raster,
            count=amount(len(grid)),
            least=least,
            most=most,
            median=median,
        )
    )
    if zeros := np.count_nonzero(grid.surface.friction == 0):
        feedback.pushWarning(
            tr(
                "Cells of “{layer}” with a friction of 0, which count as NoData and cannot be "
                "crossed: {count}.",
                layer=raster,
                count=amount(zeros),
            )
        )
    off = terrain.rows == NO_NODE
    moved = ~off & (grid.find_nodes(grid.surface.to_grid(given.points)) == NO_NODE)
    if moved_weight := float(given.weights[moved].sum()):
        feedback.pushInfo(
            tr(
                "Demand on a cell that cannot be crossed, which counts at the nearest that can: "
                "{weight} ({share}).",
                weight=weight(moved_weight),
                share=percent(moved_weight / given.weights.sum()),
            )
        )
    if count := np.count_nonzero(reading.demand.weights[measure_feature_shares(problem, off) == 1]):
        feedback.pushWarning(
            tr(
                "Features of “{layer}” that are in a barrier, or too far from every cell of "
                "“{raster}” that can be crossed: {count}. To serve those that are too far, extend "
                "the raster or raise “Farthest from a road”.",
                layer=reading.demand.source.name,
                raster=raster,
                count=amount(count),
            )
        )


def tell_of_narrow_window(reading: Reading, raster: str, reach: float) -> None:
    """Warn that routes may lead over cells that were too many to read."""
    reading.feedback.pushWarning(
        tr(
            "Raster “{layer}” was read to {distance} around the demand and the sites. A quicker "
            "route that goes farther out than that, as round a gulf, would be missed.",
            layer=raster,
            distance=reading.spatial.unit.format(reach),
        )
    )


def tell_of_barriers(
    feedback: QgsProcessingFeedback, layer: str, closed: int, stranded: Sequence[str]
) -> None:
    """Say how many cells the barriers close, and which sites they cut off."""
    if closed:
        feedback.pushInfo(
            tr("Cells closed by “{layer}”: {count}.", layer=layer, count=amount(closed))
        )
    else:
        feedback.pushWarning(
            tr(
                "Layer “{layer}” touches no cell that can be crossed, so it closes nothing. Check "
                "the layer, its filter and its CRS.",
                layer=layer,
            )
        )
    if stranded:
        feedback.pushWarning(
            tr(
                "Some facilities or sites are in a barrier, where nobody can reach them: {names}.",
                names=listed(stranded),
            )
        )
