"""A run's outputs. Writers hand it layers and the report, and `commit` ends the run."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProcessingContext, QgsProcessingException, QgsProcessingFeedback

from ...core.progress import Progress
from ...i18n import tr
from ..styles.loading import Style, style_on_load
from .destinations import REPORT, Destinations
from .sinks import Features, Layout, write_sink


class Outputs:
    """The outputs that were asked for."""

    def __init__(
        self,
        destinations: Destinations,
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        self.destinations, self.context, self.feedback = destinations, context, feedback
        self._results: dict[str, str] = {}

    def wants(self, name: str) -> bool:
        """Whether this output was asked for."""
        return name in self.destinations

    def write_layer(
        self,
        name: str,
        layout: Layout,
        features: Features,
        progress: Progress,
        style: Style | None = None,
    ) -> None:
        """Write a layer, unless it is skipped."""
        if not self.wants(name):
            return
        identifier = write_sink(self.destinations[name], layout, features, self.context, progress)
        if style is not None:
            style_on_load(self.context, identifier, style)
        self._results[name] = identifier

    def write_report(self, html: str) -> None:
        """Save the page."""
        path = self.destinations[REPORT].target
        try:
            Path(path).write_text(html, encoding="utf-8")
        except OSError as error:
            raise QgsProcessingException(
                tr(
                    "The report could not be written to {path}: {cause}. Check that the disk has "
                    "room.",
                    path=path,
                    cause=error.strerror,
                )
            ) from None
        self._results[REPORT] = path

    def commit(self) -> dict[str, str]:
        """Where each output is, by its id."""
        return self._results
