"""The algorithm “Compare methods”."""

from __future__ import annotations

import re
from typing import Any

from qgis.core import QgsProcessingParameterString

from ..i18n import tr
from .framework.base import Algorithm, Task
from .framework.refusal import build_refusal
from .messages.wording import amount, search_terms
from .parameters import common, kinds, outputs
from .parameters.arguments import Arguments
from .parameters.ranges import MOST_NEW


class Compare(Algorithm):
    ID = "compare"

    def displayName(self) -> str:
        return tr("Compare methods")

    def shortDescription(self) -> str:
        return tr("Repeats the FC-Kmeans paper's experiment on your own layers.")

    def explanation(self) -> list[str]:
        return [
            tr(
                "For each number of new centers, it runs five methods many times: K-means, "
                "K-means++, FC-Kmeans and FC-Kmeans 2 as published, and this plugin's default "
                "search. The first two move the existing facilities too, so they show what you "
                "lose by keeping yours in place."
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
                tr(
                    "Each run starts from another random seed. More runs give more reliable "
                    "averages."
                ),
                30,
                (1, 1000),
            ),
            *common.places(),
            *common.solving(),
            kinds.sink(
                "OUTPUT",
                tr("Comparison"),
                tr(
                    "A table with a row for each method and each number of new centers, with means "
                    "and standard deviations over the runs."
                ),
            ),
            *outputs.report(has_map=False),
        ]

    def define_task(self, arguments: Arguments) -> Task:
        from ..core.analysis.comparison import compare_methods
        from .framework.run import Answer, Run
        from .messages import warnings
        from .messages.comparison import summarize_comparison
        from .messages.refusals import as_refusals
        from .reports.comparison_page import build_page
        from .writing.tables import write_comparison

        inputs, options = arguments.read_inputs(), arguments.read_options()
        counts, runs = parse_counts(arguments.text("NEW_COUNTS")), arguments.integer("RUNS")

        def work(run: Run) -> Answer:
            study = run.read_study(inputs, max(counts))
            run.warn(warnings.check_inputs(study))
            with as_refusals(study):
                progress = run.start_solving()
                records = compare_methods(study.problem, counts, runs, options, progress)
            run.warn(warnings.check_convergence((not each.stopped for each in records), options))
            write_comparison(run.outputs, records, run.start_writing())
            run.write_report(lambda _: build_page(run.provenance, study, records))
            return Answer({}, summarize_comparison(study, records))

        return Task(inputs, work)


def parse_counts(text: str) -> list[int]:
    """Return the distinct numbers in a list such as `1,2,4,7`, in ascending order."""
    words = re.findall(r"[^,;\s]+", text)
    if not words or not all(word.isdecimal() and 1 <= int(word) <= MOST_NEW for word in words):
        raise build_refusal(
            "“{text}” is not a list of numbers of new centers (NEW_COUNTS). Give whole "
            "numbers from 1 to {most} with commas between them, such as 1,2,4,7.",
            text=text,
            most=amount(MOST_NEW),
        )
    return sorted({int(word) for word in words})
