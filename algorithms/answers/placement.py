"""Where the new centers go."""

from __future__ import annotations

from itertools import accumulate

from ...core.analysis import service
from ...core.analysis.indices import indices
from ...core.errors import Unreachable
from ...core.progress import Progress
from ...core.solve import baseline, solve
from ..messages import refusals, summaries, warnings
from ..outcome import Outcome, named
from ..questions import Placement
from ..reading.study import Study, read_study
from ..reports import placement_page
from ..run import Answer, Run
from ..styles.legend import Legend
from ..writing.areas import service_areas, write_areas
from ..writing.centers import write_centers
from ..writing.demand import write_demand
from ..writing.destinations import REPORT
from ..writing.lines import write_lines
from ..writing.roads import write_roads
from .options import options_for

LARGE_OUTPUTS = ("OUTPUT", "OUTPUT_LINES", "OUTPUT_ROADS")


def answer(question: Placement, run: Run) -> Answer:
    """Read, solve, write."""
    study = read_study(question.inputs, run.sources, run.feedback, run.reading(0, 0.2))
    refusals.check_count(study, question.count)
    warnings.about_inputs(run.feedback, study)
    outcome = _solve(question, study, run.solving(0.2, 0.6))
    warnings.about_outcome(run.feedback, study, outcome)
    if not outcome.solution.converged:
        warnings.about_iteration_limit(run.feedback, question.effort.max_iterations)
    _write(run, study, outcome, run.writing(0.6, 1))
    return Answer(outcome.numbers(study), summaries.of_outcome(study, outcome))


def _solve(question: Placement, study: Study, progress: Progress) -> Outcome:
    """Add the centers, and measure the result against the fixed centers alone."""
    problem = study.problem.asking(question.count)
    options, weights = options_for(question.effort, question.method), problem.given.weights
    with refusals.explained(study):
        after = solve(problem, options, progress.part(0, 0.8))
        before = baseline(problem, options, progress.at(0.8)) if question.count else after
        if not weights[after.served].any():
            raise Unreachable
    return Outcome(
        named(study, after.centers, after.sites, service.loads(after, weights)),
        after,
        service.overall(after, weights),
        indices(problem, after, options.seed, progress.part(0.85, 1)),
        before,
        service.overall(before, weights) if before else None,
        service.demand_of(before, weights, len(after.centers)) if before else None,
    )


def _write(run: Run, study: Study, outcome: Outcome, progress: Progress) -> None:
    outputs, centers = run.outputs, outcome.centers
    legend = Legend(centers.names, centers.points, centers.fixed_count)
    # Whatever can still refuse the run is done before the first output is created.
    areas = service_areas(study, outcome, progress.at(0)) if outputs.wants("OUTPUT_AREAS") else {}
    demand, lines, roads = _shares(progress, [outputs.wants(name) for name in LARGE_OUTPUTS])
    write_demand(outputs, study, outcome, legend, demand)
    write_lines(outputs, study, outcome, legend, lines)
    write_roads(outputs, study, outcome, legend, roads)
    write_areas(outputs, study, centers, areas, legend, progress.at(1))
    write_centers(outputs, study, outcome, legend, progress.at(1))
    if outputs.wants(REPORT):
        outputs.write_report(placement_page.build(run.provenance, study, outcome, legend))


def _shares(progress: Progress, wanted: list[bool]) -> list[Progress]:
    """An equal stretch of the bar for each job that is wanted."""
    ends = [0, *(done / max(sum(wanted), 1) for done in accumulate(wanted))]
    return [progress.part(start, end) for start, end in zip(ends, ends[1:])]
