"""Writes OUTPUT_RASTER, which has each inhabited cell's trip, its center, and its trip today."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats, Ints, run_starts
from ...core.progress import Progress
from ..reading.rasters import Raster, Window
from ..reading.study import Study
from ..results.outcome import Outcome
from ..styles.loading import Style
from ..styles.raster import build_raster_style
from .outputs import Outputs
from .savers.rasters import TILE, RasterContent


def write_raster(outputs: Outputs, study: Study, outcome: Outcome, progress: Progress) -> None:
    """Write the raster. A cell without a center has no trip, and -1 as its CLUSTER_ID."""
    after, before, backup = outcome.after.features, outcome.before, outcome.after.backup
    bands = {  # The demand's fields have these names too.
        "DISTANCE": after.distances,
        "CLUSTER_ID": after.labels,
        "DIST_OLD": before.features.distances if before else np.full(len(after.labels), np.inf),
        **({"DIST_2ND": backup.feature_distances} if backup else {}),
    }
    write_bands(outputs, study, bands, build_raster_style(study, outcome), progress)


def write_bands(
    outputs: Outputs,
    study: Study,
    bands: Mapping[str, ArrayLike],
    style: Style,
    progress: Progress,
) -> None:
    """Write named bands that have a value for each inhabited cell. Infinity becomes NoData."""
    if (grid := study.demand.raster) is None:
        return
    values = np.array(list(bands.values()), np.float32)
    values[np.isinf(values)] = np.nan
    tiles = _cut_into_tiles(grid, study.demand.ids, values, progress)
    outputs.write_raster("OUTPUT_RASTER", RasterContent(grid, list(bands), tiles), style)


def _cut_into_tiles(
    grid: Raster, cells: Ints, values: Floats, progress: Progress
) -> Iterator[tuple[Window, Floats]]:
    """Yield the tiles that hold any of the numbered `cells`, with NaN in all other cells."""
    _, _, width, height = grid.whole
    rows, columns = np.divmod(cells, width)
    tiles = rows // TILE * width + columns // TILE
    order = np.argsort(tiles, kind="stable")
    for inside in np.split(order, run_starts(tiles[order])[1:]):
        progress()
        left, top = (int(each[inside[0]]) // TILE * TILE for each in (columns, rows))
        window = Window(left, top, min(TILE, width - left), min(TILE, height - top))
        tile = np.full((len(values), window.height, window.width), np.nan, np.float32)
        tile[:, rows[inside] - top, columns[inside] - left] = values[:, inside]
        yield window, tile
