"""fckmeans:reorganize"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..i18n import tr
from .base import Planning, search_terms
from .parameters import inputs, kinds, outputs, planning, travel
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_NEW
from .questions import Placement


class Reorganize(Planning):
    """Closures and new sites, chosen together."""

    def name(self) -> str:
        return "reorganize"

    def displayName(self) -> str:
        return tr("Close or move facilities")

    def shortDescription(self) -> str:
        return tr(
            "Finds the facilities that are missed least, and where new ones should replace them."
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
            on=True,
        )
        asked = (closures, inputs.new_count(default=0), keep)
        return [*planning.interface(*asked, need_facilities=True), *outputs.plan(closed)]

    def question(self, arguments: Arguments) -> Placement:
        count, effort = arguments.integer("NEW_COUNT"), arguments.effort(arguments.choice("SEARCH"))
        given = planning.inputs_of(arguments, placing=count > 0)
        fixed = planning.with_field(arguments, given.fixed, keep_field="FIXED_KEEP_FIELD")
        closing = arguments.integer("CLOSE_COUNT")
        return Placement(replace(given, fixed=fixed), effort, count, closing=closing, ranked=True)
