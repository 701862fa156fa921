"""fckmeans:evaluate"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis.core import QgsProcessingOutputNumber

from ..i18n import tr
from .base import Planning, search_terms
from .parameters import kinds, outputs, planning, travel
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_NEW
from .questions import Placement, SitesInput


class Evaluate(Planning):
    """Today, a proposal, and the best plan with as many new centers."""

    def name(self) -> str:
        return "evaluate"

    def displayName(self) -> str:
        return tr("Evaluate a plan")

    def shortDescription(self) -> str:
        return tr("Sets proposed centers beside today and beside the best plan with as many.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "The layers and the plain numbers describe the proposal, and the numbers that end "
                "in _BEST the best plan. That plan may use the candidate sites and the proposed "
                "ones. Without a proposal, it describes today."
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
            tr("New centers that somebody has picked. They join the existing facilities."),
            optional=True,
        )
        names = kinds.field(
            "PROPOSED_NAME_FIELD",
            tr("Name of a proposed center"),
            tr("Names them in the results. Without it they are New 1, New 2, …"),
            "PROPOSED",
        )
        best = kinds.sink(
            "OUTPUT_BEST_CENTERS",
            tr("New centers of the best plan"),
            tr("Where as many new centers would do most good."),
            kinds.Shape.TypeVectorPoint,
        )
        numbers = [
            QgsProcessingOutputNumber(f"{name}_BEST", tr("{figure}, best plan", figure=label))
            for name, label in outputs.plan_figures().items()
        ]
        return [*planning.interface(proposed, names), *outputs.plan(best), *numbers]

    def question(self, arguments: Arguments) -> Placement:
        given = planning.inputs_of(arguments, placing=False)
        if arguments.has("PROPOSED"):
            proposed = SitesInput("PROPOSED", MOST_NEW, arguments.text("PROPOSED_NAME_FIELD"))
            given = replace(given, proposed=proposed)
        return Placement(given, arguments.effort(arguments.choice("SEARCH")), None, ranked=True)
