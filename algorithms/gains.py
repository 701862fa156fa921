"""The algorithm “Map the gain of a new center”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Planning, Task
from .messages.wording import search_terms
from .parameters import common, kinds, outputs, planning, travel
from .parameters.arguments import Arguments


class MapGains(Planning):
    ID = "gains"
    DEMAND_OUTPUT = ""

    def displayName(self) -> str:
        return tr("Map the gain of a new center")

    def shortDescription(self) -> str:
        return tr(
            "Shows what one more center would gain at every place, or on each candidate site."
        )

    def explanation(self) -> list[str]:
        return [
            tr(
                "It tries one new center in each cell of a grid, in addition to the existing "
                "facilities, and maps how much the aim improves. Overlay land prices or zoning to "
                "see which of the good places are available. Capacity is ignored."
            ),
            tr(
                "To rank a list of sites instead, give them as candidate sites under “Where new "
                "centers may go”."
            ),
            travel.explanation(),
            tr(
                "Two good cells may serve the same people, so their gains do not add up. For "
                "several new centers, use “Locate facilities” and its output “Alternatives”."
            ),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms(
            "suitability,heat map,white space,gap analysis,potential,rank sites,alternatives"
        )

    def interface(self) -> list[Any]:
        gains = kinds.sink(
            "OUTPUT",
            tr("Gain of a new center"),
            tr(
                "The grid cells, or the candidate sites if you give them. GAIN is what a new "
                "center there would gain, and OF_BEST is that gain as a share of the best one."
            ),
            kinds.Shape.TypeVectorAnyGeometry,
        )
        return [
            *common.demand(),
            common.facilities(optional=True),
            common.facility_names(),
            *planning.aims(default=0),
            planning.cell_size(),
            *travel.every_kind(),
            *common.places(*common.candidates()),
            *planning.backup(),
            kinds.advanced(planning.unserved_cost()),
            common.spread(),
            common.measure(),
            gains,
            outputs.unit(),
        ]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .messages.warnings import check_inputs
        from .steps import gains

        inputs = planning.read_inputs(arguments, adds_centers=True)
        cell_size = planning.read_cell_size(arguments)

        def work(run: Run) -> Answer:
            study = run.read_study(inputs, 1)
            run.warn(check_inputs(study))
            summary = gains.map_gains(run, study, "OUTPUT", cell_size)
            return Answer({"UNIT": study.unit.name}, summary)

        return Task(inputs, work)
