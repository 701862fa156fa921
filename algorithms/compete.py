"""The algorithm “Win market share”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Planning, Task
from .messages.wording import search_terms
from .parameters import market, planning, travel
from .parameters.arguments import Arguments


class Compete(Planning):
    ID = "compete"

    def displayName(self) -> str:
        return tr("Win market share")

    def shortDescription(self) -> str:
        return tr("Places new stores where they win your chain the most from its competitors.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "Customers divide their spending among all stores, yours and your competitors', "
                "and spend more at those that are larger and nearer. This is the Huff model. New "
                "stores are placed to raise the share of your whole chain, so what they take from "
                "your own stores does not count as a gain."
            ),
            tr(
                "Ask for 0 new stores to see today's trade areas. If you give your stores' sales, "
                "under “How customers choose”, the model is first calibrated to them."
            ),
            travel.explanation(),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms(
            "Huff,gravity model,market share,competitor,cannibalization,retail,trade area"
        )

    def interface(self) -> list[Any]:
        return [*market.define_inputs(), *market.define_outputs()]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import competition, gains

        count, options = arguments.integer("NEW_COUNT"), arguments.read_options()
        maps_gains, cell_size = arguments.has("OUTPUT_GAINS"), planning.read_cell_size(arguments)
        inputs = market.read_inputs(arguments, adds_centers=count > 0 or maps_gains)

        def work(run: Run) -> Answer:
            study = competition.read(run, inputs, count)
            study, fit = competition.fit(run, study)
            mapped = gains.map_gains(run, study, "OUTPUT_GAINS", cell_size) if maps_gains else []
            plan = competition.solve(run, study, options)
            outcome = competition.analyse(run, study, plan, fit, options)
            competition.write(run, study, outcome)
            results, summary = competition.report(run, study, outcome)
            return Answer(results, [*summary, *mapped])

        return Task(inputs, work)
