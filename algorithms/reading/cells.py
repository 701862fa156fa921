"""Reads a raster of counts as demand. Each inhabited cell is a point feature at its middle."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry, QgsPointXY, QgsWkbTypes

from ...core.arrays import Floats, Ints, chunks
from ...core.progress import Progress
from ..messages.wording import amount
from ..parameters.inputs import DemandInput
from ..parameters.ranges import MOST_RASTER_CELLS
from ..writing.schema import make_fields
from .demand import DemandLayer
from .layers.sources import InputOptions, Source
from .rasters import Raster


@dataclass(frozen=True)
class CellFeatures:
    """The inhabited cells as features, which are made only if an output needs them."""

    numbers: Ints
    xy: Floats
    values: Floats

    def getFeatures(self, request: QgsFeatureRequest) -> Iterator[QgsFeature]:
        for some in chunks(len(self.numbers)):
            columns = (each[some].tolist() for each in (self.numbers, self.xy, self.values))
            for number, (x, y), value in zip(*columns):
                feature = QgsFeature(number)
                feature.setAttributes([number, value])
                feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(x, y)))
                yield feature


def read_cells(raster: Raster, wanted: DemandInput, progress: Progress) -> DemandLayer:
    """Read the cells that are above 0. A cell's id is its number, counted from 0 row by row."""
    numbers, values = _read_inhabited(raster, wanted.most, progress)
    xy = _find_middles(raster, numbers)
    fields = make_fields({"CELL": int, "VALUE": float})
    source = Source(
        name=raster.name,
        features=CellFeatures(numbers, xy, values),
        options=InputOptions(),
        narrowed=False,
        count=len(numbers),
        most=wanted.most,
        fields=fields,
        layer_fields=fields,
        keys=[0],
        stored_keys=[0],
        shape=QgsWkbTypes.Type.Point,
        crs=raster.crs,
        transforms=raster.transforms,
    )
    return DemandLayer(
        source=source,
        wanted=wanted,
        columns=[1],
        ids=numbers,
        xy=xy,
        weights=values,
        loads=None,
        located=np.ones(len(numbers), bool),
        unlocated_weights=values[:0],
        groups=[],
        identities=[] if wanted.id_field is None else list(map(str, numbers.tolist())),
        shapes=[],
        spans=np.broadcast_to(np.abs(raster.cell_sides).sum(axis=0), xy.shape),
        raster=raster,
    )


def _read_inhabited(raster: Raster, most: int, progress: Progress) -> tuple[Ints, Floats]:
    """Return the numbers and the values of the cells above 0, and refuse impossible values."""
    width, height = raster.whole.width, raster.whole.height
    if width * height > MOST_RASTER_CELLS:
        raise raster.build_refusal(
            "Raster “{layer}” has {count} cells, and the limit is {most}. Cut out the study area "
            "with “Clip raster by extent”.",
            count=amount(width * height),
            most=amount(MOST_RASTER_CELLS),
        )
    numbers, values, count = [], [], 0
    for part, block in raster.read_blocks(raster.whole, progress):
        held = np.flatnonzero((block > 0) | (block < 0))
        numbers.append(held + part.top * width)
        values.append(block.take(held))
        if len(wrong := np.flatnonzero((values[-1] < 0) | np.isinf(values[-1]))):
            ((x, y),) = _find_middles(raster, numbers[-1][wrong[:1]])
            raise raster.build_refusal(
                "Raster “{layer}” must hold counts, which cannot be negative or infinite, but it "
                "has {value} at ({x}, {y}). If that value means no data, declare it under "
                "“Transparency” in the layer's properties, or with “Translate (convert format)”.",
                value=f"{values[-1][wrong[0]]:.9g}",
                x=f"{x:.9g}",
                y=f"{y:.9g}",
            )
        if (count := count + len(held)) > most:
            raise raster.build_refusal(
                "Raster “{layer}” has more than {most} inhabited cells, which is the limit. Clip "
                "it, or make larger cells with “Warp (reproject)” and the resampling method Sum.",
                most=amount(most),
            )
    if not count:
        raise raster.build_refusal(
            "Band 1 of raster “{layer}” is 0 or NoData in every cell, so there is no demand to "
            "serve."
        )
    return np.concatenate(numbers), np.concatenate(values)


def _find_middles(raster: Raster, numbers: Ints) -> Floats:
    rows, columns = np.divmod(numbers, raster.whole.width)
    return raster.to_xy(np.column_stack([columns, rows]) + 0.5)
