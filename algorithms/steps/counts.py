"""The steps of “How many new centers?”."""

from __future__ import annotations

import math
from dataclasses import replace

from ...core.analysis.build_order import build_order
from ...core.analysis.counts import (
    CountResult,
    cheapest_count,
    counts_reaching,
    last_worthwhile_count,
    rebuild_solution,
    solve_counts,
)
from ...core.analysis.service import coverable_rows
from ...core.errors import Unreachable
from ...core.model.options import Options
from ...core.progress import Progress
from ...core.solvers.choice import count_useful_centers
from ...core.unserved import with_unserved_penalty
from ..figures import Totals
from ..inputs import Inputs
from ..messages import warnings
from ..messages.advice import describe_advice
from ..messages.refusals import as_refusals
from ..messages.roads import tell_of_ferries
from ..messages.summaries import describe_counting
from ..naming import name_centers
from ..outcome import Advice, Verdict
from ..reading.study import Study
from ..reports import counts_page
from ..reports.decision import Decision
from ..run import Answer, Run
from ..writing.centers import write_centers_by_count
from ..writing.tables import write_counts


def read(run: Run, inputs: Inputs, largest_count: int) -> Study:
    """Read the layers into a problem that asks for the largest count."""
    study = run.read_study(inputs, largest_count)
    run.warn(warnings.check_inputs(study))
    return replace(study, problem=with_unserved_penalty(study.problem, run.listen_for_cancel()))


def solve(run: Run, study: Study, options: Options) -> list[CountResult]:
    """Solve every count up to the problem's."""
    with as_refusals(study):
        steps = solve_counts(
            study.problem, options, study.inputs.service_distance, run.start_solving()
        )
        if not steps[-1].loads.demand.any():
            raise Unreachable
    run.warn(warnings.check_convergence((step.converged for step in steps), options))
    return steps


def analyse(run: Run, study: Study, steps: list[CountResult], target_share: float) -> Advice:
    """Measure each count, and suggest one."""
    problem, inputs, progress = study.problem, study.inputs, run.start_measuring()
    target = target_share if inputs.has_coverage_target else None
    suggested, verdict = _suggest_count(study, steps, target)
    uncoverable = None
    if verdict is Verdict.TARGET_MISSED:
        in_reach = coverable_rows(problem, inputs.service_distance or 0, progress)
        uncoverable = ~in_reach & (problem.given.weights > 0)
    run.warn(warnings.check_series(study, steps[-1], suggested))
    tell_of_ferries(run.feedback, problem, suggested.sites, None, progress)
    centers = [name_centers(study, s.centers, s.sites, s.loads, s.numbers) for s in steps]
    totals = [
        Totals(step.service, step.value, step.covered, step.money.total if inputs.prices else None)
        for step in steps
    ]
    gains = [math.nan, *map(inputs.aim.measure_count_gain, totals, totals[1:])]
    known_gains = [None if math.isnan(gain) else gain for gain in gains]
    return Advice(steps, centers, totals, known_gains, suggested, verdict, target, uncoverable)


def write(run: Run, study: Study, advice: Advice) -> None:
    progress = run.start_writing()
    for write_output in progress.over([write_counts, write_centers_by_count]):
        write_output(run.outputs, study, advice, progress)


def report(run: Run, study: Study, advice: Advice) -> Answer:
    """Write the report, and return the results and the log's summary."""

    def build_page(progress: Progress) -> str:
        # A series keeps neither the trips nor the build order of its counts.
        solution = rebuild_solution(study.problem, advice.suggested, progress)
        order = build_order(study.problem, solution, progress)
        centers = advice.centers[advice.suggested_index]
        decision = Decision(centers, solution, order, advised=advice.verdict is Verdict.FOUND)
        return counts_page.build_page(run.provenance, study, advice, decision, progress)

    run.write_report(build_page)
    summary = [*describe_counting(study), *describe_advice(study, advice)]
    return Answer(advice.collect_results(study), summary)


def _suggest_count(
    study: Study, steps: list[CountResult], target: float | None
) -> tuple[CountResult, Verdict]:
    """Pick a count by the first rule that applies: cost, the target share, or dwindling gains."""
    eligible, last = steps if target is None else counts_reaching(steps, target), steps[-1]
    if not eligible:
        return last, Verdict.TARGET_MISSED
    problem = study.problem
    more_possible = last.count < count_useful_centers(problem.with_new_count(problem.new_count + 1))
    if study.inputs.has_opening_costs:
        best = cheapest_count(eligible)
        still_falling = more_possible and best is last and cheapest_count(steps[-2:]) is last
        return best, Verdict.STILL_CHEAPER if still_falling else Verdict.FOUND
    if target is not None:
        return eligible[0], Verdict.FOUND
    if (worthwhile := last_worthwhile_count(steps)) is not None:
        return worthwhile, Verdict.FOUND
    return last, Verdict.STILL_GAINING if more_possible else Verdict.FOUND
