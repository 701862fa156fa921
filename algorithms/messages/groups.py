"""Says which group of the demand gains most from a plan, which loses, and which is worst off."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.analysis.groups import GroupService
from ...core.arrays import Floats, Ints
from ...i18n import tr
from ..reading.groups import Groups
from ..reading.study import Study
from ..results.figures import COVERED, NOTABLE_UNSERVED_SHARE
from ..results.outcome import Outcome
from .wording import share_of

SHARE_DIGITS = 9  # Figures that agree to so many digits differ only by rounding.


def name_group(groups: Groups, index: int) -> str:
    return groups.names[index] or (tr("In no zone") if groups.zones else tr("In no group"))


def rank_worst_first(groups: Groups, service: GroupService) -> Ints:
    """List the groups that have demand, the worst off first. One without a name comes last."""
    nameless = np.array([not name for name in groups.names])
    uncovered, unserved, mean = _measure_hardship(service)
    order = np.lexsort((-mean, -unserved, -uncovered, nameless))
    return order[service.demand[order] > 0]


def describe_groups(study: Study, outcome: Outcome) -> Iterator[str]:
    """Compare the groups that have a name, if there are several."""
    groups, after = study.groups, outcome.after.common_groups
    if groups is None or after is None or (own := outcome.after.groups) is None:
        return
    ranked = np.array([each for each in rank_worst_first(groups, own) if groups.names[each]])
    if len(ranked) < 2:
        return
    if before := outcome.before and outcome.before.common_groups:
        yield from _describe_changes(study, groups, ranked, before, after)
    hardship = _measure_hardship(own)[:, ranked]
    if len(differing := np.flatnonzero(np.ptp(np.nan_to_num(hardship), axis=1))):
        measure, value = _describe_figure(study, own, differing[0], ranked[0])
        yield tr(
            "“{group}” is worst off: its {measure} is {value}.",
            group=groups.names[ranked[0]],
            measure=measure,
            value=value,
        )


def _describe_changes(
    study: Study, groups: Groups, ranked: Ints, before: GroupService, after: GroupService
) -> Iterator[str]:
    """Name the one of the `ranked` groups that gains most, and any that loses most."""
    gains = np.nan_to_num(_measure_hardship(before) - _measure_hardship(after))[:, ranked]
    order = np.lexsort(gains[::-1])
    for position, sign in ((order[-1], 1), (order[0], -1)):
        # A group is judged by the most important of its figures that changes.
        changed, group = np.flatnonzero(gains[:, position]), ranked[position]
        if not len(changed) or gains[changed[0], position] * sign < 0:
            continue
        measure, old = _describe_figure(study, before, changed[0], group)
        _, new = _describe_figure(study, after, changed[0], group)
        words = {"group": groups.names[group], "measure": measure, "before": old, "after": new}
        if sign > 0:
            yield tr("“{group}” gains most: its {measure} goes from {before} to {after}.", **words)
        else:
            yield tr("“{group}” loses most: its {measure} goes from {before} to {after}.", **words)


def _measure_hardship(service: GroupService) -> Floats:
    """Return the (3, groups) figures by which a group is badly off, the most important first.

    They are the share that is not covered, any notable share without a center, and the mean trip.
    """
    unserved = service.unserved / np.where(service.demand > 0, service.demand, 1)
    unserved[unserved < NOTABLE_UNSERVED_SHARE] = 0
    uncovered = 1 - np.nan_to_num(service.covered)
    return np.array([uncovered, unserved, service.mean]).round(SHARE_DIGITS)


def _describe_figure(
    study: Study, service: GroupService, figure: int, group: int
) -> tuple[str, str]:
    """Name one of the three figures of `_measure_hardship`, and print a group's value."""
    unserved = service.unserved[group] / service.demand[group]
    return [
        (COVERED.mention(study), share_of(np.nan_to_num(service.covered[group]))),
        (tr("share without a center"), share_of(unserved)),
        (study.unit.mean_noun, study.unit.format(service.mean[group])),
    ][figure]
