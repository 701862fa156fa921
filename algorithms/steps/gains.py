"""The step that maps what one more center would gain, on a grid or on the candidate sites."""

from __future__ import annotations

import numpy as np

from ...core.analysis.baseline import Baseline
from ...core.analysis.gains import estimate_gains
from ...core.progress import Progress
from ...core.travel.additions import Additions
from ...i18n import tr
from ..framework.refusal import build_refusal
from ..framework.run import Run
from ..ground import grid
from ..ground.siting import prepare_study_siting
from ..messages import gains as messages
from ..messages.alternatives import name_candidate
from ..reading.study import Study
from ..writing.gains import write_cell_gains, write_site_gains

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
    write_site_gains(run.outputs, name, study, baseline, sites, gains, progress)
    names = [name_candidate(study, site) for site in sites[: messages.MOST_NAMED]]
    return list(messages.describe_ranking(names, gains))


def _map_cells(
    run: Run, study: Study, name: str, baseline: Baseline, size: float | None, progress: Progress
) -> list[str]:
    cells, additions, left_out = _lay_out_usable(study, size, progress)
    gains = estimate_gains(baseline, additions, progress)
    run.warn(messages.check_gains(gains))
    write_cell_gains(run.outputs, name, study, baseline, cells, gains, progress)
    return list(messages.describe_cells(study, cells.size, cells.points, gains, left_out))


def _lay_out_usable(
    study: Study, size: float | None, progress: Progress
) -> tuple[grid.Cells, Additions, int]:
    """Return the cells that can have a center, those centers, and how many allowed cells cannot."""
    chart, box = grid.find_extent(study)
    allowed, box = grid.find_allowed(study, chart, box, progress)

    def lay_out(side: float) -> tuple[grid.Cells, Additions, int]:
        cells = grid.lay_out(chart, box, side, allowed, progress)
        usable, additions = prepare_study_siting(study, side, progress)(cells.points)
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
