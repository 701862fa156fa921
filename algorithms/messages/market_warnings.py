"""Warnings about a market. The answer is right for the data, but the data may be a mistake."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.analysis.decay_fit import Verdict
from ...core.analysis.market import MarketPlan
from ...core.objectives.market_share import HalvingDecay
from ...i18n import tr
from ..reading.study import Study
from ..results.market import MarketOutcome
from .market import explain_failed_fit
from .warnings import WRONG_UNIT_RATIO
from .wording import percent, quoted

NEGLIGIBLE_SHARE = 0.001  # Competitors that draw less than this of today's market are far off.


def check_market(study: Study, outcome: MarketOutcome) -> Iterator[str]:
    """Warn of a failed fit, a missed target, and likely mistakes that only the plan shows."""
    plan, fit = outcome.plan, outcome.fit
    if fit is not None and fit.verdict is not Verdict.FITTED:
        yield explain_failed_fit(study, fit) + " " + tr("The decay stays as it was given.")
    yield from _check_half_distance(study, plan)
    today = plan.stores.demand_before
    if (share := today[outcome.rivals].sum() / (today.sum() or 1)) < NEGLIGIBLE_SHARE:
        yield tr(
            "The competitors of “{layer}” draw only {share} of the demand today. Check the layer's "
            "CRS and its sizes, and that it is of the same area.",
            layer=study.competitors.layer_name,
            share=percent(share),
        )
    spare = [outcome.names[store] for store, gain in zip(outcome.new, plan.new.gains) if gain <= 0]
    if spare:
        yield tr(
            "Fewer new stores would do as well. These win nothing: {names}.", names=quoted(spare)
        )
    if plan.reached is False:
        yield tr(
            "The target share is not reached. Allow more new stores (NEW_COUNT), larger ones, or "
            "more sites."
        )


def _check_half_distance(study: Study, plan: MarketPlan) -> Iterator[str]:
    """Warn of a half distance that is not used, or that must be in another unit than the trips."""
    if not isinstance(plan.decay, HalvingDecay):
        if study.market.half_distance:
            yield tr("The half distance is not used. To use it, choose a pull that halves (DECAY).")
        return
    stores, half = plan.stores, plan.decay.half_distance
    mean = float(np.average(np.nan_to_num(stores.mean_trip), weights=stores.demand))
    if mean and not mean / WRONG_UNIT_RATIO <= half <= mean * WRONG_UNIT_RATIO:
        yield tr(
            "The half distance of {distance} is far from the mean trip of {mean}. Check its unit.",
            distance=study.unit.format(half, 6),
            mean=study.unit.format(mean),
        )
