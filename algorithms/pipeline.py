"""The course of every run: prepare, then read, solve and stage, then commit.

Importing this module loads all the others, so a run can finish after the plugin is unloaded.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Callable

from qgis.core import QgsProcessingContext, QgsProcessingException, QgsProcessingFeedback

from ..core.errors import Canceled
from ..i18n import tr
from .answers import comparison, counts, pairs, placement
from .parameters.arguments import Arguments
from .questions import Comparison, Counts, Pairs, Placement, Question
from .reading.layers.opening import open_source
from .reading.layers.sources import Source
from .reading.layers.text_rows import check_rows
from .reports.provenance import Provenance, provenance_of
from .run import Answer, Log, Run
from .writing.checks import checked_destinations
from .writing.destinations import REPORT, Destinations
from .writing.outputs import Outputs

MOST_NOTICES = 3  # for each layer
ANSWERS: dict[type, Callable[[Any, Run], Answer]] = {
    Placement: placement.answer,
    Counts: counts.answer,
    Comparison: comparison.answer,
    Pairs: pairs.answer,
}


@dataclass(frozen=True)
class Job:
    """A question, with all that it needs from the layers, the project and the algorithm."""

    question: Question
    sources: dict[str, Source]
    destinations: Destinations
    provenance: Provenance
    offered: frozenset[str]  # the ids of the algorithm's outputs

    @property
    def outdated(self) -> tuple[str, ...]:
        """The ids of the project's layers that have a destination open."""
        return tuple({key for each in self.destinations.values() for key in each.shown_by})

    def finish(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        """Answer the question, on any thread. A cancel never passes for success."""
        feedback.setProgress(0)
        log = Log(feedback)
        outputs = Outputs(self.destinations, context, log)
        run = Run(self.sources, replace(self.provenance, warnings=log.warnings), outputs, log)
        try:
            for source in self.sources.values():
                if source.text_file is not None:
                    check_rows(source.text_file, run.listening())
            answer = ANSWERS[type(self.question)](self.question, run)
            if answer.report is not None and outputs.wants(REPORT):
                outputs.write_report(answer.report(run.listening()))  # last, for every warning
            results = outputs.commit()
        except Canceled:
            raise QgsProcessingException(tr("Canceled. No output was changed.")) from None
        finally:
            outputs.close()
            self._log_gdal_notices(feedback)
        for line in answer.summary:
            feedback.pushInfo(line)
        feedback.setProgress(100)
        numbers = {name: value for name, value in answer.numbers.items() if name in self.offered}
        return {**results, **numbers}

    def _log_gdal_notices(self, feedback: QgsProcessingFeedback) -> None:
        """GDAL's warnings lose no feature, but may explain a missing value or a refusal."""
        for source in self.sources.values():
            for message in list(dict.fromkeys(source.notices))[:MOST_NOTICES]:
                feedback.pushInfo(
                    tr("GDAL notes about “{layer}”: {message}", layer=source.name, message=message)
                )


def prepare(question: Question, arguments: Arguments) -> Job:
    """Take what the run needs, and refuse what can be refused without reading a feature."""
    sources = {each.parameter: open_source(arguments, each) for each in question.inputs.layers}
    return Job(
        question,
        sources,
        checked_destinations(arguments, sources["INPUT"]),
        provenance_of(arguments),
        frozenset(output.name() for output in arguments.algorithm.outputDefinitions()),
    )
