"""The algorithm “How many new centers?”."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingOutputNumber

from ..i18n import tr
from .aims import OWN_FIGURES
from .framework.base import Planning, Task
from .messages.wording import search_terms
from .parameters import common, kinds, outputs, planning, travel
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_COUNTS
from .results.figures import BACKED_UP, COST, COVERED, UNSERVED


class HowMany(Planning):
    ID = "howmany"
    DEMAND_OUTPUT = "OUTPUT_DEMAND"

    def displayName(self) -> str:
        return tr("How many new centers?")

    def shortDescription(self) -> str:
        return tr("Shows what each further center gains, and suggests a number.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "It places 1, 2, 3, … new centers and compares the results. If you give a service "
                "distance, it suggests the fewest that cover the target share of the demand. "
                "Otherwise it suggests stopping when one more center would gain less than a third "
                "of the largest gain so far."
            ),
            tr(
                "With a capacity and no service distance, it suggests the fewest that have room "
                "for everyone. With costs for centers and for travel, it suggests the cheapest "
                "number. The log says which rule was used, and whether any number met it."
            ),
            travel.explanation(),
            tr(
                "The outputs “Demand by center” and “All centers” show the plan with the suggested "
                "number of new centers."
            ),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms(
            "location-allocation,set covering,coverage,elbow,knee,budget,number of clusters"
        )

    def interface(self) -> list[Any]:
        return [
            *common.demand(),
            common.facilities(optional=True),
            common.facility_names(),
            kinds.integer(
                "MAX_NEW_COUNT",
                tr("Most new centers to try"),
                tr("The centers are placed for every number from 1 up to this one."),
                10,
                (1, MOST_COUNTS),
            ),
            *planning.aims(default=None),
            kinds.number(
                "TARGET_SHARE",
                tr("Target share, in percent"),
                tr(
                    "How much of the demand should be within the service distance. It is ignored "
                    "without a service distance, and for the aim “Most visits”."
                ),
                default=95,
                most=100,
            ),
            *travel.every_kind(),
            *common.places(*common.candidates()),
            *planning.capacity(),
            *planning.backup(),
            *planning.money(),
            *common.groups(),
            *common.solving(common.search()),
            kinds.sink(
                "OUTPUT",
                tr("Gain by number of centers"),
                tr("A row for each number of new centers, with its distances and coverage."),
            ),
            kinds.sink(
                "OUTPUT_NEW_CENTERS",
                tr("New centers by number"),
                tr("The new centers of every number tried. The field NEW_COUNT tells them apart."),
                kinds.Shape.TypeVectorPoint,
            ),
            outputs.demand(self.DEMAND_OUTPUT),
            outputs.all_centers(),
            *outputs.report(),
            *outputs.more_layers(),
            QgsProcessingOutputNumber("SUGGESTED_COUNT", tr("Suggested number of new centers")),
            *outputs.numbers([UNSERVED, COVERED, BACKED_UP, COST, *OWN_FIGURES]),
            *outputs.numbers([COVERED, BACKED_UP, *OWN_FIGURES], "_BEFORE"),
            outputs.unit(),
        ]

    def define_task(self, arguments: Arguments) -> Task:
        from .framework.run import Answer, Run
        from .steps import counts

        inputs = planning.read_inputs(arguments, adds_centers=True)
        largest_count, options = arguments.integer("MAX_NEW_COUNT"), arguments.read_options()
        target_share = (arguments.number("TARGET_SHARE") or 0) / 100

        def work(run: Run) -> Answer:
            study = counts.read(run, inputs, largest_count)
            series = counts.solve(run, study, options)
            advice = counts.analyse(run, study, series, target_share)
            plan = counts.analyse_suggested(run, study, advice, options)
            counts.write(run, study, advice, plan)
            return counts.report(run, study, advice, plan)

        return Task(inputs, work)
