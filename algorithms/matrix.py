"""The algorithm “Travel matrix”."""

from __future__ import annotations

from typing import Any

from ..i18n import tr
from .framework.base import Planning, Task
from .messages.wording import amount, search_terms
from .parameters import common, kinds, outputs, ranges, travel
from .parameters.arguments import Arguments
from .parameters.inputs import Inputs


class TravelMatrix(Planning):
    ID = "matrix"

    def displayName(self) -> str:
        return tr("Travel matrix")

    def shortDescription(self) -> str:
        return tr("Lists the distance or travel time between the demand and each facility.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "Trips follow roads or a friction raster if you give one, and are straight lines "
                "otherwise. A pair with no route between them is left out of the table."
            ),
            tr(
                "You can edit the table and give it to “Locate facilities”, or to another planning "
                "algorithm, under “Your own travel matrix”. It must then list both the facilities "
                "and the candidate sites, so merge those into one layer first."
            ),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms(
            "OD matrix,origin,destination,distance matrix,roads,network,drive time"
        )

    def interface(self) -> list[Any]:
        return [
            kinds.layer(
                "INPUT",
                tr("Demand"),
                tr("Where the trips begin. A polygon or a line counts at its centroid."),
            ),
            travel.demand_ids(),
            common.demand_raster(),
            kinds.layer(
                "FIXED", tr("Facilities or sites"), tr("Where the trips lead."), required=True
            ),
            kinds.field(
                "FIXED_NAME_FIELD",
                tr("Facility name"),
                tr(
                    "The field that identifies each facility in the travel matrix. Without it, "
                    "QGIS's feature id is used."
                ),
                "FIXED",
            ),
            *travel.roads(folded=False),
            kinds.number(
                "SERVICE_DISTANCE",
                tr("Longest trip to list"),
                tr(
                    "Longer trips are left out of the table. It is in metres, or in minutes for "
                    "the fastest route or over terrain."
                ),
            ),
            kinds.integer(
                "NEAREST_COUNT",
                tr("Nearest facilities to list"),
                tr(
                    "How many of its nearest facilities to list for each demand feature. If it is "
                    "not set, all are listed."
                ),
                None,
                (1, ranges.MOST_FIXED),
            ),
            common.measure(),
            kinds.sink(
                "OUTPUT",
                tr("Travel matrix"),
                tr(
                    "A table with a row for each pair of a demand feature (FROM_ID) and a facility "
                    "(TO_ID), with the distance or time (COST). The nearest facility comes first."
                ),
            ),
            outputs.unit(),
        ]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import pairs
        from .writing.tables import write_pairs

        demand = arguments.read_demand(with_ids=True)
        fixed = arguments.read_facilities()
        trips_by = travel.read_travel(arguments, adds_centers=False)
        inputs = Inputs(demand, arguments.measures_on_ground(), fixed, travel=trips_by)
        longest = arguments.number("SERVICE_DISTANCE")
        nearest = arguments.integer("NEAREST_COUNT") if arguments.has("NEAREST_COUNT") else None

        def work(run: Run) -> Answer:
            pairs.check_size(run, longest, nearest)
            study = pairs.read(run, inputs)
            trips = pairs.measure(run, study, longest, nearest)
            write_pairs(run.outputs, study, trips, run.start_writing())
            summary = tr("Rows in the matrix: {count}.", count=amount(len(trips.rows)))
            return Answer({"UNIT": study.unit.name}, [summary])

        return Task(inputs, work)
