"""Where the new centers go."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import accumulate

from ...core.analysis import capacity, plans
from ...core.analysis.indices import indices
from ...core.analysis.service import loads
from ...core.errors import Unreachable
from ...core.model.solution import Solution, standing
from ...core.progress import Progress
from ...core.solve import baseline, solve
from ..messages import refusals, summaries, warnings
from ..naming import Centers, named
from ..outcome import Outcome, Plan
from ..questions import Placement
from ..reading.study import Study, read_study
from ..reports import placement_page
from ..run import Answer, Run
from ..styles.legend import Legend
from ..writing.areas import service_areas, write_areas
from ..writing.centers import write_centers
from ..writing.demand import write_demand
from ..writing.lines import write_lines
from ..writing.roads import write_roads
from .options import options_for

LARGE_OUTPUTS = ("OUTPUT", "OUTPUT_LINES", "OUTPUT_ROADS")


def answer(question: Placement, run: Run) -> Answer:
    """Read, solve, write."""
    reading, closing = run.reading(0, 0.2), question.closing > 0
    study = read_study(
        question.inputs,
        run.sources,
        run.feedback,
        reading,
        new_count=question.count or 0,
        closing=closing,
    )
    count = len(study.proposed.names) if question.count is None else question.count
    refusals.check_count(study, count)
    warnings.about_inputs(run.feedback, study)
    with refusals.explained(study):
        outcome = _solve(question, study, count, run.solving(0.2, 0.6))
    warnings.about_outcome(run.feedback, study, outcome)
    if not outcome.solution.converged:
        warnings.about_iteration_limit(run.feedback, question.effort.max_iterations)
    centers = outcome.centers
    legend = Legend(centers.names, centers.points, centers.fixed_count)
    _write(run, study, outcome, legend, run.writing(0.6, 1))
    report = partial(placement_page.build, run.provenance, study, outcome, legend)
    return Answer(outcome.numbers(study), summaries.of_outcome(study, outcome), report)


def _solve(question: Placement, study: Study, count: int, progress: Progress) -> Outcome:
    """Make or take the plan, and measure it against today."""
    problem = study.problem.asking(count).closing(question.closing)
    options, weights = options_for(question.effort, question.method), problem.given.weights
    best = None
    if question.count is None:
        after = plans.proposal(problem, options, progress.part(0, 0.1))
        best = (
            plans.best_rival(problem, after, options, progress.part(0.1, 0.65)) if count else after
        )
        # A bound says nothing of a plan that saves travel by serving less.
        serves_as_much = standing(problem, after).unserved <= standing(problem, best).unserved
        after = replace(after, bound=best.bound if serves_as_much else None)
    else:
        after = solve(problem, options, progress.part(0, 0.65))
    if not weights[after.served].any():
        raise Unreachable
    before = (
        baseline(problem, options, progress.part(0.65, 0.75))
        if count or question.closing
        else after
    )
    closures = plans.closures(problem, before or after, after, options, progress.part(0.75, 0.85))
    return Outcome(
        _named(study, after),
        Plan.of(study, after),
        Plan.of(study, before) if before else None,
        plans.demand_before(before, after, weights) if before else None,
        indices(problem, after, options.seed, progress.part(0.85, 0.92)),
        plans.build_order(problem, after, progress.part(0.92, 1)) if question.ranked else None,
        closures,
        capacity.usage(problem, after) if study.inputs.capped else None,
        capacity.overruled(problem, after),
        Plan.of(study, best) if best else None,
        _named(study, best) if best else None,
    )


def _named(study: Study, solution: Solution) -> Centers:
    return named(study, solution.centers, solution.sites, loads(study.problem, solution))


def _write(run: Run, study: Study, outcome: Outcome, legend: Legend, progress: Progress) -> None:
    outputs, centers = run.outputs, outcome.centers
    areas = service_areas(study, outcome, progress.at(0)) if outputs.wants("OUTPUT_AREAS") else {}
    demand, lines, roads = _shares(progress, [outputs.wants(name) for name in LARGE_OUTPUTS])
    write_demand(outputs, study, outcome, legend, demand)
    write_lines(outputs, study, outcome, legend, lines)
    write_roads(outputs, study, outcome, legend, roads)
    write_areas(outputs, study, centers, areas, legend, progress.at(1))
    write_centers(outputs, study, outcome, legend, progress.at(1))


def _shares(progress: Progress, wanted: list[bool]) -> list[Progress]:
    """An equal stretch of the bar for each job that is wanted."""
    ends = [0, *(done / max(sum(wanted), 1) for done in accumulate(wanted))]
    return [progress.part(start, end) for start, end in zip(ends, ends[1:])]
