"""A run's outputs, all or nothing. Writers hand it layers and the report, and `commit` ends it."""

from __future__ import annotations

from collections import Counter
from contextlib import AbstractContextManager, ExitStack, closing
from itertools import islice

from qgis.core import QgsProcessingContext, QgsProcessingFeedback

from ...core.progress import Progress
from ...i18n import tr
from ..reading.layers.sources import BATCH
from ..styles.loading import Style, style_on_load
from ..wording import amount
from .destinations import REPORT, Destination, Destinations
from .layouts import Batches, Features, Layout, Rows, counting_long_texts, fitted, remapped
from .stores.base import Store, explained
from .stores.choice import stores_for


class Outputs:
    """The outputs that were asked for. No destination changes before `commit`."""

    def __init__(
        self,
        destinations: Destinations,
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        self.destinations, self._context, self.feedback = destinations, context, feedback
        self._stores = stores_for(destinations, context)
        self._staged: dict[str, Style | None] = {}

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
        """Write a layer aside, unless it is skipped."""
        self.write_batches(name, layout, _batches(features, progress), progress, style)

    def write_batches(
        self,
        name: str,
        layout: Layout,
        rows: Rows,
        progress: Progress,
        style: Style | None = None,
    ) -> None:
        """The same, for features that come in batches already."""
        if not self.wants(name):
            return
        progress()
        destination = self.destinations[name]
        batches: Batches = rows
        if destination.append is not None:
            contexts = self._context.expressionContext(), self._context.transformContext()
            layout, batches = remapped(layout, batches, destination.append, contexts)
        fit, batches = fitted(layout, batches, destination.format)
        for old, new in zip(layout.fields.names(), fit.fields.names()):
            if destination.format.ascii_names and not old.isascii():
                self.feedback.pushInfo(
                    tr(
                        "This format's names are ASCII, so field {name} is {new}.",
                        name=old,
                        new=new,
                    )
                )
            elif old != new:
                self.feedback.pushInfo(
                    tr("This format ignores case, so field {name} is {new}.", name=old, new=new)
                )
        cut_short: Counter[str] = Counter()
        if (longest := destination.format.longest_text) is not None:
            batches = counting_long_texts(fit, batches, longest, cut_short)
        with explained([destination.title]), closing(rows):  # closing lets go of the input
            self._stores[name].stage(destination, fit, batches)
            if destination.append is None:
                self._stage_style(name, style)
        self._staged[name] = style
        self._warn_of_cut_texts(destination, +cut_short)

    def write_report(self, html: str) -> None:
        """Write the page aside."""
        with explained([self.destinations[REPORT].title]):
            self._stores[REPORT].stage_page(html)
        self._staged[REPORT] = None

    def commit(self) -> dict[str, str]:
        """Put everything in place, and return where each output is, by its id."""
        stores = list(dict.fromkeys(self._stores[name] for name in self._staged))
        stop_if_canceled = Progress(lambda _: self.feedback.isCanceled())
        for store in stores:
            try:
                with self._explained(store):
                    store.prepare(self.feedback.isCanceled)
            finally:
                stop_if_canceled()  # GDAL reports a cancel as a failure
        # Renames can be taken back and a database's commit cannot, so those come last.
        with ExitStack() as failure:
            for store in sorted(stores, key=lambda each: not each.reversible):
                failure.callback(store.undo)
                with self._explained(store):
                    store.commit()
            failure.pop_all()
        return {name: self._announced(name, style) for name, style in self._staged.items()}

    def close(self) -> None:
        """Remove whatever is still aside."""
        for store in set(self._stores.values()):
            store.close()

    def _warn_of_cut_texts(self, destination: Destination, counts: Counter[str]) -> None:
        for field, count in counts.items():
            self.feedback.pushWarning(
                tr(
                    "Values of field “{field}” that are cut short in output “{output}”: {count}. "
                    "Its format holds {longest} bytes of text. A GeoPackage keeps them whole.",
                    field=field,
                    output=destination.title,
                    count=amount(count),
                    longest=destination.format.longest_text,
                )
            )

    def _stage_style(self, name: str, style: Style | None) -> None:
        destination = self.destinations[name]
        if cause := self._stores[name].stage_style(destination, style, self.destinations):
            self.feedback.pushWarning(
                tr(
                    "The style of output “{output}” is not saved with it: {cause}.",
                    output=destination.title,
                    cause=" ".join(cause.split()).rstrip("."),
                )
            )

    def _explained(self, store: Store) -> AbstractContextManager[None]:
        names = (name for name, each in self._stores.items() if each is store)
        return explained([self.destinations[name].title for name in names])

    def _announced(self, name: str, style: Style | None) -> str:
        """An output's result. Processing hears of it if it is to be loaded."""
        destination = self.destinations[name]
        result = self._stores[name].result(destination)
        if destination.details is not None:
            self._context.addLayerToLoadOnCompletion(result, destination.details)
            if style is not None:
                style_on_load(self._context, result, style)
        return result


def _batches(features: Features, progress: Progress) -> Rows:
    with closing(features):
        while batch := list(islice(features, BATCH)):
            progress()
            yield batch
