"""An input that no longer needs its layer, and going through its features in batches."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import cycle, islice, takewhile
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsFeatureIterator,
    QgsFeatureRequest,
    QgsFields,
    QgsProcessingException,
)

from ....core.progress import Progress
from ....i18n import tr
from ...parameters.ranges import is_blank
from ...wording import amount, quoted
from .gdal_errors import refusing_gdal_errors
from .tables import Table
from .text_files import TextFile

BATCH = 2048
# Fleeting batches that stay intact while the next is read: one being written, and one waiting.
BATCHES_KEPT = 2
Check = QgsFeatureRequest.InvalidGeometryCheck


@dataclass(frozen=True)
class Choice:
    """Which of a layer's features the user chose for one input."""

    selected: bool = False
    expression: str = ""
    limit: int | None = None
    # Processing's general setting is not followed: an invalid shape still has a centroid.
    invalid: Any = Check.GeometryNoCheck

    def request(self) -> QgsFeatureRequest:
        """A request that applies the expression."""
        request = QgsFeatureRequest()
        if self.expression:
            request.setFilterExpression(self.expression)
        return request


@dataclass(frozen=True)
class Source:
    """An input as QGIS showed it: with its filter, selection, joins and unsaved edits."""

    name: str  # for messages
    features: Any  # a snapshot with `getFeatures`, which any thread may read
    choice: Choice
    narrowed: bool  # whether a filter, a selection or a limit leaves features out
    count: int  # negative where a source cannot count
    most: int  # the stated limit
    fields: QgsFields  # named as in the header, if the layer took that for data
    layer_fields: QgsFields  # named as in the layer, and so in a dialog's list of fields
    keys: list[int]  # the columns of the primary key
    stored_keys: list[int]  # the same, if a file vouches that they are unique
    shape: Any  # the WKB type
    crs: QgsCoordinateReferenceSystem
    transforms: QgsCoordinateTransformContext
    table: Table | None = None  # for a layer whose positions are in its columns
    decimal_comma: bool = False  # whether its numbers are written like 1,5
    preamble: frozenset[int] = frozenset()  # the ids of the rows down to a table's header
    text_file: TextFile | None = None  # for a CSV or delimited text layer
    notices: list[str] = field(default_factory=list)  # GDAL's warnings, added while reading

    def column(self, name: str) -> int | None:
        """The index of a field that a parameter names, or None if it names none."""
        if not name:
            return None
        index = self.fields.lookupField(name)
        if index < 0 and (index := self.layer_fields.lookupField(name)) < 0:
            raise QgsProcessingException(
                tr(
                    "Layer “{layer}” has no field “{field}”. Choose one of its fields: {fields}.",
                    layer=self.name,
                    field=name,
                    fields=quoted(self.fields.names()),
                )
            )
        return int(index)

    def batches(
        self, columns: list[int] | None, progress: Progress, *, fleeting: bool = False
    ) -> Generator[list[QgsFeature], None, None]:
        """The features with some or all of their fields. A layer that is damaged is refused.

        If they are `fleeting`, later ones may be read into the same objects, in half the time.
        """
        request = self.choice.request()
        if columns is not None and self.table is None:
            request.setSubsetOfAttributes(columns)
        done = 0
        # An open iterator holds one of a file's few connections, even from inside a traceback.
        with closing(self.features.getFeatures(request)) as iterator:
            stream = iterator
            # A batch that is left out whole would still use up its turn.
            if fleeting and self._all_usable and isinstance(iterator, QgsFeatureIterator):
                blanks = (QgsFeature() for _ in range((BATCHES_KEPT + 1) * BATCH))
                stream = takewhile(iterator.nextFeature, cycle(blanks))
            stream = islice(stream, self.choice.limit)
            while batch := self._next_batch(stream):
                done += len(batch)
                progress(done / self.count if self.count > 0 else 0)
                self.check_size(done)
                if usable := self._usable(batch):
                    yield usable

    def is_empty_row(self, feature: QgsFeature) -> bool:
        """A spreadsheet's blank row. A key that its format numbered by itself does not count."""
        if not feature.geometry().isEmpty():
            return False
        keys = [self.fields.lookupField("fid"), *self.keys]
        return all(is_blank(value) or i in keys for i, value in enumerate(feature.attributes()))

    def _next_batch(self, stream: Iterator[QgsFeature]) -> list[QgsFeature]:
        with refusing_gdal_errors(self.name, self.notices):
            return list(islice(stream, BATCH))

    @property
    def _all_usable(self) -> bool:
        unchecked = self.choice.invalid == Check.GeometryNoCheck
        return bool(unchecked and self.table is None and not self.preamble)

    def _usable(self, batch: list[QgsFeature]) -> list[QgsFeature]:
        if self._all_usable:
            return batch
        rows = [row for row in batch if row.id() not in self.preamble] if self.preamble else batch
        if (table := self.table) is not None:
            return [
                row for row in rows if table.locate(row, self.name) or not self.is_empty_row(row)
            ]
        if self.choice.invalid == Check.GeometryNoCheck:
            return rows
        return [feature for feature in rows if self._passes_check(feature)]

    def _passes_check(self, feature: QgsFeature) -> bool:
        if not feature.hasGeometry() or feature.geometry().isGeosValid():
            return True
        if self.choice.invalid == Check.GeometrySkipInvalid:
            return False
        raise QgsProcessingException(
            tr(
                "Feature {id} of layer “{layer}” has an invalid geometry, and this input is set "
                "to stop at one. Run “Fix geometries”, or change the input's advanced options.",
                id=feature.id(),
                layer=self.name,
            )
        )

    def check_size(self, count: int) -> None:
        """Refuse a layer above the limit."""
        if count > self.most:
            raise QgsProcessingException(
                tr(
                    "Layer “{layer}” has more than {most} features, which is the limit. Filter "
                    "it, or merge nearby features.",
                    layer=self.name,
                    most=amount(self.most),
                )
            )
