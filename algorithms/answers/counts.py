"""How many new centers are worth having."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...core.analysis.counts import (
    cheapest_count,
    counts_reaching,
    last_worthwhile_count,
    solve_counts,
)
from ...core.analysis.service import coverable_rows
from ...core.errors import Unreachable
from ...core.progress import Progress
from ...core.solvers.choice import count_useful_centers
from ...core.unserved import with_unserved_penalty
from ..messages import refusals, warnings
from ..messages.advice import of_advice
from ..messages.roads import tell_of_ferries
from ..messages.summaries import of_spread
from ..naming import named
from ..outcome import Advice, Verdict
from ..questions import Counts
from ..reading.study import Study, read_study
from ..reports import counts_page
from ..run import Answer, Run
from ..writing.centers import write_centers_by_count
from ..writing.tables import write_counts
from .options import options_for


def answer(question: Counts, run: Run) -> Answer:
    """Read, solve, write."""
    study = read_study(
        question.inputs, run.sources, run.feedback, run.reading(0, 0.2), new_count=question.most
    )
    warnings.about_inputs(run.feedback, study)
    solving = run.solving(0.2, 0.95)
    study = replace(study, problem=with_unserved_penalty(study.problem, solving.at(0)))
    advice = _solve(question, study, solving)
    warnings.about_series(run.feedback, advice.steps[-1].count, question.most)
    warnings.about_service_distance(run.feedback, study, advice.steps[-1].service)
    warnings.about_unserved(run.feedback, study, advice.suggested.service.unserved)
    if not all(step.converged for step in advice.steps):
        warnings.about_iteration_limit(run.feedback, question.effort.max_iterations)
    writing = run.writing(0.95, 1)
    tell_of_ferries(run.feedback, study.problem, advice.suggested.sites, None, writing.at(0))
    _write(run, study, advice, writing)
    report = partial(counts_page.build, run.provenance, study, advice)
    return Answer(advice.numbers(study), [*of_spread(study), *of_advice(study, advice)], report)


def _solve(question: Counts, study: Study, progress: Progress) -> Advice:
    """Solve every count, and pick one."""
    inputs, share = question.inputs, question.target_share
    problem, options = study.problem.with_new_count(question.most), options_for(question.effort)
    distance = inputs.service_distance
    with refusals.explained(study):
        steps = solve_counts(problem, options, distance, progress)
        if not steps[-1].loads.demand.any():
            raise Unreachable
    centers = [named(study, step.centers, step.sites, step.loads, step.numbers) for step in steps]
    if distance is not None and not counts_reaching(steps, share):
        uncoverable = ~coverable_rows(problem, distance, progress.at(1)) & (
            problem.given.weights > 0
        )
        return Advice(steps, centers, steps[-1], Verdict.TARGET_MISSED, share, uncoverable)
    eligible = steps if distance is None else counts_reaching(steps, share)
    more_possible = steps[-1].count < count_useful_centers(
        problem.with_new_count(question.most + 1)
    )
    picked, verdict = eligible[0], Verdict.FOUND
    if inputs.pays_to_open:
        picked = cheapest_count(eligible)
        if more_possible and cheapest_count(steps[-2:]) is steps[-1] and picked is steps[-1]:
            verdict = Verdict.STILL_CHEAPER
    elif distance is None:
        worthwhile = last_worthwhile_count(steps)
        picked = worthwhile or steps[-1]
        if more_possible and worthwhile is None:
            verdict = Verdict.STILL_GAINING
    return Advice(steps, centers, picked, verdict, share, None)


def _write(run: Run, study: Study, advice: Advice, progress: Progress) -> None:
    write_counts(run.outputs, study, advice, progress.at(0))
    write_centers_by_count(run.outputs, study, advice, progress.at(0.5))
