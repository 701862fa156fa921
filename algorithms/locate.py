"""fckmeans:locate"""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .base import Planning, search_terms
from .parameters import inputs, outputs, planning, travel
from .parameters.arguments import Arguments
from .questions import Placement


class Locate(Planning):
    """New centers for any aim, with candidate sites, capacity and money."""

    def name(self) -> str:
        return "locate"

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
        return [*planning.interface(inputs.new_count()), *outputs.plan()]

    def question(self, arguments: Arguments) -> Placement:
        count, effort = arguments.integer("NEW_COUNT"), arguments.effort(arguments.choice("SEARCH"))
        return Placement(
            planning.inputs_of(arguments, placing=count > 0), effort, count, ranked=True
        )
