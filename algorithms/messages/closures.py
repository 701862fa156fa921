"""What the log and the outputs say about a facility that closes."""

from __future__ import annotations

import numpy as np

from ...core.analysis.closures import Closure
from ...i18n import tr
from ..naming import NamedCenters, list_facility_names
from ..reading.study import Study
from ..wording import listed, share_of, weight


def describe_closure(study: Study, centers: NamedCenters, closure: Closure) -> str:
    """Say where the facility's demand goes, and what harm its closure does."""
    sentences = [tr("“{name}” closes.", name=list_facility_names(study)[closure.site])]
    words = {"demand": weight(closure.demand), "centers": describe_destinations(centers, closure)}
    if closure.unserved and closure.goes_to.any():
        sentences.append(
            tr(
                "Of its demand of {demand}, {unserved} is left without a center, and the rest "
                "goes to {centers}.",
                unserved=weight(closure.unserved),
                **words,
            )
        )
    elif closure.unserved:
        sentences.append(tr("Its demand of {demand} is left without a center.", **words))
    elif closure.demand:
        sentences.append(tr("Its demand of {demand} goes to {centers}.", **words))
    if (harm := closure.harm) is not None:
        if harm.served:
            sentences.append(
                tr("Keeping it would serve {demand} more in all.", demand=weight(harm.served))
            )
        sentences.append(study.inputs.aim.describe_harm(study, harm))
    return " ".join(filter(None, sentences))


def describe_destinations(centers: NamedCenters, closure: Closure, most: int = 5) -> str:
    """List the centers that take over a closed facility's demand, the largest share first."""
    rows = [row for row in np.argsort(-closure.goes_to, kind="stable") if closure.goes_to[row]]
    return listed(
        [
            f"{centers.names[row]} ({share_of(closure.goes_to[row] / closure.demand, digits=2)})"
            for row in rows
        ],
        most=most,
    )
