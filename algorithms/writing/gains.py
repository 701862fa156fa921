"""Writes what one more center would gain, in each cell of a grid or on each candidate site."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from qgis.core import QgsWkbTypes

from ...core.analysis.baseline import Baseline
from ...core.arrays import Floats
from ...core.progress import Progress
from ..ground.grid import Cells
from ..reading.study import Study
from ..styles.gains import build_gains_style
from .candidates import write_candidates
from .outputs import Outputs, split_into_batches
from .schema import Columns, LayerSchema, make_feature, make_fields

FIELDS: Columns = {"GAIN": float, "OF_BEST": float, "RANK": int}


def write_site_gains(
    outputs: Outputs,
    name: str,
    study: Study,
    baseline: Baseline,
    sites: list[int],
    gains: Floats,
    progress: Progress,
) -> None:
    """Write the candidate `sites` with their gains, if the output `name` was asked for."""
    if outputs.wants(name):
        records, style = zip(sites, _list_values(baseline, gains)), build_gains_style(cells=False)
        write_candidates(outputs, name, study, FIELDS, records, style, progress)


def write_cell_gains(
    outputs: Outputs,
    name: str,
    study: Study,
    baseline: Baseline,
    cells: Cells,
    gains: Floats,
    progress: Progress,
) -> None:
    """Write the `cells` with their gains, if the output `name` was asked for."""
    if not outputs.wants(name):
        return
    positions = study.spatial.to_layer(cells.points).tolist()
    records = zip(_list_values(baseline, gains), positions, cells.list_shapes())
    features = (make_feature([*values, *xy], shape) for values, xy, shape in records)
    fields = make_fields({**FIELDS, "X": float, "Y": float})
    schema = LayerSchema(fields, QgsWkbTypes.Type.MultiPolygon, study.spatial.crs)
    batches = split_into_batches(features, progress)
    outputs.write_layer(name, schema, batches, build_gains_style(cells=True))


def _list_values(baseline: Baseline, gains: Floats) -> Iterator[tuple[float, float, int]]:
    """Yield the values of FIELDS for each gain. Equal gains share a rank."""
    shares = baseline.compare(gains, gains.max()) * (gains > 0) if gains.any() else gains
    rounded = -shares.round(9)
    ranks = np.searchsorted(np.sort(rounded), rounded) + 1
    return zip(gains.tolist(), shares.tolist(), ranks.tolist())
