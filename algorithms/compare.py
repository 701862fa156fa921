"""The algorithm “Compare methods” (fckmeans:compare)."""

from __future__ import annotations

import re
from typing import Any

from qgis.core import QgsProcessingException, QgsProcessingParameterString

from ..i18n import tr
from .base import Algorithm, Task
from .parameters import common, kinds, outputs
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_NEW
from .wording import amount, search_terms


class Compare(Algorithm):
    """Repeats the FC-Kmeans paper's experiment on the user's layers."""

    def name(self) -> str:
        return "compare"

    def displayName(self) -> str:
        return tr("Compare methods")

    def shortDescription(self) -> str:
        return tr("Repeats the FC-Kmeans paper's experiment on your own layers.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "For each number of new centers it runs K-means, K-means++, FC-Kmeans and "
                "FC-Kmeans 2 as published, and the default search, with many seeds. The first two "
                "move every center, so they show what keeping your facilities costs."
            ),
            tr("This is for judging the methods. To place centers, use “FC-Kmeans”."),
        ]

    def tags(self) -> list[str]:
        return super().tags() + search_terms("cluster,k-means,benchmark")

    def interface(self) -> list[Any]:
        counts = QgsProcessingParameterString("NEW_COUNTS", tr("Numbers of new centers"), "1,2,4,7")
        return [
            *common.demand(),
            common.facilities(),
            kinds.with_help(counts, tr("Whole numbers with commas between them, such as 1,2,4,7.")),
            kinds.integer(
                "RUNS",
                tr("Runs of each method"),
                tr("Each run takes the next seed. More runs give steadier means."),
                30,
                (1, 1000),
            ),
            *common.places(),
            common.spread(),
            *common.solving(),
            kinds.sink(
                "OUTPUT",
                tr("Comparison"),
                tr("A row for each method and number, with means and standard deviations."),
                kinds.Shape.TypeVector,
                on=True,
            ),
            outputs.report(),
        ]

    def define_task(self, arguments: Arguments) -> Task:
        from .run import Answer, Run
        from .steps import comparison

        inputs, options = (
            arguments.read_inputs(arguments.read_facilities()),
            arguments.read_options(),
        )
        counts, seeds = parse_counts(arguments.text("NEW_COUNTS")), arguments.integer("RUNS")

        def work(run: Run) -> Answer:
            study = comparison.read(run, inputs, max(counts))
            records = comparison.solve(run, study, counts, seeds, options)
            comparison.write(run, records)
            return comparison.report(run, study, records)

        return Task(inputs, work)


def parse_counts(text: str) -> list[int]:
    """Return the distinct numbers in a list such as `1,2,4,7`, in ascending order."""
    words = re.findall(r"[^,;\s]+", text)
    if not words or not all(word.isdecimal() and 1 <= int(word) <= MOST_NEW for word in words):
        raise QgsProcessingException(
            tr(
                "“{text}” is not a list of numbers of new centers (NEW_COUNTS). Give whole "
                "numbers from 1 to {most} with commas between them, such as 1,2,4,7.",
                text=text,
                most=amount(MOST_NEW),
            )
        )
    return sorted({int(word) for word in words})
