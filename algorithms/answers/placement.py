"""Where the new centers go."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from ...core.analysis import capacity
from ...core.analysis.build_order import BuildOrder, build_order
from ...core.analysis.change import demand_before, served_by_all
from ...core.analysis.closures import Closure, assess_closures
from ...core.analysis.indices import compute_indices
from ...core.analysis.proposals import evaluate_proposal, solve_best_alternative, with_gap
from ...core.analysis.service import measure_loads
from ...core.errors import Unreachable
from ...core.model.solution import Solution
from ...core.progress import Progress
from ...core.solve import solve, solve_existing
from ...core.unserved import unserved_trip_length, with_unserved_penalty
from ..messages import refusals, summaries, warnings
from ..messages.roads import tell_of_ferries
from ..naming import Centers, named
from ..outcome import Outcome, Plan
from ..questions import Aim, Placement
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
    solving, problem = (
        run.solving(0.2, 0.6),
        study.problem.with_new_count(count).with_close_count(question.closing),
    )
    study = replace(study, problem=with_unserved_penalty(problem, solving.at(0)))
    with refusals.explained(study):
        outcome = _solve(question, study, solving)
    warnings.about_outcome(run.feedback, study, outcome)
    if not outcome.solution.converged:
        warnings.about_iteration_limit(run.feedback, question.effort.max_iterations)
    solution, writing = outcome.solution, run.writing(0.6, 1)
    tell_of_ferries(run.feedback, study.problem, solution.sites, solution.labels, writing.at(0))
    centers = outcome.centers
    legend = Legend(centers.names, centers.points, centers.fixed_count)
    _write(run, study, outcome, legend, writing)
    report = partial(placement_page.build, run.provenance, study, outcome, legend)
    return Answer(outcome.numbers(study), summaries.of_outcome(study, outcome), report)


def _solve(question: Placement, study: Study, progress: Progress) -> Outcome:
    """Make or take the plan, and measure it against today."""
    problem, options = study.problem, options_for(question.effort, question.method)
    weights, best = problem.given.weights, None
    if question.count is None:
        after = best = evaluate_proposal(problem, options, progress.part(0, 0.1))
        if problem.new_count:
            best = solve_best_alternative(problem, after, options, progress.part(0.1, 0.6))
        after = with_gap(problem, after, best)
    else:
        after = solve(problem, options, progress.part(0, 0.6))
    if not weights[after.served].any():
        raise Unreachable
    before: Solution | None = after
    if problem.new_count or problem.close_count:
        before = solve_existing(problem, options, progress.part(0.6, 0.7))
    closed = assess_closures(problem, before or after, after, options, progress.part(0.7, 0.8))
    order = (
        build_order(problem, after, progress.part(0.8, 0.95), before) if question.ranked else None
    )
    common = served_by_all([each for each in (before, after, best) if each], weights)
    return Outcome(
        centers=_named(study, after),
        after=Plan.of(study, after, common),
        before=Plan.of(study, before, common) if before else None,
        demand_before=demand_before(before, after, weights) if before else None,
        indices=compute_indices(problem, after, options.seed, progress.part(0.95, 1)),
        order=order,
        closures=closed,
        usage=capacity.usage(problem, after) if study.inputs.capped else None,
        overruled=capacity.overruled(problem, after),
        best=Plan.of(study, best, common) if best else None,
        best_centers=_named(study, best) if best else None,
        common=common,
        unserved_cost=_unserved_cost(study, order, closed, progress.at(1)),
        unranked=question.ranked and order is None,
    )


def _unserved_cost(
    study: Study, order: BuildOrder | None, closed: list[Closure], progress: Progress
) -> float | None:
    """The trip that demand without a center counted as, if it bore on the choice or on a gain."""
    if study.inputs.aim not in (Aim.TOTAL, Aim.SQUARED):
        return None
    in_gains = order is not None and order.reached[np.isfinite(order.gains)].any()
    in_harms = any(each.harm and each.harm.served for each in closed)
    if np.isfinite(study.problem.penalty) or in_gains or in_harms:
        return unserved_trip_length(study.problem, progress)
    return None


def _named(study: Study, solution: Solution) -> Centers:
    return named(study, solution.centers, solution.sites, measure_loads(study.problem, solution))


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
