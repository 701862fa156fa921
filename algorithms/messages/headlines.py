"""The headline of a plan's report."""

from __future__ import annotations

from ...i18n import tr
from ..reading.study import Study
from ..results.figures import BACKED_UP, COVERED, NOTABLE_UNSERVED_SHARE, SERVED, Figure
from ..results.outcome import Outcome
from .wording import amount, new_centers, percent, weight

DIGITS = (3, 4, 5)  # A change too small to show in five digits is reported as none.


def compose_headline(study: Study, outcome: Outcome) -> tuple[str, list[str]]:
    """Return the headline, and any line that goes under it.

    The headline leads with the demand served if that changes, and otherwise with the aim's own
    figure. Whatever the aim, it also gives the coverage and the backup, if they have a distance.
    """
    main, details = study.inputs.aim.headline, []
    figures = [main] if study.service_distance is None else [main, COVERED]
    figures += [] if study.backup_distance is None else [BACKED_UP]
    if not outcome.serves_same_demand:
        figures = [SERVED, *(each for each in figures if not each.needs_same_demand)]
        if main.needs_same_demand and outcome.has_common_demand:
            details = [_describe_figure(study, outcome, main)]
    first, *others = dict.fromkeys(figures)
    sentences = [_describe_figure(study, outcome, first, _name_cause(outcome))]
    sentences += [_describe_figure(study, outcome, each) for each in others]
    unserved, total = outcome.after.totals.service.unserved, study.total_weight
    if outcome.serves_same_demand and unserved >= NOTABLE_UNSERVED_SHARE * total:
        sentences.append(
            tr(
                "A demand of {demand} ({share}) has no center.",
                demand=weight(unserved),
                share=percent(unserved / total),
            )
        )
    return " ".join(sentences), details


def _describe_figure(study: Study, outcome: Outcome, figure: Figure, cause: str = "") -> str:
    """Say how a figure changes and what the best plan gives, beginning with any `cause`."""
    plans = [outcome.before or outcome.after, outcome.after, outcome.best or outcome.after]
    values = [plan.compare_on(study, figure) for plan in plans]
    printings = ([figure.format(study, value, digits) for value in values] for digits in DIGITS)
    # Take the fewest digits that tell the plans apart.
    before, after, best = max(printings, key=lambda texts: len(set(texts)))
    name = figure.mention(study)
    if figure.needs_same_demand and not outcome.serves_same_demand:
        name = tr("{measure} of those who are served in each case", measure=name)
    words = {"centers": cause, "measure": name, "before": before, "after": after}
    if outcome.before is None or not outcome.differs_from_today:
        with_cause = tr("With {centers}, the {measure} is {after}.", **words)
        plain = tr("The {measure} is {after}.", **words)
    elif before == after:
        with_cause = tr("With {centers}, the {measure} stays at {after}.", **words)
        plain = tr("The {measure} stays at {after}.", **words)
    else:
        with_cause = tr("With {centers}, the {measure} goes from {before} to {after}.", **words)
        plain = tr("The {measure} goes from {before} to {after}.", **words)
    sentences = [with_cause if cause else plain]
    if outcome.differs_from_today and outcome.best is not None:
        sentences.append(tr("The best plan gives {best}.", best=best))
    return " ".join(sentences)


def _name_cause(outcome: Outcome) -> str:
    """Name what the plan consists of, such as “1 closure and 2 new centers”."""
    if not outcome.differs_from_today:
        return tr("the existing facilities")
    if outcome.best is not None:
        return tr("the proposal")
    changes = [new_centers(len(outcome.centers.new))] if outcome.centers.new else []
    if closed := len(outcome.closures):
        closures = tr("1 closure") if closed == 1 else tr("{count} closures", count=amount(closed))
        changes.insert(0, closures)
    return tr(" and ").join(changes)
