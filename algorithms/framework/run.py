"""What every run goes through: a `Job` takes the layers, and its `finish` does the work."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Callable, NamedTuple

from qgis.core import QgsProcessingContext, QgsProcessingFeedback

from ...core.errors import Canceled
from ...core.progress import Progress
from ...i18n import tr
from ..parameters.arguments import Arguments
from ..parameters.inputs import Inputs
from ..reading.layers.opening import open_source
from ..reading.layers.sources import Source
from ..reading.layers.text_rows import check_rows
from ..reading.rasters import Raster, open_raster
from ..reading.study import Study, read_study
from ..reports.provenance import Provenance, record_provenance
from ..writing.checks import check_destinations
from ..writing.destinations import REPORT
from ..writing.outputs import Outputs
from .refusal import build_refusal

MOST_GDAL_NOTICES = 3  # The log has so many for each layer. A damaged file may give thousands.


class Log:
    """Processing's feedback, which also keeps every warning for the report."""

    def __init__(self, feedback: QgsProcessingFeedback) -> None:
        self._feedback = feedback
        self.warnings: list[str] = []

    def pushWarning(self, text: str) -> None:
        self.warnings.append(text)
        self._feedback.pushWarning(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._feedback, name)


@dataclass(frozen=True)
class Run:
    """What an algorithm's steps work with. Nothing here reaches a layer or the project.

    Each `start_…` method announces a stage and returns its fixed share of the progress bar.
    """

    sources: Mapping[str, Source]  # The keys here and below are the ids of the parameters.
    rasters: Mapping[str, Raster]
    provenance: Provenance
    outputs: Outputs
    feedback: Log

    def read_study(self, inputs: Inputs, new_count: int = 0, *, closing: bool = False) -> Study:
        """Read the layers, for at most `new_count` new centers. This is the first stage."""
        progress = self._start_stage(tr("Reading the layers…"), 0.02, 0.2)
        return read_study(
            inputs,
            self.sources,
            self.rasters,
            self.feedback,
            progress,
            new_count=new_count,
            closing=closing,
        )

    def start_solving(self) -> Progress:
        return self._start_stage(tr("Placing the centers…"), 0.2, 0.5)

    def start_measuring(self) -> Progress:
        return self._start_stage(tr("Measuring the trips…"), 0.5, 0.6)

    def start_writing(self) -> Progress:
        return self._start_stage(tr("Writing the results…"), 0.6, 1)

    def listen_for_cancel(self) -> Progress:
        """Return a `Progress` that leaves the bar where it is, for work outside the stages."""
        return Progress(self._move_bar, 0, 0)

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.feedback.pushWarning(warning)

    def write_report(self, build_page: Callable[[Progress], str]) -> None:
        """Build the report if it was asked for. Call this last, as the page lists the warnings."""
        if self.outputs.wants(REPORT):
            self.outputs.write_report(build_page(self.listen_for_cancel()))

    def _start_stage(self, title: str, start: float, end: float) -> Progress:
        self.feedback.setProgressText(title)
        return Progress(self._move_bar, start, end)

    def _move_bar(self, fraction: float) -> bool:
        """Move the bar forward, by half a percent or more. Return whether the user canceled."""
        if 100 * fraction >= self.feedback.progress() + 0.5:
            self.feedback.setProgress(100 * fraction)
        return bool(self.feedback.isCanceled())


class Answer(NamedTuple):
    """What the user is told once the outputs are in place."""

    numbers: dict[str, Any]  # The keys are output ids. A declared number that is missing is null.
    summary: list[str]  # These are the log's last lines.


class Job:
    """An algorithm's work, with all that it needs from the layers and the project."""

    def __init__(self, arguments: Arguments, inputs: Inputs, work: Callable[[Run], Answer]) -> None:
        """Open the inputs and check the destinations, without reading a feature."""
        self.work = work
        self.sources = {each.parameter: open_source(arguments, each) for each in inputs.layers}
        self.rasters = {name: open_raster(arguments, name) for name in inputs.rasters}
        demand = self.sources.get("INPUT") or self.rasters["INPUT_RASTER"]
        self.destinations = check_destinations(arguments, demand)
        self.provenance = record_provenance(arguments)
        algorithm = arguments.algorithm
        declared = [output.name() for output in algorithm.outputDefinitions()]
        layers = {each.name() for each in algorithm.destinationParameterDefinitions()}
        self.number_ids = [name for name in declared if name not in layers]
        # These are the ids of the project's layers that show data which the job overwrites.
        self.outdated = {key for each in self.destinations.values() for key in each.open_layer_ids}

    def finish(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        """Do the work, on any thread, and commit the outputs. A cancel raises an exception."""
        feedback.setProgress(0)
        log = Log(feedback)
        outputs = Outputs(self.destinations, context, log)
        provenance = replace(self.provenance, warnings=log.warnings, warn=log.pushWarning)
        run = Run(self.sources, self.rasters, provenance, outputs, log)
        try:
            for source in self.sources.values():
                if source.text_file is not None:
                    check_rows(source.text_file, run.listen_for_cancel())
            numbers, summary = self.work(run)
            results = outputs.commit()
        except Canceled:
            raise build_refusal("Canceled. No output was changed.") from None
        finally:
            outputs.close()
            self._log_gdal_notices(feedback)
        for line in summary:
            feedback.pushInfo(line)
        feedback.setProgress(100)
        return {**results, **{name: numbers.get(name) for name in self.number_ids}}

    def _log_gdal_notices(self, feedback: QgsProcessingFeedback) -> None:
        """Pass on GDAL's warnings, which may explain a missing value or a refusal."""
        for source in self.sources.values():
            for message in list(dict.fromkeys(source.notices))[:MOST_GDAL_NOTICES]:
                feedback.pushInfo(
                    tr("GDAL notes about “{layer}”: {message}", layer=source.name, message=message)
                )
