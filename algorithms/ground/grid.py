"""Lays out the grid on which gains are mapped: square cells, cut to the allowed region."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from qgis.core import QgsGeometry, QgsRectangle

from ...core.arrays import Floats, Ints, Mask
from ...core.geometry.strays import find_strays, measure_from_median
from ...core.progress import Progress
from ..framework.refusal import build_refusal
from ..messages.wording import amount
from ..reading.geometries import repair
from ..reading.polygons import Polygons, list_polygons
from ..reading.study import Study
from .chart import LayerChart

USUAL_CELLS = 10_000
MOST_CELLS = 250_000
MARGIN = 0.03  # The map reaches this share of its longer side past the demand.
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
SLIVER = 1e-6  # A part of a cell with less than this share of its area comes from rounding.


@dataclass(frozen=True)
class Cells:
    """Some cells of a grid."""

    chart: LayerChart
    size: float
    middles: Floats  # (n, 2) These are in the chart.
    spots: Floats  # (n, 2) A center is tried here: in the middle, unless that is off limits.
    numbers: Ints  # (n,) These are the cells' keys in `cut`.
    cut: dict[int, Polygons] = field(default_factory=dict)  # The region leaves these parts.

    def __len__(self) -> int:
        return len(self.middles)

    @cached_property
    def points(self) -> Floats:
        """The spots in the core's space."""
        return self.chart.to_space(self.spots)

    def subset(self, which: Mask) -> Cells:
        return replace(
            self, middles=self.middles[which], spots=self.spots[which], numbers=self.numbers[which]
        )

    def list_boxes(self) -> Iterator[QgsRectangle]:
        """Yield each whole cell, in the layer's CRS."""
        corners = (self.chart.to_layer(self.middles + half * self.size) for half in (-0.5, 0.5))
        return (QgsRectangle(*box) for box in np.hstack(list(corners)).tolist())

    def list_shapes(self) -> Iterator[QgsGeometry]:
        """Yield each cell as a multipolygon in the layer's CRS."""
        for number, box in zip(self.numbers.tolist(), self.list_boxes()):
            yield self.chart.wrap(self.cut.get(number) or [QgsGeometry.fromRect(box)])


def find_extent(study: Study) -> tuple[LayerChart, Floats]:
    """Return a chart, and in it the two corners of the ground to map."""
    points = study.problem.demand.points
    apart = measure_from_median(points)
    chart = LayerChart.around(study.spatial, points[apart.argmin()], upright=True)
    xy = chart.from_space(points[~find_strays(apart)])
    box = np.array([np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)])
    # Demand at one place has no extent, so the nearest facility gives the map one.
    nearest = float(np.nan_to_num(study.problem.demand.existing_distance.min(), posinf=0))
    longer = float(np.ptp(box, axis=0).max()) or nearest / MARGIN or 1000 * study.spatial.metre
    box += MARGIN * longer * np.array([[-1], [1]])
    if (region := study.region) is None:
        return chart, box
    # The best allowed places may lie outside the demand, and then the map must reach them.
    nearest_allowed = chart.from_space(region.nearest(points[:: len(points) // 1000 + 1]))
    if not ((box[0] < nearest_allowed) & (nearest_allowed < box[1])).all(axis=1).any():
        xy = np.vstack([nearest_allowed, box])
        box = np.array([np.nanmin(xy, axis=0) - longer / 4, np.nanmax(xy, axis=0) + longer / 4])
    return chart, box


def find_allowed(
    study: Study, chart: LayerChart, box: Floats, progress: Progress
) -> tuple[QgsGeometry | None, Floats]:
    """Return the allowed part of a box, or None if there are no areas, and that part's own box."""
    if study.region is None:
        return None, box
    ring = box[0] + SQUARE * (box[1] - box[0])

    def contains(xy: Floats) -> Mask:
        return np.asarray(((box[0] < xy) & (xy < box[1])).all(axis=1))

    outline = np.stack([ring[:-1], ring[1:]], axis=1)
    if not (parts := chart.enclose(outline, contains, study.region, progress)):
        raise build_refusal("The allowed and excluded areas leave no ground near the demand.")
    allowed = QgsGeometry.collectGeometry(parts)
    bounds = allowed.boundingBox()
    corners = [(bounds.xMinimum(), bounds.yMinimum()), (bounds.xMaximum(), bounds.yMaximum())]
    return allowed, (np.array(corners) - chart.origin) / np.diag(chart.axes)


def choose_size(box: Floats, filled: float = 1) -> float:
    """Choose a round size that gives the usual number of cells, if this share of a box has any."""
    sides = box[1] - box[0]
    count = min(USUAL_CELLS / max(filled, 1e-9), MOST_CELLS / 2)
    size = max(math.sqrt(sides.prod() / count), sides.max() / USUAL_CELLS)
    step = 10.0 ** (math.floor(math.log10(size)) - 1)
    return float(f"{round(size / step) * step:.2g}")


def lay_out(
    chart: LayerChart, box: Floats, size: float, allowed: QgsGeometry | None, progress: Progress
) -> Cells:
    """Cover a box with cells, and keep the part of each that is `allowed`."""
    counts = np.ceil((box[1] - box[0]) / size)
    if counts.prod() > MOST_CELLS:
        unit = chart.spatial.unit
        raise build_refusal(
            "Cells of {size} would make a map of {count} cells, and the limit is {most}. Make them "
            "{least} or larger, or map a part of the area with an allowed area.",
            size=unit.format(size),
            count=amount(counts.prod()),
            most=amount(MOST_CELLS),
            least=unit.format(1.02 * size * math.sqrt(counts.prod() / MOST_CELLS)),
        )
    indexes = np.mgrid[: int(counts[0]), : int(counts[1])].reshape(2, -1).T
    middles = box.mean(axis=0) + (indexes - (counts - 1) / 2) * size
    cells = Cells(chart, size, middles, middles.copy(), np.arange(len(middles)))
    return cells if allowed is None else _cut(cells, allowed, progress)


def _cut(cells: Cells, allowed: QgsGeometry, progress: Progress) -> Cells:
    engine, kept = QgsGeometry.createGeometryEngine(allowed.constGet()), np.ones(len(cells), bool)
    engine.prepareGeometry()
    chart = cells.chart
    for number, box in enumerate(cells.list_boxes()):
        progress()
        square = QgsGeometry.fromRect(box)
        if engine.contains(square.constGet()):
            continue
        parts: Polygons = []
        if engine.intersects(square.constGet()):
            # Clipping by a rectangle is far quicker than an intersection, but may leave faults.
            parts = list_polygons(repair(allowed.clipped(box)))
            parts = [each for each in parts if each.area() > SLIVER * box.area()]
        cells.cut[number], kept[number] = parts, bool(parts)
        if parts and not any(each.contains(box.center()) for each in parts):
            inner = max(parts, key=QgsGeometry.area).pointOnSurface().asPoint()
            cells.spots[number] = (np.array([*inner]) - chart.origin) / np.diag(chart.axes)
    return cells.subset(kept)
