"""The algorithm “Close or move facilities”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Planning, Task
from .messages.wording import search_terms
from .parameters import common, kinds, outputs, planning, travel
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_NEW


class Reorganize(Planning):
    ID = "reorganize"

    def displayName(self) -> str:
        return tr("Close or move facilities")

    def shortDescription(self) -> str:
        return tr(
            "Finds the facilities that can close with the least harm, and where new ones should "
            "replace them."
        )

    def explanation(self) -> list[str]:
        return [
            tr(
                "Closures and new centers are chosen together. To move a facility, close one and "
                "add one. The log names what closes, the harm of each closure, and where that "
                "demand goes. “Before” is today, with every facility open."
            ),
            travel.explanation(),
            tr(
                "To add centers without closing any, use “Locate facilities”. To see how things "
                "stand today, use “Evaluate a plan”."
            ),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms("close,closure,move,relocate,consolidate")

    def interface(self) -> list[Any]:
        closures = kinds.integer(
            "CLOSE_COUNT", tr("Number to close"), tr("How many facilities close."), 1, (0, MOST_NEW)
        )
        keep = kinds.field(
            "FIXED_KEEP_FIELD",
            tr("Facilities that must stay"),
            tr("A facility with true or 1 in this field may not close."),
            "FIXED",
        )
        closed = kinds.sink(
            "OUTPUT_CLOSED",
            tr("Closed facilities"),
            tr("What closes, with the demand that it served and the harm of closing it."),
            kinds.Shape.TypeVectorPoint,
        )
        own = (closures, common.new_count(default=0), keep)
        layers = outputs.plan(closed, planning.alternatives())
        return [*planning.interface(*own, need_facilities=True), *layers]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import placement

        new_count, close_count = arguments.integer("NEW_COUNT"), arguments.integer("CLOSE_COUNT")
        inputs = planning.read_inputs(arguments, adds_centers=new_count > 0)
        options = arguments.read_options()

        def work(run: Run) -> Answer:
            study = placement.read(run, inputs, new_count, close_count)
            solution = placement.solve(run, study, options)
            outcome = placement.analyse(run, study, solution, options, ranked=True)
            outcome = placement.add_alternatives(run, study, outcome)
            placement.write(run, study, outcome)
            return placement.report(run, study, outcome)

        return Task(inputs, work)
