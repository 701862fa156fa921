"""What an answer works with: the inputs as they were taken, the outputs, the log and the bar."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Callable

from qgis.core import QgsProcessingFeedback

from ..core.progress import Progress
from ..i18n import tr
from .reading.layers.sources import Source
from .reports.provenance import Provenance
from .writing.outputs import Outputs


class Log:
    """Processing's feedback, which also keeps every warning for the report."""

    def __init__(self, feedback: QgsProcessingFeedback) -> None:
        self._feedback = feedback
        self.warnings: list[str] = []

    def pushWarning(self, text: str) -> None:
        """Log a warning, and keep it."""
        self.warnings.append(text)
        self._feedback.pushWarning(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._feedback, name)


@dataclass(frozen=True)
class Run:
    """Nothing in here reaches a layer, the project or the provider."""

    sources: Mapping[str, Source]  # by parameter
    provenance: Provenance
    outputs: Outputs
    feedback: Log

    def reading(self, start: float, end: float) -> Progress:
        """Announce the first stage, and return its stretch of the progress bar."""
        return self._stage(tr("Reading the layers…"), start, end)

    def solving(self, start: float, end: float) -> Progress:
        """The second stage."""
        return self._stage(tr("Placing the centers…"), start, end)

    def measuring(self, start: float, end: float) -> Progress:
        """The second stage, where no center is placed."""
        return self._stage(tr("Measuring the trips…"), start, end)

    def writing(self, start: float, end: float) -> Progress:
        """The last stage."""
        return self._stage(tr("Writing the results…"), start, end)

    def listening(self) -> Progress:
        """For work outside the stages: the bar stands still, but a cancel is heard."""
        return Progress(self._advance, 0, 0)

    def _stage(self, title: str, start: float, end: float) -> Progress:
        self.feedback.setProgressText(title)
        return Progress(self._advance, start, end)

    def _advance(self, fraction: float) -> bool:
        if 100 * fraction >= self.feedback.progress() + 0.5:
            self.feedback.setProgress(100 * fraction)
        return bool(self.feedback.isCanceled())


@dataclass(frozen=True)
class Answer:
    """What is told once the outputs are in place."""

    numbers: dict[str, Any]  # by output id; an algorithm returns those that it offers
    summary: list[str]  # the log's last lines
    report: Callable[[Progress], str] | None = None  # makes the page, if one is asked for
