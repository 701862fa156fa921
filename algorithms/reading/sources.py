"""An input that no longer needs its layer, and going through its features in batches."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsFeatureRequest,
    QgsFields,
    QgsProcessingException,
)

from ...core.progress import Progress
from ...i18n import tr
from ..wording import amount, quoted

BATCH = 2048


@dataclass(frozen=True)
class Source:
    """An input as QGIS showed it: with its filter, selection, joins and unsaved edits."""

    name: str  # for messages
    features: Any  # a snapshot with `getFeatures`, which any thread may read
    request: QgsFeatureRequest
    limit: int | None  # how many of the first features the user asked for
    count: int  # negative where a source cannot count
    most: int  # the stated limit
    fields: QgsFields
    keys: list[int]  # the columns of the primary key
    stored_keys: list[int]  # the same, if a file vouches that they are unique
    shape: Any  # the WKB type
    crs: QgsCoordinateReferenceSystem
    transforms: QgsCoordinateTransformContext

    def column(self, name: str) -> int | None:
        """The index of a field that a parameter names, or None if it names none."""
        if not name:
            return None
        if (index := self.fields.lookupField(name)) < 0:
            raise QgsProcessingException(
                tr(
                    "Layer “{layer}” has no field “{field}”. Choose one of its fields: {fields}.",
                    layer=self.name,
                    field=name,
                    fields=quoted(self.fields.names()),
                )
            )
        return int(index)

    def batches(self, columns: list[int] | None, progress: Progress) -> Iterator[list[QgsFeature]]:
        """The features with some or all of their fields. Invalid geometry is let through."""
        request = QgsFeatureRequest(self.request)
        if columns is not None:
            request.setSubsetOfAttributes(columns)
        done = 0
        # An open iterator holds one of a file's few connections, even from inside a traceback.
        with closing(self.features.getFeatures(request)) as iterator:
            stream = islice(iterator, self.limit)
            while batch := list(islice(stream, BATCH)):
                done += len(batch)
                progress(done / self.count if self.count > 0 else 0)
                self.check_size(done)
                yield batch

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
