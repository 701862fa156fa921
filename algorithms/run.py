"""One run of an algorithm: its parameter values, its log and its progress bar."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
)

from ..core.errors import Canceled
from ..core.progress import Progress
from ..core.solver import Search, Settings
from ..i18n import tr
from .parameters.ranges import given, out_of_range
from .writing.destinations import check_destinations


@dataclass(frozen=True)
class Run:
    """The four objects that Processing passes around, as one."""

    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext
    feedback: QgsProcessingFeedback

    def has(self, name: str) -> bool:
        """Whether the algorithm has this parameter and it has a value."""
        definition = self.algorithm.parameterDefinition(name)
        return (
            definition is not None and given(definition, self.parameters, self.context) is not None
        )

    def integer(self, name: str) -> int:
        """A whole number."""
        return int(self.algorithm.parameterAsInt(self.parameters, name, self.context))

    def choice(self, name: str, otherwise: int = 0) -> int:
        """An option's index, or `otherwise` in an algorithm that offers no such choice."""
        if not self.has(name):
            return otherwise
        return int(self.algorithm.parameterAsEnum(self.parameters, name, self.context))

    def number(self, name: str) -> float | None:
        """A number, or None if it was left out."""
        if not self.has(name):
            return None
        return float(self.algorithm.parameterAsDouble(self.parameters, name, self.context))

    def text(self, name: str) -> str:
        """A text or a field's name, empty if it was left out."""
        if not self.has(name):
            return ""
        return str(self.algorithm.parameterAsString(self.parameters, name, self.context))

    @property
    def settings(self) -> Settings:
        """The advanced parameters."""
        search = Search(self.choice("SEARCH"))
        return Settings(search, self.integer("SEED"), self.integer("MAX_ITERATIONS"))

    def reading(self) -> Progress:
        """Announce the first stage, and return its stretch of the progress bar."""
        return self._stage(tr("Reading the layers…"), 0, 0.2)

    def solving(self) -> Progress:
        """The second stage."""
        return self._stage(tr("Placing the centers…"), 0.2, 0.6)

    def writing(self) -> Progress:
        """The last stage."""
        return self._stage(tr("Writing the results…"), 0.6, 1)

    def _stage(self, title: str, start: float, end: float) -> Progress:
        self.feedback.setProgressText(title)
        return Progress(self._advance, start, end)

    def _advance(self, fraction: float) -> bool:
        if 100 * fraction >= self.feedback.progress() + 0.5:
            self.feedback.setProgress(100 * fraction)
        return bool(self.feedback.isCanceled())


@contextmanager
def started(
    algorithm: QgsProcessingAlgorithm,
    parameters: dict[str, Any],
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> Iterator[Run]:
    """Check what can be checked without reading, and never let a cancel pass for success."""
    # A model runs its steps without checkParameterValues.
    if complaint := out_of_range(algorithm, parameters, context):
        raise QgsProcessingException(complaint)
    run = Run(algorithm, parameters, context, feedback)
    check_destinations(run)
    feedback.setProgress(0)
    try:
        yield run
    except Canceled:
        raise QgsProcessingException(tr("Canceled. Any output is incomplete.")) from None
    feedback.setProgress(100)
