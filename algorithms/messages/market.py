"""A market in plain sentences, for the end of the log and the top of the report."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.analysis.decay_fit import LEAST_STORES, DecayFit, Verdict
from ...core.analysis.market import MarketPlan
from ...core.objectives.market_share import Decay, HalvingDecay, PowerDecay
from ...i18n import tr
from ..reading.study import Study
from ..results.market import MarketOutcome
from .summaries import MOST_LISTED, describe_build_order, describe_counting
from .wording import amount, percent, share_of, weight

MOST_DIGITS = 6  # Two shares that agree in so many digits are printed alike.
WIDE_MARGIN = 0.3  # Beyond this, the top of the range is about twice its bottom.


def summarize_market(study: Study, outcome: MarketOutcome) -> Iterator[str]:
    """Give the model, the share before and after, and what each new store wins and takes."""
    plan, order = outcome.plan, outcome.build_order
    yield from describe_counting(study)
    yield from list_remarks(study, outcome)
    answer, reasons = compose_headline(study, outcome)
    yield from (answer, *reasons)
    for store in order[:MOST_LISTED]:
        row = store - outcome.new.start
        yield tr(
            "{name} draws {demand}: it wins {won}, and takes {taken} from own stores.",
            name=outcome.names[store],
            demand=weight(plan.new.demand[row]),
            won=weight(plan.new.won[row]),
            taken=weight(plan.new.taken[row]),
        )
    if (more := len(order) - MOST_LISTED) > 0:
        yield tr("New centers not listed here: {count}.", count=amount(more))
    if len(order) > 1:
        yield describe_build_order([outcome.names[store] for store in order])


def compose_headline(study: Study, outcome: MarketOutcome) -> tuple[str, list[str]]:
    """Return the answer in one sentence, and the sentences that support it."""
    plan = outcome.plan
    before, after = format_shares(study, plan)
    words = {"stores": count_new_stores(plan.new_count), "before": before, "after": after}
    if not plan.new_count:
        answer = tr("The chain has {after} of the market today.", **words)
    elif before == after:
        answer = tr("With {stores}, the chain's market share stays at {after}.", **words)
    else:
        answer = tr(
            "With {stores}, the chain's market share rises from {before} to {after}.", **words
        )
    return answer, [*_describe_target(study, plan), *_describe_sources(outcome)]


def format_shares(study: Study, plan: MarketPlan) -> tuple[str, str]:
    """Print the shares before and after, with enough digits to tell them apart."""
    target = study.market.target_share or 1
    for digits in range(3, MOST_DIGITS + 1):
        before, after = (
            share_of(each, target if each < target else 1, digits)
            for each in (plan.share_before, plan.share)
        )
        if before != after or plan.share == plan.share_before:
            break
    return before, after


def count_new_stores(count: int) -> str:
    """Print “1 new store”, “2 new stores”, and so on."""
    return tr("1 new store") if count == 1 else tr("{count} new stores", count=amount(count))


def list_remarks(study: Study, outcome: MarketOutcome) -> Iterator[str]:
    """Say what the figures rest on: the decay, its fit to any sales, and who is left out."""
    plan, fit = outcome.plan, outcome.fit
    basis = tr("That is an assumption, and is not fitted to any sales.")
    if fit is not None and fit.verdict is Verdict.FITTED:
        basis = tr(
            "That is fitted to the sales of {count} own stores. It explains {fit} of how they "
            "differ (R²), and size alone explains {size}.",
            **_describe_fit(fit),
        )
        basis += " " + _describe_margin(fit.margin)
    yield f"{describe_decay(study, plan.decay)} {basis}"
    if len(sizes := set(plan.stores.sizes[outcome.new])) == 1 and (plan.stores.sizes != 1).any():
        inputs, size = study.inputs, amount(sizes.pop())
        by_site = inputs.candidates and inputs.candidates.size_field
        if by_site or study.market.new_size:
            yield tr("Each new store has a size of {size}.", size=size)
        else:
            yield tr("Each new store has the median size of all stores today, {size}.", size=size)
    if plan.unserved:
        yield tr(
            "A demand of {demand} ({share}) reaches no store. It counts in the market, as nobody's "
            "share.",
            demand=weight(plan.unserved),
            share=percent(plan.unserved / study.total_weight),
        )


def describe_decay(study: Study, decay: Decay) -> str:
    if isinstance(decay, PowerDecay):
        return tr(
            "Customers divide their spending by each store's pull: its size, divided by the trip "
            "to the power of {power}. A trip counts as at least {floor}.",
            power=amount(decay.power, 3),
            floor=study.unit.format(decay.floor or 0),
        )
    if isinstance(decay, HalvingDecay):
        return tr(
            "Customers divide their spending by each store's pull: its size, halved for every "
            "{distance} of the trip.",
            distance=study.unit.format(decay.half_distance),
        )
    return tr("Customers spend all at their nearest store. Equally near stores share by size.")


def explain_failed_fit(study: Study, fit: DecayFit) -> str:
    """Say why the sales do not tell the decay."""
    if fit.verdict is Verdict.TOO_FEW_STORES:
        return tr(
            "Too few stores of “{layer}” have sales to fit the decay: {count}, and it takes "
            "{least}.",
            layer=study.fixed.layer_name,
            count=amount(fit.store_count),
            least=LEAST_STORES,
        )
    if fit.verdict is Verdict.AT_LIMIT:
        return tr(
            "The sales of {count} own stores fit the steepest decay that was tried ({fit}, as R²), "
            "so they do not pin it down. Customers may just go to the nearest store.",
            **_describe_fit(fit),
        )
    return tr(
        "The sales of {count} own stores do not tell the decay, since the best fit is no better "
        "than size alone. It explains {fit} of how they differ (R²), and size alone {size}.",
        **_describe_fit(fit),
    )


def _describe_fit(fit: DecayFit) -> dict[str, str]:
    """Fill a sentence on a fit. An R² below 0 or without a value explains nothing."""
    explained, by_size = (each if each > 0 else 0 for each in (fit.r_squared, fit.size_r_squared))
    return {"count": amount(fit.store_count), "fit": share_of(explained), "size": share_of(by_size)}


def _describe_margin(margin: float) -> str:
    """Say how closely the sales tell the decay. From 100% on, they set it no lower limit."""
    if margin <= WIDE_MARGIN:
        return tr("Its margin of error is ±{margin}, at 95% confidence.", margin=percent(margin, 2))
    return tr(
        "Its margin of error is ±{margin} or more, at 95% confidence, so the sales hardly pin the "
        "decay down. See whether the sites change with a gentler and a steeper one.",
        margin=percent(min(margin, 1), 2),
    )


def _describe_target(study: Study, plan: MarketPlan) -> Iterator[str]:
    if (target := study.market.target_share) is None:
        return
    words = {"target": percent(target, 6), "stores": count_new_stores(plan.new_count)}
    if not plan.reached:
        yield tr(
            "No number tried reaches the target of {target}. The most that was tried is {stores}.",
            **words,
        )
    elif plan.new_count:
        yield tr("That is the fewest that reach the target of {target}.", **words)
    else:
        yield tr("That reaches the target of {target}, so no new store is needed.", **words)


def _describe_sources(outcome: MarketOutcome) -> Iterator[str]:
    """Say where the new stores' demand comes from."""
    if not (drawn := outcome.won + outcome.taken):
        return
    unclaimed = float(outcome.plan.new.unclaimed.sum())
    sources = [tr("{demand} from competitors", demand=weight(max(outcome.won - unclaimed, 0)))]
    if unclaimed:
        sources.append(tr("{demand} that reached no store before", demand=weight(unclaimed)))
    if outcome.own:
        words = {"demand": weight(outcome.taken), "share": percent(outcome.taken / drawn)}
        sources.append(tr("{demand} ({share}) from the chain's own stores", **words))
    yield tr(
        "New stores draw a demand of {demand}: {sources}.",
        demand=weight(drawn),
        sources=tr(" and ").join(sources),
    )
    if (scale := outcome.sales_scale) is not None:
        yield tr(
            "In the unit of its sales, the chain gains about {sales}.",
            sales=weight(float(f"{scale * outcome.won:.3g}")),
        )
