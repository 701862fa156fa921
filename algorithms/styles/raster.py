"""The style of the raster of results: how long the trips are, or else who has no center."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from qgis.core import (
    QgsColorRampShader,
    QgsPalettedRasterRenderer,
    QgsRasterLayer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
)
from qgis.PyQt.QtGui import QColor

from ...core.analysis.service import find_trip_quantiles
from ...core.arrays import NO_CENTER
from ...i18n import tr
from ..messages.wording import round_up
from ..reading.study import Study
from ..results.figures import NOTABLE_UNSERVED_SHARE
from ..results.outcome import Outcome
from .legend import MOST_UNFOLDED, Legend
from .loading import StackOrder, Style
from .symbols import ALERT

TRIP_BAND, CENTER_BAND, BACKUP_BAND = 1, 2, 4
# Trips within the service distance are blue and longer ones orange, which all eyes tell apart.
COLOURS = ("#2c6fb7", "#7db0dc", "#cfe3f2", "#fdd49e", "#f58a3c", "#b53a10")
MULTIPLES = (0.25, 0.5, 1, 1.5, 2)  # The classes end at these multiples of a standard trip.
STANDARD_SHARE = 0.8  # Without a service distance, the standard trip serves about this share.


def build_raster_style(study: Study, outcome: Outcome) -> Style:
    """Show the trips. If many have no center, show the centers, as only that band has them all."""
    if outcome.after.totals.service.unserved >= NOTABLE_UNSERVED_SHARE * study.total_weight:
        legend = outcome.centers.legend
        unfolded = len(legend.names) <= MOST_UNFOLDED
        return Style(partial(_show_centers, legend), StackOrder.RASTER, unfolded=unfolded)
    weights, backup = study.problem.given.weights, outcome.after.backup
    # A cell with no second center at all would be left blank.
    if study.backup_distance and backup and np.isfinite(backup.feature_distances).all():
        classes = _list_classes(study, study.backup_distance, tr("Second center") + ": ")
        return Style(partial(show_classes, BACKUP_BAND, classes), StackOrder.RASTER, unfolded=True)
    (usual,) = find_trip_quantiles(outcome.solution, weights, np.array([STANDARD_SHARE]))
    classes = _list_classes(study, study.service_distance or 2 * round_up((usual or 1) / 2), "")
    return Style(partial(show_classes, TRIP_BAND, classes), StackOrder.RASTER, unfolded=True)


def _list_classes(study: Study, standard: float, prefix: str) -> list[tuple[float, str, str]]:
    """List the longest trip, the colour and the title of each class."""
    ends = [standard * each for each in MULTIPLES]
    titles = [tr("Up to {distance}", distance=study.unit.format(end)) for end in ends]
    titles.append(tr("Beyond {distance}", distance=study.unit.format(ends[-1])))
    # A trip of exactly the service distance is covered, also once it is in single precision.
    limits = [*(float(np.float32(end)) for end in ends), math.inf]
    return [(end, colour, prefix + title) for end, colour, title in zip(limits, COLOURS, titles)]


def show_classes(band: int, classes: list[tuple[float, str, str]], layer: QgsRasterLayer) -> None:
    """Colour a band by classes. Each has its largest value, a colour and a title."""
    ramp, shader = QgsColorRampShader(), QgsRasterShader()
    ramp.setColorRampType(QgsColorRampShader.Type.Discrete)
    items = [ramp.ColorRampItem(end, QColor(colour), title) for end, colour, title in classes]
    ramp.setColorRampItemList(items)
    shader.setRasterShaderFunction(ramp)
    renderer = QgsSingleBandPseudoColorRenderer(layer.dataProvider(), band, shader)
    renderer.setClassificationMin(0)
    renderer.setClassificationMax(classes[-2][0])
    layer.setRenderer(renderer)


def _show_centers(legend: Legend, layer: QgsRasterLayer) -> None:
    entry = QgsPalettedRasterRenderer.Class
    classes = [entry(NO_CENTER, QColor(ALERT), tr("No center"))]
    new_first = [*range(legend.fixed_count, len(legend.names)), *range(legend.fixed_count)]
    classes += [entry(at, QColor(legend.get_colour(at)), legend.names[at]) for at in new_first]
    layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), CENTER_BAND, classes))
