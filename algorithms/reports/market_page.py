"""The report on a market."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Floats
from ...core.objectives.market_share import HalvingDecay, PowerDecay
from ...core.progress import Progress
from ...i18n import tr
from ..messages.market import compose_headline, list_remarks
from ..messages.wording import amount, percent, weight
from ..reading.study import Study
from ..results.market import MarketOutcome
from ..styles.legend import PALETTE
from .alternatives import write_alternatives_section
from .charts import MUTED, escape_label, make_axis, make_curve, write_chart
from .groups import tabulate_group_shares
from .listings import MOST_ROWS, Listing, build_position_column, write_listings
from .maps.market import build_market_subject
from .maps.overview import write_map
from .page import Column, write_figure, write_page, write_section, write_table
from .provenance import Provenance

MOST_STORES = 15  # The tables of today's stores list only so many of each kind.


def build_page(
    provenance: Provenance, study: Study, outcome: MarketOutcome, progress: Progress
) -> str:
    first, rest = write_listings([_list_new_stores(study, outcome)] if outcome.new else [])
    lead = write_map(study, build_market_subject(study, outcome), provenance, progress) + first
    sections = [
        _tabulate_market(study, outcome),
        tabulate_group_shares(study, outcome),
        write_alternatives_section(provenance, study, outcome.alternatives, progress),
        _chart_target(study, outcome),
        _tabulate_stores(study, outcome, outcome.own, tr("Own stores")),
        _tabulate_stores(study, outcome, outcome.rivals, tr("Competitors")),
        _chart_fit(study, outcome),
        rest,
    ]
    answer, reasons = compose_headline(study, outcome)
    provenance = _drop_idle_settings(provenance, outcome)
    remarks = [*list_remarks(study, outcome)]
    return write_page(provenance, study, answer, reasons, sections, lead, remarks)


def _drop_idle_settings(provenance: Provenance, outcome: MarketOutcome) -> Provenance:
    """Leave out the settings of the decays that were not chosen."""
    decays = {"DECAY_POWER": PowerDecay, "HALF_DISTANCE": HalvingDecay}
    idle = [name for name, kind in decays.items() if not isinstance(outcome.plan.decay, kind)]
    return replace(provenance, settings=[row for row in provenance.settings if row.id not in idle])


def _list_new_stores(study: Study, outcome: MarketOutcome) -> Listing:
    plan, stores = outcome.plan, outcome.build_order[:MOST_ROWS]
    rows, scale = np.array(stores) - outcome.new.start, outcome.sales_scale
    shares = plan.share_before + np.cumsum(plan.new.gains[rows]) / study.total_weight
    columns = [
        Column(tr("Store"), [outcome.names[store] for store in stores], "name"),
        build_position_column(study, plan.stores.points[stores]),
        _build_amount_column(tr("Draws"), plan.new.demand[rows]),
        _build_amount_column(tr("Won from competitors"), plan.new.won[rows]),
        _build_amount_column(tr("Taken from own stores"), plan.new.taken[rows]),
        Column(tr("The chain's share"), list(map(percent, shares))),
    ]
    if scale is not None:
        columns.insert(
            3, _build_amount_column(tr("Sales in the model"), scale * plan.new.demand[rows])
        )
    caption = tr(
        "In the order to build them. The share is that with the stores down to each row, and the "
        "other figures are with all of them open."
    )
    return Listing(
        tr("Where to build"), caption if len(stores) > 1 else "", columns, plan.new_count
    )


def _tabulate_market(study: Study, outcome: MarketOutcome) -> str:
    """Divide the whole demand among the kinds of store, before and after."""
    plan, stores = outcome.plan, outcome.plan.stores
    kinds = {
        tr("The whole chain"): range(outcome.new.stop if outcome.own and outcome.new else 0),
        tr("Own stores"): outcome.own,
        tr("New stores"): outcome.new,
        tr("Competitors"): outcome.rivals,
    }
    rows = {
        title: (stores.demand_before[ids].sum(), stores.demand[ids].sum())
        for title, ids in kinds.items()
        if ids
    }
    if plan.unserved_before:
        rows[tr("Demand that reaches no store")] = plan.unserved_before, plan.unserved
    before, after = np.array([*rows.values()]).T
    columns = [Column("", [*rows], "name")]
    times = {tr("Today"): before, tr("After"): after} if outcome.new else {tr("Today"): before}
    for title, demand in times.items():
        shares = [percent(each / study.total_weight) for each in demand]
        columns += [_build_amount_column(title, demand), Column(tr("Share"), shares)]
    return write_figure(tr("Who has the market"), "", write_table(columns))


def _tabulate_stores(study: Study, outcome: MarketOutcome, ids: range, heading: str) -> str:
    """List the stores of one kind that lose most to the new ones, or else the busiest."""
    if not ids:
        return ""
    stores = outcome.plan.stores
    lost = stores.demand_before - stores.demand
    rows = sorted(ids, key=lambda each: (-lost[each], -stores.demand[each]))[:MOST_STORES]
    before, after = stores.demand_before[rows], stores.demand[rows]
    sizes = [amount(size) if (stores.sizes != 1).any() else "" for size in stores.sizes[rows]]
    columns = [
        Column(tr("Store"), [outcome.names[row] for row in rows], "name"),
        Column(tr("Size"), sizes),
        _build_amount_column(tr("Demand today"), before),
    ]
    if outcome.new:
        changes = [
            percent(round(new / old - 1, 3)) if old else "" for old, new in zip(before, after)
        ]
        columns += [_build_amount_column(tr("After"), after), Column(tr("Change"), changes)]
    trips = [study.unit.format(trip) for trip in stores.mean_trip[rows]]
    columns.append(Column(study.unit.mean_title, trips))
    caption = [tr("Those that lose most come first.") if outcome.new else tr("The busiest first.")]
    if len(rows) < len(ids):
        caption.append(tr("Not listed: {count}.", count=amount(len(ids) - len(rows))))
    return write_section(heading, " ".join(caption), write_table(columns))


def _chart_target(study: Study, outcome: MarketOutcome) -> str:
    """Chart the share at each number of new stores that was tried on the way to a target."""
    shares, target = outcome.plan.shares_by_count, study.market.target_share
    if len(shares) < 2:
        return ""
    counts, dashed = range(len(shares)), {"mode": "lines", "line": {"color": MUTED, "dash": "dash"}}
    traces = [
        make_curve(tr("The chain's share"), counts, shares, PALETTE[0]),
        make_curve(tr("Target"), counts, [target] * len(counts), MUTED, **dashed),
    ]
    xaxis = make_axis(tr("Number of new stores"), type="category")
    yaxis = make_axis(tr("The chain's share"), tickformat=".1%")
    return write_chart(
        tr("What each further store adds"), "", traces, 260, xaxis=xaxis, yaxis=yaxis
    )


def _chart_fit(study: Study, outcome: MarketOutcome) -> str:
    """Chart each own store's known sales against those that the best-fitting decay gives it."""
    if outcome.fit is None or outcome.fit.best is None:
        return ""
    known = np.flatnonzero(np.nan_to_num(study.fixed.sales))
    sales, modelled = study.fixed.sales[known].tolist(), outcome.fit.predicted[known].tolist()
    names = [escape_label(outcome.names[store]) for store in known]
    ends = [0, max(sales + modelled)]
    traces = [
        make_curve("", ends, ends, MUTED, mode="lines", hoverinfo="skip"),
        make_curve("", modelled, sales, PALETTE[0], mode="markers", text=names),
    ]
    return write_chart(
        tr("How well the model fits"),
        tr("Each dot is an own store today. One above the line sells more than the best fit says."),
        traces,
        300,
        xaxis=make_axis(tr("Sales in the model")),
        yaxis=make_axis(tr("Known sales")),
        showlegend=False,
    )


def _build_amount_column(title: str, demand: Floats) -> Column:
    """Print amounts of demand. Without rounding, a trace would be shown to three digits."""
    digits = 3 - int(np.floor(np.log10(demand.max() or 1)))
    return Column(title, [weight(round(each, max(digits, 0))) for each in demand.tolist()])
