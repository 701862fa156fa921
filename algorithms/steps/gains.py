"""The step that maps what one more center would gain, on a grid or on the candidate sites."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from qgis.core import QgsWkbTypes

from ...core.analysis.gains import Baseline, estimate_gains
from ...core.arrays import Floats
from ...core.progress import Progress
from ...core.travel.additions import Additions
from ...i18n import tr
from ..framework.refusal import build_refusal
from ..framework.run import Run
from ..ground import grid
from ..messages import gains as messages
from ..messages.alternatives import name_candidate
from ..reading.study import Study
from ..results.alternatives import prepare_study_siting
from ..styles.gains import build_gains_style
from ..writing.candidates import write_candidates
from ..writing.outputs import split_into_batches
from ..writing.schema import Columns, LayerSchema, make_feature, make_fields

FIELDS: Columns = {"GAIN": float, "OF_BEST": float, "RANK": int}
SPARSE = 0.5  # If a smaller share of the cells can have a center, smaller ones are laid out.


def map_gains(run: Run, study: Study, name: str, cell_size: float | None) -> list[str]:
    """Measure the gains over today, write the output `name`, and return lines for the log.

    A market must have been prepared.
    """
    run.feedback.setProgressText(tr("Measuring the gains…"))
    progress = run.listen_for_cancel()
    baseline = Baseline.today(study.problem, progress)
    if study.inputs.candidates is None:
        lines = _map_cells(run, study, name, baseline, cell_size, progress)
    else:
        lines = _rank_candidates(run, study, name, baseline, progress)
    return [*messages.define_gain(study, baseline), *lines]


def _rank_candidates(
    run: Run, study: Study, name: str, baseline: Baseline, progress: Progress
) -> list[str]:
    if not len(sites := study.problem.sites.candidates):
        raise build_refusal(
            "Layer “{layer}” has no site that may get a new center. Check its filter, and any "
            "allowed and excluded areas.",
            layer=study.candidates.layer_name,
        )
    gains = estimate_gains(baseline, Additions.on_sites(study.problem, sites), progress)
    order = np.argsort(-gains, kind="stable")
    sites, gains = sites[order].tolist(), gains[order]
    run.warn(messages.check_gains(gains))
    if run.outputs.wants(name):
        records, style = zip(sites, _list_values(baseline, gains)), build_gains_style(cells=False)
        write_candidates(run.outputs, name, study, FIELDS, records, style, progress)
    names = [name_candidate(study, site) for site in sites[: messages.MOST_NAMED]]
    return list(messages.describe_ranking(names, gains))


def _map_cells(
    run: Run, study: Study, name: str, baseline: Baseline, size: float | None, progress: Progress
) -> list[str]:
    cells, additions, left_out = _lay_out_usable(study, size, progress)
    gains = estimate_gains(baseline, additions, progress)
    run.warn(messages.check_gains(gains))
    spots = cells.chart.to_space(cells.spots)
    if run.outputs.wants(name):
        positions = study.spatial.to_layer(spots).tolist()
        features = (
            make_feature([*values, *xy], shape)
            for values, xy, shape in zip(
                _list_values(baseline, gains), positions, cells.list_shapes()
            )
        )
        fields = make_fields({**FIELDS, "X": float, "Y": float})
        schema = LayerSchema(fields, QgsWkbTypes.Type.MultiPolygon, study.spatial.crs)
        batches = split_into_batches(features, progress)
        run.outputs.write_layer(name, schema, batches, build_gains_style(cells=True))
    return list(messages.describe_cells(study, cells.size, spots, gains, left_out))


def _lay_out_usable(
    study: Study, size: float | None, progress: Progress
) -> tuple[grid.Cells, Additions, int]:
    """Return the cells that can have a center, those centers, and how many allowed cells cannot."""
    chart, box = grid.find_extent(study)
    allowed, box = grid.find_allowed(study, chart, box, progress)

    def lay_out(side: float) -> tuple[grid.Cells, Additions, int]:
        cells = grid.lay_out(chart, box, side, allowed, progress)
        usable, additions = prepare_study_siting(study, side, progress)(chart.to_space(cells.spots))
        return cells.subset(usable), additions, len(cells) - len(additions)

    cells, additions, left_out = lay_out(size or grid.choose_size(box))
    if size is None and len(cells) < SPARSE * grid.USUAL_CELLS:
        cells, additions, left_out = lay_out(grid.choose_size(box, len(cells) / grid.USUAL_CELLS))
    if not len(cells):
        raise build_refusal(
            "No cell is near a road or on ground that can be crossed. Make the cells smaller, and "
            "check any allowed and excluded areas."
        )
    return cells, additions, left_out


def _list_values(baseline: Baseline, gains: Floats) -> Iterator[tuple[float, float, int]]:
    """Yield the values of FIELDS for each gain. Equal gains share a rank."""
    shares = baseline.compare(gains, gains.max()) * (gains > 0) if gains.any() else gains
    rounded = -shares.round(9)
    ranks = np.searchsorted(np.sort(rounded), rounded) + 1
    return zip(gains.tolist(), shares.tolist(), ranks.tolist())
