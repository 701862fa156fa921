"""The steps that the algorithms are made of: read, solve, deliver."""

from __future__ import annotations

from dataclasses import replace

from ..core import counts, service
from ..core.comparison import Record, compare
from ..core.indices import indices
from ..core.location import locate, today
from ..core.starts import Method
from .base import Results
from .messages import refusals, summaries, warnings
from .outcome import Advice, Outcome, named
from .reading.study import Study, read_study
from .reports import comparison_page, counts_page, placement_page
from .reports.page import REPORT, write_report
from .run import Run
from .styles.legend import Legend
from .writing.areas import service_areas, write_areas
from .writing.centers import write_centers, write_centers_by_count
from .writing.demand import write_demand
from .writing.lines import write_lines
from .writing.tables import write_comparison, write_counts

__all__ = [
    "Method",
    "advise",
    "deliver",
    "deliver_advice",
    "deliver_comparison",
    "place",
    "read_study",
    "run_experiment",
]


def place(run: Run, study: Study, count: int, method: Method) -> Outcome:
    """Add `count` centers, and measure the result against the fixed centers alone."""
    progress, problem, settings = run.solving(), study.problem, run.settings
    refusals.check_count(study, count)
    warnings.about_inputs(run, study)
    with refusals.explained(study):
        result = locate(problem, count, settings, study.limits, method, progress.part(0, 0.8))
    before = today(problem, settings, study.limits, progress.at(0.8)) if count else result
    loads = service.loads(result, problem.weights)
    outcome = Outcome(
        named(study, result.centers, result.sites, loads),
        result,
        service.overall(result, problem.weights),
        indices(problem, result, settings.seed, progress.part(0.85, 1)),
        before,
        service.overall(before, problem.weights) if before else None,
        service.demand_of(before, problem.weights, len(result.centers)) if before else None,
    )
    warnings.about_outcome(run, study, outcome)
    return outcome


def deliver(run: Run, study: Study, outcome: Outcome) -> Results:
    """Write every output that was asked for, and end the log with the answer."""
    progress, centers = run.writing(), outcome.centers
    legend = Legend(centers.names, centers.points, centers.fixed_count)
    # Whatever can still refuse the run is done before the first output is created.
    areas = service_areas(study, outcome, progress.at(0)) if run.has("OUTPUT_AREAS") else {}
    page = placement_page.build(run, study, outcome, legend) if run.has(REPORT) else None
    midway = 0.6 if run.has("OUTPUT_LINES") else 1
    results = {
        **write_demand(run, study, outcome, legend, progress.part(0, midway)),
        **write_lines(run, study, outcome, legend, progress.part(midway, 1)),
        **write_areas(run, study, centers, areas, legend, progress.at(1)),
        **write_centers(run, study, outcome, legend, progress.at(1)),
        **write_report(run, page),
    }
    summaries.log(run, summaries.of_outcome(study, outcome))
    offered = {output.name() for output in run.algorithm.outputDefinitions()}
    return {
        **results,
        **{name: value for name, value in outcome.numbers.items() if name in offered},
    }


def advise(run: Run, study: Study) -> Advice:
    """Solve every count, and pick one."""
    progress, most = run.solving(), run.integer("MAX_NEW_COUNT")
    distance, share = run.number("SERVICE_DISTANCE"), (run.number("TARGET_SHARE") or 0) / 100
    warnings.about_inputs(run, study)
    with refusals.explained(study):
        sites = study.limits.candidates
        steps = counts.series(study.problem, most, run.settings, sites, distance, progress)
    warnings.about_series(run, steps, most)
    picked = counts.knee(steps) if distance is None else counts.first_reaching(steps, share)
    centers = [named(study, step.centers, step.sites, step.loads) for step in steps]
    return Advice(steps, centers, picked or steps[-1], distance, share, reached=picked is not None)


def deliver_advice(run: Run, study: Study, advice: Advice) -> Results:
    """Write the table, each count's centers and the report."""
    progress = run.writing()
    page = counts_page.build(run, study, advice) if run.has(REPORT) else None
    results = {
        **write_counts(run, advice, progress.at(0)),
        **write_centers_by_count(run, study, advice, progress.at(0.5)),
        **write_report(run, page),
    }
    summaries.log(run, summaries.of_advice(study, advice))
    return {**results, "SUGGESTED_COUNT": advice.suggested.count}


def run_experiment(run: Run, study: Study, new_counts: list[int]) -> list[Record]:
    """Every method at every count. This is nearly all of the run's time."""
    progress = replace(run.solving(), end=0.98)
    warnings.about_inputs(run, study)
    with refusals.explained(study):
        records = compare(study.problem, new_counts, run.integer("RUNS"), run.settings, progress)
    if any(record.stopped for record in records):
        warnings.about_iteration_limit(run)
    return records


def deliver_comparison(run: Run, study: Study, records: list[Record]) -> Results:
    """Write the table and the report."""
    progress = run.writing()
    page = comparison_page.build(run, study, records) if run.has(REPORT) else None
    results = {**write_comparison(run, records, progress), **write_report(run, page)}
    summaries.log(run, summaries.of_comparison(records))
    return results
