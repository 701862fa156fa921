"""fckmeans:fckmeans"""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .base import Algorithm, search_terms
from .parameters import inputs, outputs
from .parameters.arguments import Arguments
from .questions import Method, Placement


class FcKmeans(Algorithm):
    """New centers beside fixed ones, started from a free clustering."""

    METHOD: Method = "FC-Kmeans"

    def name(self) -> str:
        return "fckmeans"

    def displayName(self) -> str:
        return "FC-Kmeans"

    def shortDescription(self) -> str:
        return tr("Finds where new centers should go when the existing ones cannot move.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "Give it the demand, your facilities and how many to add. Each demand feature is "
                "served by its nearest center, and the new ones are placed to make the sum of "
                "squared distances smallest, so long trips count most."
            ),
            tr(
                "Unsure of the number? Use “How many new centers?”. For the least total travel, "
                "a list of allowed sites or a capacity, use “Locate facilities”."
            ),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms("cluster,k-means,fixed centers,center of gravity")

    def interface(self) -> list[Any]:
        return [
            *inputs.demand(),
            inputs.facilities(),
            inputs.facility_names(),
            inputs.new_count(),
            *inputs.places(),
            inputs.spread(),
            inputs.search(),
            *inputs.solving(),
            *outputs.placement(),
        ]

    def question(self, arguments: Arguments) -> Placement:
        fixed = arguments.facilities(arguments.text("FIXED_NAME_FIELD"))
        return Placement(
            arguments.inputs(fixed),
            arguments.effort(arguments.choice("SEARCH")),
            arguments.integer("NEW_COUNT"),
            self.METHOD,
        )
