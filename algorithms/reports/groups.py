"""The report's section on the groups of the demand."""

from __future__ import annotations

import numpy as np

from ...i18n import tr
from ..messages.groups import describe_groups, name_group, rank_worst_first
from ..messages.wording import amount, share_of, weight
from ..reading.study import Study
from ..results.figures import COVERED, MEAN_DISTANCE, UNSERVED
from ..results.market import MarketOutcome
from ..results.outcome import Outcome
from .page import Column, write_section, write_table

MOST_GROUPS = 40  # A table of this many rows fills a page.


def tabulate_groups(study: Study, outcome: Outcome) -> str:
    """List the groups, the worst off first, with today's figures beside the plan's."""
    groups, own, after = study.groups, outcome.after.groups, outcome.after.common_groups
    if groups is None or own is None or after is None:
        return ""
    ranked = rank_worst_first(groups, own).tolist()
    rows, plans = ranked[:MOST_GROUPS], [after]
    if outcome.differs_from_today and (before := outcome.before and outcome.before.common_groups):
        plans = [before, after]

    means = [_join([study.unit.format(each.mean[row]) for each in plans]) for row in rows]
    columns = [
        Column(tr("Group"), [name_group(groups, row) for row in rows], "name"),
        Column(tr("Demand"), [weight(own.demand[row]) for row in rows]),
    ]
    if study.service_distance is not None:
        shares = [_join([share_of(each.covered[row]) for each in plans]) for row in rows]
        columns.append(Column(COVERED.title(study), shares))
    columns.append(Column(MEAN_DISTANCE.title(study), means))
    if any(each.unserved.any() for each in plans):
        unserved = [_join([weight(each.unserved[row]) for each in plans]) for row in rows]
        columns.append(Column(UNSERVED.title(study), unserved))
    caption = [*describe_groups(study, outcome), tr("The table begins with the worst off.")]
    if len(plans) > 1:
        caption.append(tr("An arrow leads from today to the plan."))
    if not outcome.serves_same_demand:
        caption.append(tr("Trips are those of the demand that is served in each case."))
    if len(ranked) > len(rows):
        caption.append(tr("Not listed: {count}.", count=amount(len(ranked) - len(rows))))
    heading = tr("Who gains, and who is worst off") if len(plans) > 1 else tr("Who is worst off")
    return write_section(heading, " ".join(caption), write_table(columns))


def tabulate_group_shares(study: Study, outcome: MarketOutcome) -> str:
    """List the chain's share of each group, the largest groups first."""
    groups, market = study.groups, outcome.groups
    if groups is None or market is None:
        return ""
    ranked = [row for row in np.argsort(-market.demand, kind="stable") if market.demand[row]]
    rows, times = ranked[:MOST_GROUPS], (market.shares_before, market.shares)
    shares = [_join([share_of(each[row]) for each in times]) for row in rows]
    columns = [
        Column(tr("Group"), [name_group(groups, row) for row in rows], "name"),
        Column(tr("Demand"), [weight(market.demand[row]) for row in rows]),
        Column(tr("The chain's share"), shares),
    ]
    caption = [tr("An arrow leads from today to the plan.")] if outcome.new else []
    if len(ranked) > len(rows):
        caption.append(tr("Not listed: {count}.", count=amount(len(ranked) - len(rows))))
    return write_section(tr("Figures by group"), " ".join(caption), write_table(columns))


def _join(texts: list[str]) -> str:
    """Put an arrow between today's value and the plan's, unless they are the same."""
    return " → ".join(dict.fromkeys(texts))
