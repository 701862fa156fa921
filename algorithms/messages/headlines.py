"""A plan's answer, as the report's headline."""

from __future__ import annotations

from ...i18n import tr
from ..outcome import Outcome, Plan
from ..questions import Aim
from ..reading.study import Study
from ..wording import amount, new_centers, share_of, weight

DIGITS = (3, 4, 5)  # a smaller change than these show is none to speak of


def of_plan(study: Study, outcome: Outcome) -> str:
    """The figure that the aim is about, and any change in who is served, which it would hide."""
    plans = [outcome.before or outcome.after, outcome.after, outcome.best or outcome.after]
    before, after, best = _figures(study, plans)
    terms = {"after": after, "measure": _measure(study)}
    if not outcome.changes:
        return tr("With the existing facilities, the {measure} is {after}.", **terms)
    terms["centers"] = _changes(outcome)
    if outcome.before is None:
        lines = [tr("With {centers}, the {measure} is {after}.", **terms)]
    elif before == after:
        lines = [tr("With {centers}, the {measure} stays at {after}.", **terms)]
    else:
        terms["before"] = before
        lines = [tr("With {centers}, the {measure} goes from {before} to {after}.", **terms)]
    before, after, least = (weight(plan.service.unserved) for plan in plans)
    if before != after:
        lines.append(
            tr("Demand without a center goes from {before} to {after}.", before=before, after=after)
        )
    if least != after:
        lines.append(
            tr("The best plan gives {best}, with {demand} unserved.", best=best, demand=least)
        )
    elif outcome.best is not None:
        lines.append(tr("The best plan gives {best}.", best=best))
    return " ".join(lines)


def _measure(study: Study) -> str:
    distance = study.unit.text(study.inputs.service_distance or 0, 6)
    measures = {
        Aim.COVERED: tr("share of the demand within {distance}", distance=distance),
        Aim.LONGEST: tr("longest trip"),
    }
    return measures.get(study.inputs.aim, study.unit.noun)


def _changes(outcome: Outcome) -> str:
    if outcome.best is not None:
        return tr("the proposal")
    changes = [new_centers(len(outcome.centers.new))] if outcome.centers.new else []
    if closed := len(outcome.closures):
        changes.insert(
            0, tr("1 closure") if closed == 1 else tr("{count} closures", count=amount(closed))
        )
    return tr(" and ").join(changes)


def _figures(study: Study, plans: list[Plan]) -> list[str]:
    """The aim's figure in each plan, with the fewest digits that tell the plans apart."""

    def figure(plan: Plan, digits: int) -> str:
        if study.inputs.aim is Aim.COVERED:
            return share_of(plan.covered or 0, digits=digits)
        longest = study.inputs.aim is Aim.LONGEST
        return study.unit.text(plan.service.longest if longest else plan.service.mean, digits)

    spelled = ([figure(plan, digits) for plan in plans] for digits in DIGITS)
    return max(spelled, key=lambda figures: len(set(figures)))
