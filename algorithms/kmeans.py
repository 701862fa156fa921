"""fckmeans:kmeans"""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .base import Algorithm, search_terms
from .parameters import inputs, kinds, outputs
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_NEW
from .questions import Placement


class Kmeans(Algorithm):
    """All centers free."""

    def name(self) -> str:
        return "kmeans"

    def displayName(self) -> str:
        return tr("K-means")

    def shortDescription(self) -> str:
        return tr("Finds where centers should go when there are none yet.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "Groups the demand around the given number of centers, placed to make the sum of "
                "squared distances smallest. To keep existing facilities, use “FC-Kmeans”."
            )
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms("cluster,k-means,center of gravity")

    def interface(self) -> list[Any]:
        clusters = kinds.integer(
            "CLUSTERS", tr("Number of centers"), tr("How many centers to place."), 1, (1, MOST_NEW)
        )
        start = kinds.choice(
            "INIT",
            tr("Start"),
            tr("How the first centers are drawn. It matters mainly when the search is off."),
            [tr("K-means++"), tr("Random")],
        )
        return [
            *inputs.demand(),
            clusters,
            *inputs.places(),
            inputs.spread(),
            kinds.advanced(start),
            inputs.search(),
            *inputs.solving(),
            *outputs.placement(existing=False),
        ]

    def question(self, arguments: Arguments) -> Placement:
        return Placement(
            arguments.inputs(),
            arguments.effort(arguments.choice("SEARCH")),
            arguments.integer("CLUSTERS"),
            "K-means" if arguments.choice("INIT") else "K-means++",
        )
