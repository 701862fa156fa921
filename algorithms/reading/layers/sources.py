"""Holds a snapshot of an input layer, and reads its features in batches."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice, takewhile
from typing import Any

from osgeo import gdal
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
from ....i18n import tr as translate  # Only calls named `tr` must have a literal text.
from ...messages.wording import amount, quoted
from ...parameters.ranges import is_blank
from .coordinates import CoordinateColumns
from .text_files import TextFile

BATCH = 2048  # This many features are read or written at a time.
# When feature objects are reused, this many earlier batches stay intact while the next is read:
# one that is being written, and one that waits for its turn.
BATCHES_KEPT = 2
GeometryCheck = QgsFeatureRequest.InvalidGeometryCheck
# An error of GDAL that begins like one of these loses no feature.
HARMLESS = re.compile(
    r"""
    \w+Exception\b | PROJ\b  # GEOS or PROJ complains, perhaps of another layer of the file.
    | OGRGeoJSON | Invalid\ \w+\ object | Invalid\ .*coord  # The feature comes without a location.
    | SQL\ Expression\ Parsing  # QGIS 3.44 also tries a layer's SELECT as a filter, and goes on.
    """,
    re.VERBOSE,
)


def recycle_features() -> Iterator[QgsFeature]:
    """Yield features to fill, and yield each again once `BATCHES_KEPT` batches have followed."""
    return cycle(QgsFeature() for _ in range((BATCHES_KEPT + 1) * BATCH))


@dataclass(frozen=True)
class InputOptions:
    """The options with which the user chose some of a layer's features for one input."""

    selected: bool = False
    expression: str = ""
    limit: int | None = None
    # This says what to do with an invalid geometry. Processing's general setting is not followed,
    # since an invalid shape still has a centroid.
    invalid: Any = GeometryCheck.GeometryNoCheck

    def build_request(self) -> QgsFeatureRequest:
        request = QgsFeatureRequest()
        if self.expression:
            request.setFilterExpression(self.expression)
        return request


@dataclass(frozen=True)
class Source:
    """An input as QGIS showed it: with its filter, selection, joins and unsaved edits.

    Attributes:
        name: What messages call the layer.
        features: A snapshot with a method `getFeatures`, which any thread may call.
        narrowed: Whether a filter, a selection or a limit leaves features out.
        count: The number of features, which is negative if it is not known.
        most: The most features that this input may have.
        fields: The fields under the header's names, even if the layer took that for a feature.
        layer_fields: The fields under the layer's own names, which a dialog lists.
        keys: The columns of the primary key.
        stored_keys: The same columns if a file guarantees that they are unique, and otherwise none.
        shape: The WKB type.
        table: The columns that hold the positions, if the layer is a table.
        decimal_comma: Whether numbers are written like 1,5.
        preamble: The ids of the features that are really a title or the header.
        text_file: The file behind a CSV or delimited text layer.
        notices: GDAL's warnings, which are added while the layer is read.
    """

    name: str
    features: Any
    options: InputOptions
    narrowed: bool
    count: int
    most: int
    fields: QgsFields
    layer_fields: QgsFields
    keys: list[int]
    stored_keys: list[int]
    shape: Any
    crs: QgsCoordinateReferenceSystem
    transforms: QgsCoordinateTransformContext
    table: CoordinateColumns | None = None
    decimal_comma: bool = False
    preamble: frozenset[int] = frozenset()
    text_file: TextFile | None = None
    notices: list[str] = field(default_factory=list)

    def column(self, name: str) -> int | None:
        """Find the index of a field by its name. An empty name gives None."""
        if not name:
            return None
        index = self.fields.lookupField(name)
        if index < 0 and (index := self.layer_fields.lookupField(name)) < 0:
            raise self.build_refusal(
                "Layer “{layer}” has no field “{field}”. Choose one of its fields: {fields}.",
                field=name,
                fields=quoted(self.fields.names()),
            )
        return int(index)

    def batches(
        self, columns: list[int] | None, progress: Progress, *, reuse_features: bool = False
    ) -> Generator[list[QgsFeature], None, None]:
        """Yield the features with some `columns`, or with all. Refuse a layer that is damaged.

        With `reuse_features`, later batches may overwrite the feature objects of earlier ones,
        which halves the time. The caller must then keep no more than `BATCHES_KEPT` batches.
        """
        request = self.options.build_request()
        if columns is not None and self.table is None:
            request.setSubsetOfAttributes(columns)
        has_check = self.options.invalid != GeometryCheck.GeometryNoCheck
        is_filtered = has_check or self.table is not None or bool(self.preamble)
        done = 0
        # An open iterator holds one of a file's few connections, even from inside a traceback.
        with closing(self.features.getFeatures(request)) as iterator:
            stream = iterator
            # A batch that is filtered out whole would overwrite one that the caller still holds.
            if reuse_features and not is_filtered and isinstance(iterator, QgsFeatureIterator):
                stream = takewhile(iterator.nextFeature, recycle_features())
            stream = islice(stream, self.options.limit)
            while batch := self._next_batch(stream):
                done += len(batch)
                progress()
                self.check_size(done)
                if admitted := list(filter(self._admit, batch)) if is_filtered else batch:
                    yield admitted

    def is_empty_row(self, feature: QgsFeature) -> bool:
        """Tell whether a feature is a spreadsheet's blank row, which has no value except a key."""
        if not feature.geometry().isEmpty():
            return False
        keys = [self.fields.lookupField("fid"), *self.keys]
        return all(is_blank(value) or i in keys for i, value in enumerate(feature.attributes()))

    def _next_batch(self, stream: Iterator[QgsFeature]) -> list[QgsFeature]:
        with self.refuse_gdal_errors():
            return list(islice(stream, BATCH))

    def _admit(self, feature: QgsFeature) -> bool:
        """Decide whether a feature is part of the input. A table's feature gets its point here."""
        if feature.id() in self.preamble:
            return False
        if self.table is not None:
            return self.table.set_point(feature, self.name) or not self.is_empty_row(feature)
        is_checked = self.options.invalid != GeometryCheck.GeometryNoCheck and feature.hasGeometry()
        if not is_checked or feature.geometry().isGeosValid():
            return True
        if self.options.invalid == GeometryCheck.GeometrySkipInvalid:
            return False
        raise self.build_refusal(
            "Feature {id} of layer “{layer}” has an invalid geometry, and this input is set to "
            "stop at one. Run “Fix geometries”, or change the input's advanced options.",
            id=feature.id(),
        )

    def check_size(self, count: int) -> None:
        if count > self.most:
            raise self.build_refusal(
                "Layer “{layer}” has more than {most} features, which is the limit. Filter it, or "
                "merge nearby features.",
                most=amount(self.most),
            )

    @contextmanager
    def refuse_gdal_errors(self) -> Iterator[None]:
        """Refuse the layer if GDAL fails inside the block. QGIS would just end the layer early.

        This reads the thread's last error, which is set whatever handlers QGIS has pushed. A
        handler in Python would crash on a message that quotes text which is not UTF-8.
        """
        gdal.ErrorReset()
        yield
        if (level := gdal.GetLastErrorType()) < gdal.CE_Warning:
            return
        message = " ".join(gdal.GetLastErrorMsg().encode(errors="replace").decode().split())
        if level > gdal.CE_Warning and not HARMLESS.match(message):
            raise self.build_refusal(
                "Layer “{layer}” cannot be read in full, so its file may be cut off or damaged. "
                "Download or export it again. GDAL says: {message}",
                message=message,
            )
        self.notices.append(message)

    def build_refusal(self, text: str, /, **values: object) -> QgsProcessingException:
        """Build a refusal whose message names this layer as {layer}."""
        return QgsProcessingException(translate(text, layer=self.name, **values))
