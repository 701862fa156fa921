"""The steps of a run that places stores among competitors."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ...core.analysis.decay_fit import DecayFit, Verdict, fit_decay
from ...core.analysis.features import measure_feature_shares
from ...core.analysis.groups import measure_group_shares
from ...core.analysis.market import MarketPlan, plan_market, prepare_market
from ...core.arrays import NO_CENTER
from ...core.errors import Unreachable
from ...core.model.options import Options
from ...core.objectives.market_share import MarketShare
from ..framework.refusal import build_refusal
from ..framework.run import Answer, Run
from ..messages import market_warnings, warnings
from ..messages.alternatives import summarize_alternatives
from ..messages.market import explain_failed_fit, summarize_market
from ..messages.refusals import as_refusals
from ..messages.wording import amount
from ..parameters.inputs import DecayKind, Inputs
from ..reading.study import Study
from ..reports import market_page
from ..results.market import MarketOutcome
from ..results.naming import identify_centers, list_competitor_names
from ..writing.alternatives import write_alternatives
from ..writing.groups import write_group_shares
from ..writing.market import write_share_raster, write_shares, write_stores
from . import alternatives


def read(run: Run, inputs: Inputs, new_count: int) -> Study:
    """Read the layers into a market."""
    study = run.read_study(inputs, new_count)
    usable, has_target = len(study.problem.sites.candidates), study.market.target_share is not None
    if (study.candidates.sizes == 0).any() and usable < new_count and not has_target:
        raise build_refusal(
            "Layer “{layer}” has too few usable sites, since one of size 0 has no room for a "
            "store. Ask for at most {most}, or correct the sizes.",
            layer=study.candidates.layer_name,
            most=amount(usable),
        )
    run.warn(warnings.check_inputs(study))
    return replace(study, problem=prepare_market(study.problem))


def fit(run: Run, study: Study) -> tuple[Study, DecayFit | None]:
    """Fit the decay to any known sales. Return the study with the decay that is to be used."""
    fixed, market = study.inputs.fixed, study.market
    if fixed is None or not fixed.sales_field:
        return study, None
    with as_refusals(study):
        found = fit_decay(study.problem, study.fixed.sales, run.listen_for_cancel())
    has_fallback = market.decay is DecayKind.POWER or market.half_distance
    if found.verdict is not Verdict.FITTED and not has_fallback:
        raise build_refusal(
            "{cause} Give a half distance (HALF_DISTANCE).", cause=explain_failed_fit(study, found)
        )
    return replace(study, problem=replace(study.problem, objective=MarketShare(found.decay))), found


def solve(run: Run, study: Study, options: Options) -> MarketPlan:
    """Choose the new stores, and divide the demand among all stores before and after."""
    target = study.market.target_share
    with as_refusals(study):
        plan = plan_market(study.problem, options, run.start_solving(), target)
        if not plan.stores.demand.any():
            raise Unreachable
    return plan


def analyse(
    run: Run, study: Study, plan: MarketPlan, found: DecayFit | None, options: Options
) -> MarketOutcome:
    """Name the stores, the new ones by their build order, and warn of likely mistakes."""
    stores, chain = plan.stores, plan.stores.is_own
    names, xy = identify_centers(
        study, stores.points[chain], stores.sites[chain], plan.new.ranks - 1
    )
    names, xy = names + list_competitor_names(study), np.vstack([xy, study.competitors.xy])
    by_group = None
    if (groups := study.groups) is not None:
        by_group = measure_group_shares(study.problem, plan.rows, groups.of_rows, len(groups.names))
    unserved = plan.unserved + study.unlocated_weight
    outcome = MarketOutcome(plan, found, names, xy, unserved, by_group)
    cut_off = measure_feature_shares(study.problem, plan.rows.labels == NO_CENTER)
    run.warn(warnings.check_cut_off(study, cut_off))
    run.warn(market_warnings.check_market(study, outcome))
    run.warn(warnings.check_convergence([not plan.solution or plan.solution.converged], options))
    if plan.solution is None:
        return outcome
    others = alternatives.find(run, study, plan.solution, names)
    return replace(outcome, alternatives=alternatives.sort(others, outcome.build_order))


def write(run: Run, study: Study, outcome: MarketOutcome) -> None:
    """Write the layers that were asked for."""
    progress = run.start_writing()
    large = {
        "OUTPUT": write_shares,
        "OUTPUT_RASTER": write_share_raster,
        "OUTPUT_GROUPS": write_group_shares,
    }
    for name in progress.over([name for name in large if run.outputs.wants(name)]):
        large[name](run.outputs, study, outcome, progress)
    write_stores(run.outputs, study, outcome, progress)
    write_alternatives(run.outputs, study, outcome.alternatives, progress)


def report(run: Run, study: Study, outcome: MarketOutcome) -> Answer:
    """Write the report, and return the results and the log's summary."""
    run.write_report(partial(market_page.build_page, run.provenance, study, outcome))
    summary = [
        *summarize_market(study, outcome),
        *summarize_alternatives(study, outcome.alternatives),
    ]
    return Answer(outcome.collect_results(study), summary)
