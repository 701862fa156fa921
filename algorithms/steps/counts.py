"""The steps of “How many new centers?”."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.analysis.backup import measure_backup
from ...core.analysis.counts import (
    CountResult,
    list_counts_holding_all,
    list_counts_reaching,
    pick_cheapest_count,
    pick_last_worthwhile_count,
    rebuild_solution,
    solve_counts,
)
from ...core.analysis.service import is_within, mark_coverable_rows
from ...core.arrays import Mask
from ...core.errors import Unreachable
from ...core.model.options import Options
from ...core.model.solution import build_solution
from ...core.progress import Progress
from ...core.solvers.series import count_possible_centers
from ...core.unserved import with_unserved_penalty
from ..framework.run import Answer, Run
from ..messages import warnings
from ..messages.advice import describe_advice
from ..messages.groups import describe_groups
from ..messages.refusals import as_refusals, check_centers
from ..messages.summaries import describe_counting, explain_uncovered
from ..parameters.inputs import Inputs
from ..reading.study import Study
from ..reports import counts_page
from ..results.advice import Advice, CountVerdict, Rule, choose_target_figure
from ..results.figures import Totals
from ..results.naming import name_centers
from ..results.outcome import Outcome, measure_plan
from ..writing.centers import write_centers, write_centers_by_count
from ..writing.destinations import REPORT
from ..writing.tables import write_counts
from . import placement

OUTPUTS_WITH_RANKS = ("OUTPUT_ALL_CENTERS", REPORT)
OUTPUTS_WITH_TODAY = (*OUTPUTS_WITH_RANKS, "OUTPUT_DEMAND", "OUTPUT_RASTER")


def read(run: Run, inputs: Inputs, largest_count: int) -> Study:
    """Read the layers into a problem that asks for the largest count."""
    study = run.read_study(inputs, largest_count)
    check_centers(study)
    run.warn(warnings.check_inputs(study))
    return replace(study, problem=with_unserved_penalty(study.problem, run.listen_for_cancel()))


def solve(run: Run, study: Study, options: Options) -> list[CountResult]:
    """Solve every count up to the problem's."""
    with as_refusals(study):
        series = solve_counts(study.problem, options, study.service_distance, run.start_solving())
        if not series[-1].loads.demand.any():
            raise Unreachable
    run.warn(warnings.check_convergence((result.converged for result in series), options))
    return series


def analyse(run: Run, study: Study, series: list[CountResult], target_share: float) -> Advice:
    """Measure each count, and suggest one."""
    problem, inputs, progress = study.problem, study.inputs, run.listen_for_cancel()
    totals = [_add_up(study, result, progress) for result in series]
    target = target_share if inputs.has_coverage_target else None
    rule, one_more = _choose_rule(study), problem.with_new_count(problem.new_count + 1)
    more_possible = series[-1].count < count_possible_centers(one_more)
    suggested, verdict = _suggest_count(study, rule, series, totals, target_share, more_possible)
    uncoverable = None
    if verdict is CountVerdict.TARGET_MISSED:
        uncoverable = ~_find_coverable(study, progress) & (problem.given.weights > 0)
    run.warn(warnings.check_series(study, series[-1]))
    centers = [
        name_centers(study, each.centers, each.sites, each.loads, each.numbers) for each in series
    ]
    gains = [math.nan, *map(inputs.aim.measure_count_gain, totals, totals[1:])]
    known = [None if math.isnan(gain) else gain for gain in gains]
    return Advice(
        series, centers, totals, known, suggested, rule, verdict, more_possible, target, uncoverable
    )


def analyse_suggested(run: Run, study: Study, advice: Advice, options: Options) -> Outcome:
    """Measure the suggested plan, and compare it with today if any output shows that.

    The plan is always measured, since some warnings need its trips and a series keeps none.
    """
    suggested, today, progress = advice.suggested, advice.series[0], run.start_measuring()
    study = replace(study, problem=study.problem.with_new_count(suggested.count))
    after, before = rebuild_solution(study.problem, suggested, progress), None
    shows_today = study.groups is not None or any(map(run.outputs.wants, OUTPUTS_WITH_TODAY))
    if shows_today and today.count == 0 and today.loads.demand.any():
        before = after if today is suggested else rebuild_solution(study.problem, today, progress)
    ranked = any(map(run.outputs.wants, OUTPUTS_WITH_RANKS))
    return placement.compare_plans(
        run, study, before, after, options, progress, ranked=ranked, numbers=suggested.numbers
    )


def write(run: Run, study: Study, advice: Advice, plan: Outcome) -> None:
    """Write the layers that were asked for."""
    outputs, progress = run.outputs, run.start_writing()
    placement.write_large_layers(outputs, study, plan, "OUTPUT_DEMAND", progress)
    write_centers(outputs, study, plan, progress, with_new=False)
    write_counts(outputs, study, advice, progress)
    write_centers_by_count(outputs, study, advice, progress)


def report(run: Run, study: Study, advice: Advice, plan: Outcome) -> Answer:
    """Write the report, and return the results and the log's summary."""
    run.write_report(partial(counts_page.build_page, run.provenance, study, advice, plan))
    summary = [*describe_counting(study), *describe_groups(study, plan)]
    summary += [*explain_uncovered(study, plan.after), *describe_advice(study, advice)]
    return Answer(advice.collect_results(study), summary)


def _add_up(study: Study, result: CountResult, progress: Progress) -> Totals:
    """Collect a count's totals. Only the backup needs its trips to be measured again."""
    if study.backup_distance is not None:
        solution = rebuild_solution(study.problem, result, progress)
        return measure_plan(study, solution, None, progress).totals
    cost = result.money.total if study.inputs.prices else None
    return Totals(result.service, result.value, result.covered, cost)


def _choose_rule(study: Study) -> Rule:
    """Take the first rule that applies. A capacity that holds all the demand plays no part."""
    problem, sites = study.problem, study.problem.sites
    if study.inputs.has_coverage_target:
        return Rule.REACH_TARGET
    if min(sites.capacities.min(initial=np.inf), sites.new_capacity) < problem.loads.sum():
        return Rule.HOLD_EVERYONE
    return Rule.COST_LEAST if study.inputs.has_opening_costs else Rule.GAIN_ENOUGH


def _suggest_count(
    study: Study,
    rule: Rule,
    series: list[CountResult],
    totals: list[Totals],
    target: float,
    more_possible: bool,
) -> tuple[CountResult, CountVerdict]:
    """Pick the first count that meets the rule, or with opening costs the cheapest."""
    eligible, last = series, series[-1]
    if rule is Rule.REACH_TARGET:
        shares = [choose_target_figure(study).compute(study, each) for each in totals]
        eligible = list_counts_reaching(series, target, shares)
        if not eligible:
            return last, CountVerdict.TARGET_MISSED
    if rule is Rule.HOLD_EVERYONE or study.inputs.has_opening_costs:
        # Leaving people out must never make a count look cheap.
        eligible = list_counts_holding_all(eligible)
        if not eligible:
            return last, CountVerdict.TOO_FULL
    if study.inputs.has_opening_costs:
        best = pick_cheapest_count(eligible)
        still_falling = more_possible and best is last and pick_cheapest_count(series[-2:]) is last
        return best, CountVerdict.STILL_CHEAPER if still_falling else CountVerdict.FOUND
    if rule is not Rule.GAIN_ENOUGH:
        return eligible[0], CountVerdict.FOUND
    if (worthwhile := pick_last_worthwhile_count(series)) is not None:
        return worthwhile, CountVerdict.FOUND
    return last, CountVerdict.STILL_GAINING if more_possible else CountVerdict.FOUND


def _find_coverable(study: Study, progress: Progress) -> Mask:
    """Mark the rows that would count toward the target, were there a center on every site."""
    problem, backup = study.problem, study.backup_distance
    coverable = mark_coverable_rows(problem, study.service_distance or 0, progress)
    if backup is None:
        return coverable
    if problem.sites.anywhere:  # Two centers can stand side by side.
        return coverable & mark_coverable_rows(problem, backup, progress)
    every_site = build_solution(problem, problem.sites.candidates, progress)
    seconds = measure_backup(problem, every_site, backup, None, progress).distances
    return coverable & is_within(problem, seconds, backup)
