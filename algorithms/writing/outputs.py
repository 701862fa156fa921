"""Saves all of a run's outputs or none of them.

Each output is first staged, which means written where nobody sees it. `Outputs.commit` then
moves them all to their destinations.
"""

from __future__ import annotations

from contextlib import AbstractContextManager, ExitStack, closing
from itertools import islice
from typing import cast

from qgis.core import QgsDataSourceUri, QgsProcessingContext, QgsProcessingFeedback

from ...core.progress import Progress
from ...i18n import tr
from ..reading.layers.sources import BATCH
from ..styles.loading import Style, style_on_load
from .destinations import REPORT, Destinations
from .fitting import fit_to_format, map_for_appending
from .formats import GEOPACKAGE, SQLITE
from .savers.base import Saver, as_clause, refuse_on_failure
from .savers.files import FileSaver
from .savers.postgis import PostgisSaver
from .savers.provider import MemorySaver, ProviderSaver
from .savers.rasters import RasterContent, RasterSaver
from .savers.sqlite import SqliteSaver
from .schema import Batches, BatchSource, Features, LayerSchema


class Outputs:
    """The outputs that were asked for. No destination changes before `commit`."""

    def __init__(
        self,
        destinations: Destinations,
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        self.destinations, self._context, self.feedback = destinations, context, feedback
        self._savers = choose_savers(destinations, context)
        self._staged: dict[str, Style | None] = {}
        self._stop_if_canceled = Progress(lambda _: feedback.isCanceled())

    def wants(self, name: str) -> bool:
        return name in self.destinations

    def write_layer(
        self, name: str, schema: LayerSchema, source: BatchSource, style: Style | None = None
    ) -> None:
        """Stage a layer that was asked for."""
        self._stop_if_canceled()
        destination, saver = self.destinations[name], self._savers[name]
        batches: Batches = source
        if destination.appended_schema is not None:
            batches = map_for_appending(schema, batches, destination, self._context)
            schema = destination.appended_schema
        schema, batches = fit_to_format(schema, batches, destination, self.feedback)
        with refuse_on_failure([destination.title]), closing(source):
            saver.stage(destination, schema, batches)
            self._stage_style(name, style)

    def write_raster(self, name: str, content: RasterContent, style: Style) -> None:
        """Stage a raster that was asked for."""
        saver = cast(RasterSaver, self._savers[name])
        with refuse_on_failure([self.destinations[name].title]):
            saver.stage_raster(content)
            self._stage_style(name, style)

    def write_report(self, html: str) -> None:
        with refuse_on_failure([self.destinations[REPORT].title]):
            self._savers[REPORT].stage_report(html)
        self._staged[REPORT] = None

    def commit(self) -> dict[str, str]:
        """Move all that is staged to its destination. Return each output's address by its id."""
        savers = list(dict.fromkeys(self._savers[name] for name in self._staged))
        for saver in savers:
            try:
                with self._refuse_on_failure(saver):
                    saver.prepare(self.feedback.isCanceled)
            finally:
                self._stop_if_canceled()  # GDAL reports a cancel as a failure.
        # Renames can be undone and a database's commit cannot, so databases come last.
        with ExitStack() as on_failure:
            for saver in sorted(savers, key=lambda each: not each.reversible):
                on_failure.callback(saver.undo)
                with self._refuse_on_failure(saver):
                    saver.commit()
            on_failure.pop_all()
        return {name: self._announce(name, style) for name, style in self._staged.items()}

    def close(self) -> None:
        for saver in set(self._savers.values()):
            saver.close()

    def _stage_style(self, name: str, style: Style | None) -> None:
        """Finish staging a layer. One that is appended to keeps its own style."""
        destination, saver = self.destinations[name], self._savers[name]
        if destination.append is None and (cause := saver.stage_style(destination, style)):
            self.feedback.pushWarning(
                tr(
                    "The style of output “{output}” is not saved with it: {cause}.",
                    output=destination.title,
                    cause=as_clause(cause),
                )
            )
        self._staged[name] = style

    def _refuse_on_failure(self, saver: Saver) -> AbstractContextManager[None]:
        names = (name for name, each in self._savers.items() if each is saver)
        return refuse_on_failure([self.destinations[name].title for name in names])

    def _announce(self, name: str, style: Style | None) -> str:
        """Return a saved output's address, and have Processing load it if the user asked so."""
        destination = self.destinations[name]
        address = self._savers[name].get_address(destination)
        if destination.load_details is not None:
            self._context.addLayerToLoadOnCompletion(address, destination.load_details)
            if style is not None:
                style_on_load(self._context, address, style)
        return address


def choose_savers(destinations: Destinations, context: QgsProcessingContext) -> dict[str, Saver]:
    """Return a saver for each output id. The tables of one file or one database share a saver."""
    shared: dict[object, Saver] = {}
    savers: dict[str, Saver] = {}
    for name, destination in destinations.items():
        if (path := destination.path) is not None and destination.provider == "gdal":
            savers[name] = RasterSaver(destination, path, destinations)
        elif path is not None:
            kind = SqliteSaver if destination.format in (GEOPACKAGE, SQLITE) else FileSaver
            savers[name] = shared.setdefault(path, kind(destination, path, destinations))
        elif destination.provider == "postgres":
            # This names the server, the database and the login, but not the session role.
            connection = QgsDataSourceUri(destination.address).connectionInfo(False)
            savers[name] = shared.setdefault(connection, PostgisSaver(connection))
        else:
            is_memory = destination.provider == "memory"
            savers[name] = MemorySaver(context) if is_memory else ProviderSaver()
    return savers


def split_into_batches(features: Features, progress: Progress) -> BatchSource:
    with closing(features):
        while batch := list(islice(features, BATCH)):
            progress()
            yield batch
