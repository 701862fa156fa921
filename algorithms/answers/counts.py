"""How many new centers are worth having."""

from __future__ import annotations

from functools import partial

from ...core.analysis.counts import cheapest, knee, reaching, steps_of
from ...core.analysis.service import coverable
from ...core.errors import Unreachable
from ...core.progress import Progress
from ..messages import refusals, warnings
from ..messages.advice import of_advice
from ..messages.summaries import of_spread
from ..naming import named
from ..outcome import Advice
from ..questions import Aim, Counts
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
    advice = _solve(question, study, run.solving(0.2, 0.95))
    warnings.about_series(run.feedback, advice.steps[-1].count, question.most)
    if question.inputs.pays_to_open and advice.reached and advice.suggested.count == question.most:
        warnings.about_falling_cost(run.feedback)
    warnings.about_unserved(run.feedback, study, advice.suggested.service.unserved)
    if not all(step.converged for step in advice.steps):
        warnings.about_iteration_limit(run.feedback, question.effort.max_iterations)
    _write(run, study, advice, run.writing(0.95, 1))
    report = partial(counts_page.build, run.provenance, study, advice)
    return Answer(advice.numbers(study), [*of_spread(study), *of_advice(study, advice)], report)


def _solve(question: Counts, study: Study, progress: Progress) -> Advice:
    """Solve every count, and pick one."""
    inputs, share = question.inputs, question.target_share
    problem, options = study.problem.asking(question.most), options_for(question.effort)
    distance = inputs.service_distance
    with refusals.explained(study):
        steps = steps_of(problem, options, distance, progress)
        if not steps[-1].loads.demand.any():
            raise Unreachable
    centers = [named(study, step.centers, step.sites, step.loads, step.numbers) for step in steps]
    if distance is not None and not reaching(steps, share):
        uncoverable = ~coverable(problem, distance, progress.at(1)) & (problem.given.weights > 0)
        return Advice(steps, centers, steps[-1], share, False, uncoverable)
    eligible = steps if distance is None else reaching(steps, share)
    if inputs.pays_to_open:
        picked = cheapest(eligible)
    elif distance is None:
        picked = knee(steps, longest=inputs.aim is Aim.LONGEST)
    else:
        picked = eligible[0]
    return Advice(steps, centers, picked, share, True, None)


def _write(run: Run, study: Study, advice: Advice, progress: Progress) -> None:
    write_counts(run.outputs, study, advice, progress.at(0))
    write_centers_by_count(run.outputs, study, advice, progress.at(0.5))
