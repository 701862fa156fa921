"""The algorithm “Locate facilities”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Planning, Task
from .messages.wording import search_terms
from .parameters import common, outputs, planning, travel
from .parameters.arguments import Arguments


class Locate(Planning):
    ID = "locate"

    def displayName(self) -> str:
        return tr("Locate facilities")

    def shortDescription(self) -> str:
        return tr(
            "Places new facilities for the least travel, the most coverage or the fairest trips."
        )

    def explanation(self) -> list[str]:
        return [
            tr(
                "Give it the demand, any facilities that you already have, and how many to add. "
                "Existing facilities stay where they are. New centers may go anywhere, unless you "
                "give candidate sites or areas under “Where new centers may go”."
            ),
            travel.explanation(),
            tr(
                "If you give a capacity, no center serves more than that, so some demand may have "
                "to go to a center that is not its nearest. A demand point always goes to one "
                "center, but a polygon or a line may be divided among several."
            ),
            tr(
                "To choose the number first, use “How many new centers?”. To close existing "
                "facilities, use “Close or move facilities”. To assess sites that you have picked "
                "yourself, use “Evaluate a plan”. For plain clustering, use “FC-Kmeans”."
            ),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms(
            "location-allocation,p-median,p-center,Weber,maximal coverage,capacity,candidate sites,"
            "roads,network,drive time,service area,catchment"
        )

    def interface(self) -> list[Any]:
        return [*planning.interface(common.new_count()), *outputs.plan(planning.alternatives())]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import placement

        count, options = arguments.integer("NEW_COUNT"), arguments.read_options()
        inputs = planning.read_inputs(arguments, adds_centers=count > 0)

        def work(run: Run) -> Answer:
            study = placement.read(run, inputs, count)
            solution = placement.solve(run, study, options)
            outcome = placement.analyse(run, study, solution, options, ranked=True)
            outcome = placement.add_alternatives(run, study, outcome)
            placement.write(run, study, outcome)
            return placement.report(run, study, outcome)

        return Task(inputs, work)
