"""The algorithms “FC-Kmeans” and “FC-Kmeans 2”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Algorithm, Task
from .messages.wording import search_terms
from .parameters import common, outputs
from .parameters.arguments import Arguments


class FcKmeans(Algorithm):
    """Adds centers beside fixed ones, starting from a clustering in which all are free."""

    ID = "fckmeans"
    METHOD = "FC-Kmeans"

    def displayName(self) -> str:
        return self.METHOD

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
            *common.demand(),
            common.facilities(),
            common.facility_names(),
            common.new_count(),
            *common.places(),
            *common.groups(),
            *common.solving(common.search()),
            *outputs.placement(),
        ]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import placement

        inputs = arguments.read_inputs()
        count, options = arguments.integer("NEW_COUNT"), arguments.read_options(self.METHOD)

        def work(run: Run) -> Answer:
            study = placement.read(run, inputs, count)
            solution = placement.solve(run, study, options)
            outcome = placement.analyse(run, study, solution, options)
            placement.write(run, study, outcome)
            return placement.report(run, study, outcome)

        return Task(inputs, work)


class FcKmeans2(FcKmeans):
    """Has the parameters and the run of FC-Kmeans, but starts from the fixed centers."""

    ID = "fckmeans2"
    METHOD = "FC-Kmeans 2"

    def explanation(self) -> list[str]:
        difference = tr(
            "This variant starts from the existing facilities, whereas FC-Kmeans first clusters "
            "the demand without them. The two nearly always give the same answer, unless you set "
            "the advanced parameter “Search” to none."
        )
        return [*super().explanation(), difference]
