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
                "Existing facilities stay where they are. Candidate sites and capacity are both "
                "optional. With sites and no capacity, the log says how far from the best "
                "possible choice the answer can be at most."
            ),
            travel.explanation(),
            tr(
                "A capacity is never exceeded, so some demand may pass its nearest center. A point "
                "goes whole to one center, and a shape that is spread may be shared."
            ),
            tr(
                "To choose the number first, use “How many new centers?”. To give up existing "
                "facilities, use “Close or move facilities”, and to judge sites that somebody has "
                "picked, “Evaluate a plan”. For plain clustering, use “FC-Kmeans”."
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
