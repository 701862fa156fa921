"""The algorithm “K-means”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Algorithm, Task
from .messages.wording import search_terms
from .parameters import common, kinds, outputs
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_NEW


class Kmeans(Algorithm):
    ID = "kmeans"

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
            tr(
                "How the centers are chosen that K-means starts from. It matters mainly when "
                "“Search” is set to none."
            ),
            [tr("K-means++"), tr("Random")],
        )
        return [
            *common.demand(),
            clusters,
            *common.places(),
            *common.groups(),
            *common.solving(start, common.search()),
            *outputs.placement(existing=False),
        ]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import placement

        inputs, count = arguments.read_inputs(), arguments.integer("CLUSTERS")
        options = arguments.read_options("K-means" if arguments.choice("INIT") else "K-means++")

        def work(run: Run) -> Answer:
            study = placement.read(run, inputs, count)
            solution = placement.solve(run, study, options)
            outcome = placement.analyse(run, study, solution, options)
            placement.write(run, study, outcome)
            return placement.report(run, study, outcome)

        return Task(inputs, work)
