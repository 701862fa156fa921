"""Says for each new center whether its place matters."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ...core.analysis.alternatives import RunnersUp
from ...i18n import tr
from ..ground.contours import QUOTED_LEVEL, Leeway
from ..reading.study import Study
from ..results.alternatives import Alternatives
from .wording import percent, share_of

MOST_LOGGED = 20  # The log has a line for only so many centers.
LEAST_METRES = 5  # A smaller leeway is none, since no site is known that closely.
WORTH_SAYING = 1.5  # A distance is mentioned if it is this many times the one before.


def summarize_alternatives(study: Study, found: Sequence[Alternatives]) -> Iterator[str]:
    """Give the log a line for each center, after one on what the shares mean."""
    if found:
        yield define_shares(found)
    for each in found[:MOST_LOGGED]:
        yield f"{each.name}: {describe_alternatives(study, each)}"


def define_shares(found: Sequence[Alternatives]) -> str:
    """Say what a center's gain is, and what it means to keep a share of it."""
    definition = tr(
        "A center's gain is what the plan would lose without it. The shares hold if one center "
        "moves and all the others stay."
    )
    if not any(each.has_no_before for each in found):
        return definition
    return f"{definition} " + tr(
        "Where its demand has no other center to compare with, keeping 95% means that the aim's "
        "value gets about 5% worse."
    )


def describe_alternatives(study: Study, own: Alternatives) -> str:
    """Say in a few sentences what else is nearly as good as one center."""
    if own.runners_up is not None:
        sentences = [_describe_runners_up(study, own.runners_up)]
    elif own.leeway is not None:
        sentences = list(_describe_leeway(study, own.leeway))
    else:
        return tr("The plan meets its aim as well without it, so any other place would do.")
    if own.long_trip is not None:
        alone = tr(
            "Its gain includes serving demand that can reach no other center, which would count as "
            "a trip of {length}.",
            length=study.unit.format(own.long_trip),
        )
        sentences.append(alone)
    return " ".join(sentences)


def name_candidate(study: Study, site: int) -> str:
    """Name a candidate by its name, or else by its feature's id."""
    row = site - len(study.fixed.names)
    return study.candidates.names[row] or tr("feature {id}", id=study.candidates.features[row].id())


def _describe_runners_up(study: Study, runners_up: RunnersUp) -> str:
    if not len(runners_up.sites):
        return tr("No other free site would gain anything in its place.")
    sites = [
        f"{name_candidate(study, site)} ({share_of(kept)})"
        for site, kept in zip(runners_up.sites.tolist(), runners_up.kept.tolist())
    ]
    return tr(
        "The next best sites, with the share of its gain that each keeps: {sites}.",
        sites=", ".join(sites),
    )


def _describe_leeway(study: Study, leeway: Leeway) -> Iterator[str]:
    def shorten(length: float) -> str:
        """Round down to two digits, so that the sentence stays true."""
        step = 10.0 ** (math.floor(math.log10(length)) - 1)
        return study.spatial.unit.format(math.floor(length / step) * step)

    share = percent(QUOTED_LEVEL)
    # A plane may be in degrees or in any other unit, so there only the contour's own size can tell.
    least = LEAST_METRES if study.spatial.unit.name == "m" else leeway.farthest / 100
    reached = leeway.anywhere
    if reached > least and WORTH_SAYING**2 * reached >= leeway.mostly:
        words = {"length": shorten(reached), "share": share}
        anywhere = tr("Anywhere within about {length} keeps {share} of its gain.", **words)
        allowed = tr("Any allowed place within about {length} keeps {share} of its gain.", **words)
        yield anywhere if study.region is None else allowed
    elif (reached := leeway.mostly) > least:
        words = {"length": shorten(reached), "share": share}
        most = tr(
            "Most places within about {length} keep {share} of its gain, but not all.", **words
        )
        allowed = tr(
            "Most allowed places within about {length} keep {share} of its gain, but not all.",
            **words,
        )
        yield most if study.region is None else allowed
    else:
        yield tr(
            "Its place matters: even a short move can leave less than {share} of its gain.",
            share=share,
        )
    if leeway.farthest > WORTH_SAYING * max(reached, least):
        yield tr("Some places up to {length} away keep that much.", length=shorten(leeway.farthest))
    if leeway.elsewhere is not None:
        length, level = leeway.elsewhere
        yield tr(
            "A separate area {length} away keeps {share}.",
            length=shorten(length),
            share=percent(level),
        )
