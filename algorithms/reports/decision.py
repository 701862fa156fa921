"""What a report leads with: where to build, in what order and for what gain, and what closes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.analysis.backup import Backup
from ...core.analysis.build_order import BuildOrder
from ...core.analysis.capacity import Occupancy
from ...core.analysis.change import Change
from ...core.analysis.closures import Closure
from ...core.model.solution import Solution
from ...i18n import tr
from ..messages.summaries import describe_destinations
from ..messages.wording import percent, share_of, weight
from ..reading.study import Study
from ..results.naming import NamedCenters, list_facility_names
from ..results.outcome import Outcome
from .listings import MOST_ROWS, Listing, build_position_column, write_listings
from .page import Column


@dataclass(frozen=True)
class Decision:
    """A plan, as the leading tables and the map show it."""

    centers: NamedCenters
    solution: Solution
    order: BuildOrder | None
    closures: Sequence[Closure] = ()
    occupancy: Occupancy | None = None
    best: NamedCenters | None = None  # It is set if the plan is somebody's proposal.
    advised: bool = True  # It is false for the largest count of a series that holds no answer.
    backup: Backup | None = None
    today: Solution | None = None  # It is set if the plan changes anything, and anyone is served.

    @classmethod
    def of(cls, outcome: Outcome, order: BuildOrder | None, *, advised: bool = True) -> Decision:
        changes = outcome.differs_from_today
        return cls(
            outcome.centers,
            outcome.solution,
            order,
            outcome.closures,
            outcome.occupancy,
            best=outcome.best_centers if changes else None,
            advised=advised,
            backup=outcome.after.backup,
            today=outcome.before.solution if changes and outcome.before else None,
        )

    @property
    def new(self) -> list[int]:
        """The new centers' indexes, in their build order or else by falling demand."""
        return self.centers.list_new(self.order)

    @property
    def closed(self) -> list[int]:
        """The indexes of the facilities that close."""
        return [each.site for each in self.closures]

    @property
    def best_new(self) -> list[int]:
        """The indexes of the best plan's new centers."""
        return list(self.best.new) if self.best else []


def write_decision(study: Study, decision: Decision) -> tuple[str, str]:
    """Write the tables that lead the report, and the rest of those that are too long for that."""
    listers = (_list_closures, _list_new_centers, _list_best_centers)
    return write_listings([listing for each in listers if (listing := each(study, decision))])


def _list_new_centers(study: Study, decision: Decision) -> Listing | None:
    centers, order, rows = decision.centers, decision.order, decision.new[:MOST_ROWS]
    if not rows:
        return None
    steps = gains = [""] * len(rows)
    sentences = [tr("The busiest first.")] if order is None else []
    if order is not None:
        gains = [_describe_gain(study, order, row - centers.fixed_count) for row in rows]
        if len(rows) > 1:
            steps = [tr("step {number}", number=rank) for rank in range(1, len(rows) + 1)]
            sentences.append(tr("In the order to build them. Each gain adds to those above it."))
            has_numbered_names = not study.candidates.names or not all(study.candidates.names)
            if rows != sorted(rows) and has_numbered_names and not decision.best:
                sentences.append(tr("The number in a name only tells the centers apart."))
            sentences.append(study.inputs.aim.explain_build_order())
        if decision.closures:
            sentences.append(tr("Gains count from after the closures."))
    columns = [
        Column(tr("Center"), [centers.names[row] for row in rows], "name"),
        Column(tr("Build in"), steps),
        build_position_column(study, centers.points[rows]),
        Column(tr("Gain"), gains, "words"),
        *build_served_columns(study, centers, rows),
    ]
    if decision.occupancy is not None:
        columns.append(build_occupancy_column(decision.occupancy, rows))
    heading = tr("Proposed centers") if decision.best else tr("Where to build")
    if not decision.advised:
        heading = tr("The largest number tried")
    return Listing(heading, " ".join(filter(None, sentences)), columns, len(centers.new))


def _list_best_centers(study: Study, decision: Decision) -> Listing | None:
    best, rows = decision.best, decision.best_new[:MOST_ROWS]
    if best is None or not rows:
        return None
    columns = [
        Column(tr("Center"), [best.names[row] for row in rows], "name"),
        build_position_column(study, best.points[rows]),
        *build_served_columns(study, best, rows),
    ]
    return Listing(tr("New centers of the best plan"), "", columns, len(best.new))


def _list_closures(study: Study, decision: Decision) -> Listing | None:
    if not decision.closures:
        return None
    closures = sorted(decision.closures, key=lambda each: -each.demand)[:MOST_ROWS]
    names = list_facility_names(study)
    destinations = [describe_destinations(decision.centers, each, most=2) for each in closures]
    stranded = [
        weight(each.harm.served) if each.harm and each.harm.served else "" for each in closures
    ]
    columns = [
        Column(tr("Facility"), [names[each.site] for each in closures], "name"),
        build_position_column(study, study.fixed.points[[each.site for each in closures]]),
        Column(tr("Demand today"), [weight(each.demand) for each in closures]),
        Column(
            tr("Harm"),
            [_describe_change(study, each.harm, closing=True) for each in closures],
            "words",
        ),
        Column(tr("Left without a center"), stranded),
        Column(tr("Its demand goes to"), destinations, "name"),
    ]
    caption = tr("The harm is how much better the plan would be with that one facility kept.")
    return Listing(tr("What closes"), caption, columns, len(decision.closures))


def build_occupancy_column(occupancy: Occupancy, rows: list[int]) -> Column:
    shares = ["" if math.isnan(each) else share_of(each) for each in occupancy.used[rows]]
    return Column(tr("Capacity used"), shares)


def _describe_gain(study: Study, order: BuildOrder, row: int) -> str:
    change = Change(order.gains[row], order.reached[row], order.shortening[row])
    gain = _describe_change(study, change)
    if math.isnan(order.shortening[row]):  # Nobody had a center before this one.
        return gain or tr("the first center")
    if order.reached[row] <= 0:
        return gain
    reached = tr("{demand} more are served", demand=weight(order.reached[row]))
    return f"{reached}; {gain}" if gain and order.gains[row] else reached


def _describe_change(study: Study, change: Change | None, *, closing: bool = False) -> str:
    if change is None or math.isnan(change.gain):
        return ""
    return study.inputs.aim.describe_change(study, change, closing=closing)


def build_served_columns(study: Study, centers: NamedCenters, rows: list[int]) -> list[Column]:
    demand, total = centers.loads.demand[rows], study.total_weight
    return [
        Column(tr("Demand served"), list(map(weight, demand))),
        Column(tr("Share"), [percent(each / total) for each in demand]),
    ]
