"""How the published methods compare."""

from __future__ import annotations

from ...core.analysis.comparison import MethodResult, compare_methods
from ...core.progress import Progress
from ..messages import refusals, warnings
from ..messages.comparison import of_comparison
from ..messages.summaries import of_spread
from ..questions import Comparison
from ..reading.study import Study, read_study
from ..reports import comparison_page
from ..run import Answer, Run
from ..writing.tables import write_comparison
from .options import options_for


def answer(question: Comparison, run: Run) -> Answer:
    """Read, solve, write."""
    study = read_study(
        question.inputs,
        run.sources,
        run.feedback,
        run.reading(0, 0.2),
        new_count=max(question.counts),
    )
    warnings.about_inputs(run.feedback, study)
    records = _solve(question, study, run.solving(0.2, 0.98))
    if any(record.stopped for record in records):
        warnings.about_iteration_limit(run.feedback, question.effort.max_iterations)
    write_comparison(run.outputs, records, run.writing(0.98, 1))
    return Answer(
        {},
        [*of_spread(study), *of_comparison(records)],
        lambda _: comparison_page.build(run.provenance, study, records),
    )


def _solve(question: Comparison, study: Study, progress: Progress) -> list[MethodResult]:
    """Every method at every count."""
    options = options_for(question.effort)
    with refusals.explained(study):
        return compare_methods(study.problem, question.counts, question.runs, options, progress)
