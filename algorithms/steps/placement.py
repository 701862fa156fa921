"""The steps of a run that gives one plan."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Callable

import numpy as np

from ...core import solve as solver
from ...core.analysis import capacity
from ...core.analysis.build_order import BuildOrder, find_build_order
from ...core.analysis.change import measure_demand_before, weigh_served_by_all
from ...core.analysis.closures import Closure, assess_closures
from ...core.analysis.indices import compute_indices
from ...core.analysis.proposals import evaluate_proposal, solve_best_alternative, with_gap
from ...core.analysis.service import measure_loads
from ...core.arrays import Ints
from ...core.errors import Unreachable
from ...core.model.options import Options
from ...core.model.solution import Solution
from ...core.progress import Progress
from ...core.unserved import unserved_trip_length, with_unserved_penalty
from ..framework.run import Answer, Run
from ..messages import warnings
from ..messages.refusals import as_refusals, check_centers
from ..messages.roads import tell_of_ferries
from ..messages.summaries import summarize_outcome
from ..parameters.inputs import Inputs
from ..reading.study import Study
from ..reports import placement_page
from ..results.naming import NamedCenters, name_centers
from ..results.outcome import Outcome, Plan, measure_plan
from ..writing.alternatives import write_alternatives
from ..writing.areas import write_areas
from ..writing.centers import write_centers
from ..writing.demand import write_demand
from ..writing.groups import write_groups
from ..writing.lines import write_lines, write_roads
from ..writing.outputs import Outputs
from ..writing.raster import write_raster
from . import alternatives

Writer = Callable[[Outputs, Study, Outcome, Progress], None]


def read(run: Run, inputs: Inputs, new_count: int = 0, close_count: int = 0) -> Study:
    """Read the layers into a problem. Any proposed centers count as new ones."""
    study = run.read_study(inputs, new_count, closing=close_count > 0)
    problem = study.problem.with_new_count(new_count + len(study.proposed.names))
    study = replace(study, problem=problem.with_close_count(close_count))
    check_centers(study)
    run.warn(warnings.check_inputs(study))
    return replace(study, problem=with_unserved_penalty(study.problem, run.listen_for_cancel()))


def solve(run: Run, study: Study, options: Options) -> Solution:
    """Choose the new centers and the closures."""
    with as_refusals(study):
        return solver.solve(study.problem, options, run.start_solving())


def solve_proposal(run: Run, study: Study, options: Options) -> tuple[Solution, Solution]:
    """Return the proposed plan, and the best plan with as many new centers."""
    problem, progress = study.problem, run.start_solving()
    with as_refusals(study):
        proposed = best = evaluate_proposal(problem, options, progress)
        if problem.new_count:
            best = solve_best_alternative(problem, proposed, options, progress)
    return with_gap(problem, proposed, best), best


def analyse(
    run: Run,
    study: Study,
    after: Solution,
    options: Options,
    *,
    ranked: bool = False,
    best: Solution | None = None,
) -> Outcome:
    """Solve today, compare the plan with it, and compute the plan's clustering indices."""
    problem, progress = study.problem, run.start_measuring()
    before: Solution | None = after
    if problem.new_count or problem.close_count:
        with as_refusals(study):
            before = solver.solve_existing(problem, options, progress)
    outcome = compare_plans(run, study, before, after, options, progress, ranked=ranked, best=best)
    return replace(outcome, indices=compute_indices(problem, after, options.seed, progress))


def compare_plans(
    run: Run,
    study: Study,
    before: Solution | None,
    after: Solution,
    options: Options,
    progress: Progress,
    *,
    ranked: bool,
    best: Solution | None = None,
    numbers: Ints | None = None,
) -> Outcome:
    """Measure the plan `after` beside any others, and warn of likely mistakes.

    If `ranked`, find its build order. For `numbers`, see `identify_centers`.
    """
    problem, weights = study.problem, study.problem.given.weights
    with as_refusals(study):
        if not weights[after.served].any():
            raise Unreachable
        closed = assess_closures(problem, before or after, after, options, progress)
        order = find_build_order(problem, after, progress, before) if ranked else None
    common = weigh_served_by_all([each for each in (before, after, best) if each], weights)
    plan = measure_plan(study, after, common, progress)

    def measure(other: Solution | None) -> Plan | None:
        if other is None:
            return None
        return plan if other is after else measure_plan(study, other, common, progress)

    outcome = Outcome(
        centers=_name_centers(study, after, numbers),
        after=plan,
        before=measure(before),
        demand_before=measure_demand_before(before, after, weights) if before else None,
        order=order,
        closures=closed,
        occupancy=capacity.measure_occupancy(problem, after) if study.inputs.capped else None,
        diversions=capacity.measure_diversions(problem, after),
        best=measure(best),
        best_centers=_name_centers(study, best) if best else None,
        common_weights=common,
        unserved_cost=_find_unserved_cost(study, order, closed, progress),
        unranked=ranked and order is None,
    )
    run.warn(warnings.check_outcome(study, outcome))
    run.warn(warnings.check_convergence([after.converged], options))
    tell_of_ferries(run.feedback, problem, after.sites, after.labels, progress)
    return outcome


def add_alternatives(run: Run, study: Study, outcome: Outcome) -> Outcome:
    """Find what else is nearly as good as each new center, if a layer or the report shows that."""
    found = alternatives.find(run, study, outcome.solution, outcome.centers.names)
    order = outcome.centers.list_new(outcome.order)
    return replace(outcome, alternatives=alternatives.sort(found, order))


def write(run: Run, study: Study, outcome: Outcome) -> None:
    """Write the layers that were asked for."""
    progress = run.start_writing()
    write_large_layers(run.outputs, study, outcome, "OUTPUT", progress)
    write_centers(run.outputs, study, outcome, progress)
    write_alternatives(run.outputs, study, outcome.alternatives, progress)


def write_large_layers(
    outputs: Outputs, study: Study, outcome: Outcome, demand_id: str, progress: Progress
) -> None:
    """Write a plan's layers other than the centers. They share the progress bar."""
    large: dict[str, Writer] = {
        demand_id: partial(write_demand, name=demand_id),
        "OUTPUT_RASTER": write_raster,
        "OUTPUT_LINES": write_lines,
        "OUTPUT_ROADS": write_roads,
        "OUTPUT_AREAS": write_areas,
        "OUTPUT_GROUPS": write_groups,
    }
    for name in progress.over([name for name in large if outputs.wants(name)]):
        large[name](outputs, study, outcome, progress)


def report(run: Run, study: Study, outcome: Outcome) -> Answer:
    """Write the report, and return the results and the log's summary."""
    run.write_report(partial(placement_page.build_page, run.provenance, study, outcome))
    return Answer(outcome.collect_results(study), list(summarize_outcome(study, outcome)))


def _find_unserved_cost(
    study: Study, order: BuildOrder | None, closed: list[Closure], progress: Progress
) -> float | None:
    """Find the trip that unserved demand counted as, if it bore on the choice or on a gain."""
    if not study.inputs.aim.sums_trips:
        return None
    in_gains = order is not None and order.reached[np.isfinite(order.gains)].any()
    in_harms = any(each.harm and each.harm.served for each in closed)
    if np.isfinite(study.problem.penalty) or in_gains or in_harms:
        return unserved_trip_length(study.problem, progress)
    return None


def _name_centers(study: Study, solution: Solution, numbers: Ints | None = None) -> NamedCenters:
    loads = measure_loads(study.problem, solution)
    return name_centers(study, solution.centers, solution.sites, loads, numbers)
