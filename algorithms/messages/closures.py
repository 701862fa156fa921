"""Closures in words."""

from __future__ import annotations

import numpy as np

from ...core.analysis.closures import Closure
from ...i18n import tr
from ..naming import Centers, fixed_names
from ..reading.study import Study
from ..wording import listed, share_of, weight


def describe_closure(study: Study, centers: Centers, closure: Closure) -> str:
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
    if (harm := closure.harm) is not None:
        if harm.served:
            sentences.append(
                tr("Keeping it would serve {demand} more in all.", demand=weight(harm.served))
            )
        sentences.append(study.inputs.aim.describe_harm(study, harm))
    return " ".join(filter(None, sentences))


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
