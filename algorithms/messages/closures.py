"""Closures in words."""

from __future__ import annotations

import numpy as np

from ...core.analysis.closures import Closure
from ...i18n import tr
from ..naming import Centers, fixed_names
from ..questions import Aim
from ..reading.study import Study
from ..wording import listed, share_of, weight


def of_closure(study: Study, centers: Centers, closure: Closure) -> str:
    """What becomes of the facility's own demand, and what keeping it would change."""
    sentences = [tr("“{name}” closes.", name=fixed_names(study)[closure.site])]
    terms = {"demand": weight(closure.demand), "centers": destinations(centers, closure)}
    if closure.unserved and closure.goes_to.any():
        sentences.append(
            tr(
                "Of its demand of {demand}, {unserved} is left without a center, and the rest "
                "goes to {centers}.",
                unserved=weight(closure.unserved),
                **terms,
            )
        )
    elif closure.unserved:
        sentences.append(tr("Its demand of {demand} is left without a center.", **terms))
    elif closure.demand:
        sentences.append(tr("Its demand of {demand} goes to {centers}.", **terms))
    return " ".join([*sentences, *_if_kept(study, closure)])


def destinations(centers: Centers, closure: Closure, most: int = 5) -> str:
    """Where a closed facility's demand goes, the largest share first."""
    rows = [row for row in np.argsort(-closure.goes_to, kind="stable") if closure.goes_to[row]]
    return listed(
        [
            f"{centers.names[row]} ({share_of(closure.goes_to[row] / closure.demand, digits=2)})"
            for row in rows
        ],
        most=most,
    )


def _if_kept(study: Study, closure: Closure) -> list[str]:
    if (harm := closure.harm) is None:
        return []
    aim, unit, sentences = study.inputs.aim, study.unit, []
    if harm.served:
        sentences.append(
            tr("Keeping it would serve {demand} more in all.", demand=weight(harm.served))
        )
    if aim is Aim.COVERED:
        sentences.append(tr("Keeping it would cover {demand} more.", demand=weight(harm.gain)))
        return sentences
    longest = aim is Aim.LONGEST
    length = harm.gain if longest else harm.shortening
    terms = {"measure": tr("longest trip") if longest else unit.noun, "length": unit.text(length)}
    if not harm.served and length >= 0:
        sentences.append(tr("Keeping it would shorten the {measure} by {length}.", **terms))
    elif length > 0:
        sentences.append(
            tr(
                "For those who are served either way, the {measure} would be {length} less.",
                **terms,
            )
        )
    return sentences
