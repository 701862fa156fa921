"""The steps of “Compare methods”."""

from __future__ import annotations

from ...core.analysis.comparison import MethodResult, compare_methods
from ...core.model.options import Options
from ..inputs import Inputs
from ..messages import warnings
from ..messages.comparison import summarize_comparison
from ..messages.refusals import as_refusals
from ..messages.summaries import describe_counting
from ..reading.study import Study, read_study
from ..reports import comparison_page
from ..run import Answer, Run
from ..writing.tables import write_comparison


def read(run: Run, inputs: Inputs, largest_count: int) -> Study:
    """Read the layers into a problem that asks for the largest count."""
    progress = run.start_reading()
    study = read_study(inputs, run.sources, run.feedback, progress, new_count=largest_count)
    warnings.warn_of_inputs(run.feedback, study)
    return study


def solve(
    run: Run, study: Study, counts: list[int], seeds: int, options: Options
) -> list[MethodResult]:
    """Run every method at every count, with so many seeds."""
    with as_refusals(study):
        records = compare_methods(study.problem, counts, seeds, options, run.start_solving())
    if any(record.stopped for record in records):
        warnings.warn_of_iteration_limit(run.feedback, options.max_iterations)
    return records


def write(run: Run, records: list[MethodResult]) -> None:
    """Write the table."""
    write_comparison(run.outputs, records, run.start_writing())


def report(run: Run, study: Study, records: list[MethodResult]) -> Answer:
    """Write the report, and return the log's summary."""
    run.write_report(lambda _: comparison_page.build_page(run.provenance, study, records))
    return Answer({}, [*describe_counting(study), *summarize_comparison(records)])
