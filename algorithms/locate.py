"""fckmeans:locate"""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingException

from ..i18n import tr
from .base import Algorithm
from .parameters import inputs, kinds, outputs, ranges, travel
from .parameters.arguments import Arguments
from .questions import Inputs, Placement


class Locate(Algorithm):
    """New centers with a choice of objective, candidate sites and capacity."""

    def name(self) -> str:
        return "locate"

    def displayName(self) -> str:
        return tr("Locate facilities")

    def shortDescription(self) -> str:
        return tr("Places new facilities for the least travel, on allowed sites, within capacity.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "Existing facilities stay where they are. Candidate sites and capacity are both "
                "optional. With sites and no capacity, the log says how far from the best "
                "possible choice the answer can be at most."
            ),
            travel.explanation(),
            tr(
                "A capacity is never exceeded and no feature is split, so some demand may pass "
                "its nearest center."
            ),
            tr(
                "To choose the number first, use “How many new centers?”. For plain clustering "
                "around existing facilities, use “FC-Kmeans”."
            ),
        ]

    def tags(self) -> list[str]:
        return [
            *super().tags(),
            *tr("p-median,capacity,candidate sites,Weber,roads,network,drive time").split(","),
        ]

    def interface(self) -> list[Any]:
        capacity = kinds.number(
            "CAPACITY",
            tr("Capacity of each center"),
            tr("The most demand, as summed weight, that any center serves, new or existing."),
        )
        own_capacity = kinds.field(
            "FIXED_CAPACITY_FIELD",
            tr("Capacity of existing facilities"),
            tr("Each facility's own capacity. Where it is NULL, the general capacity applies."),
            "FIXED",
        )
        return [
            *inputs.demand(),
            inputs.facilities(optional=True),
            inputs.facility_names(),
            inputs.new_count(),
            *travel.roads(),
            inputs.objective(default=0),
            *inputs.candidates(),
            capacity,
            own_capacity,
            *travel.matrix(),
            inputs.search(published=False),
            *inputs.solving(),
            *outputs.plan(),
        ]

    def question(self, arguments: Arguments) -> Placement:
        capacity, own = arguments.number("CAPACITY"), arguments.text("FIXED_CAPACITY_FIELD")
        fixed = arguments.facilities(arguments.text("FIXED_NAME_FIELD"), own)
        if own and fixed is None:
            raise QgsProcessingException(
                tr("A capacity field is given, but no existing facilities. Choose their layer too.")
            )
        capped = capacity is not None or bool(own)
        most = ranges.MOST_DEMAND_WITH_CAPACITY if capped else ranges.MOST_DEMAND
        count = arguments.integer("NEW_COUNT")
        return Placement(
            Inputs(
                arguments.demand(most, travel.id_field(arguments)),
                arguments.ground(),
                fixed,
                arguments.candidates(),
                arguments.choice("OBJECTIVE"),
                capacity,
                travel.travel_of(arguments, placing=count > 0),
            ),
            arguments.effort(arguments.choice("SEARCH")),
            count,
            "FC-Kmeans 2",
        )
