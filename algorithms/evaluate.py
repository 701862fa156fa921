"""The algorithm “Evaluate a plan”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Planning, Task
from .messages.wording import search_terms
from .parameters import kinds, outputs, planning, travel
from .parameters.arguments import Arguments


class Evaluate(Planning):
    ID = "evaluate"

    def displayName(self) -> str:
        return tr("Evaluate a plan")

    def shortDescription(self) -> str:
        return tr(
            "Compares the centers that you propose with today, and with the best plan that has "
            "as many new centers."
        )

    def explanation(self) -> list[str]:
        return [
            tr(
                "The output layers describe your proposal. The log and the report also show the "
                "best plan, and so do the results whose ids end in _BEST. If you give candidate "
                "sites, the best plan chooses among those and the proposed ones. Leave out the "
                "proposed centers to evaluate today's facilities alone."
            ),
            travel.explanation(),
            tr(
                "To have the sites found for you, use “Locate facilities”. To weigh closures, use "
                "“Close or move facilities”."
            ),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms(
            "proposal,scenario,what if,score,accessibility,coverage,roads,network,drive time,"
            "service area,catchment"
        )

    def interface(self) -> list[Any]:
        proposed = kinds.layer(
            "PROPOSED",
            tr("Proposed centers"),
            tr(
                "The new centers that you want to evaluate. They are added to the existing "
                "facilities."
            ),
        )
        names = kinds.field(
            "PROPOSED_NAME_FIELD",
            tr("Name of a proposed center"),
            tr(
                "The field that names the proposed centers in the results. Without it they are New "
                "1, New 2, …"
            ),
            "PROPOSED",
        )
        best = kinds.sink(
            "OUTPUT_BEST_CENTERS",
            tr("New centers of the best plan"),
            tr("The best places for the same number of new centers as you propose."),
            kinds.Shape.TypeVectorPoint,
            on=False,
        )
        numbers = outputs.numbers(outputs.ALL_FIGURES, "_BEST")
        return [*planning.interface(proposed, names), *outputs.plan(best), *numbers]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import placement

        inputs = planning.read_inputs(arguments, adds_centers=False)
        options = arguments.read_options()

        def work(run: Run) -> Answer:
            study = placement.read(run, inputs)
            proposed, best = placement.solve_proposal(run, study, options)
            outcome = placement.analyse(run, study, proposed, options, ranked=True, best=best)
            placement.write(run, study, outcome)
            return placement.report(run, study, outcome)

        return Task(inputs, work)
