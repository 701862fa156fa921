"""Creating one output layer, and making sure that every row arrived."""

from __future__ import annotations

import math
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureSink,
    QgsFields,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsWkbTypes,
)
from qgis.PyQt import sip

from ...core.progress import Progress
from ...i18n import tr
from ..reading.sources import BATCH
from ..wording import amount
from .destinations import Destination

Features = Generator[QgsFeature, None, None]


@dataclass(frozen=True)
class Layout:
    """An output's fields and geometry."""

    fields: QgsFields
    shape: Any = QgsWkbTypes.Type.NoGeometry
    crs: QgsCoordinateReferenceSystem = field(default_factory=QgsCoordinateReferenceSystem)
    options: list[str] = field(default_factory=list)  # GDAL's layer creation options


def write_sink(
    destination: Destination,
    layout: Layout,
    features: Features,
    context: QgsProcessingContext,
    progress: Progress,
) -> str:
    """Write an output, and return where it is."""
    progress()
    algorithm, name = destination.algorithm, destination.name
    title, store = destination.title, destination.store
    parameters = {name: _target(destination, layout)}
    sink, identifier = algorithm.parameterAsSink(
        parameters,
        name,
        context,
        layout.fields,
        layout.shape,
        layout.crs,
        layerOptions=layout.options,
    )
    if sink is None:
        raise QgsProcessingException(algorithm.invalidSinkError(parameters, name))
    try:
        written = _add_all(
            sink, features, title, progress, overlap=bool(store.path and not store.table)
        )
    finally:
        features.close()  # lets go of the input
        sip.delete(sink)  # a file is complete, and unlocked, only once its writer is gone
    if written and (stored := _stored(context, identifier)) < written:
        cause = tr(
            "it holds {stored} of {written} rows", stored=amount(stored), written=amount(written)
        )
        raise _failure(title, cause)
    return identifier


def _add_all(
    sink: QgsFeatureSink, features: Features, title: str, progress: Progress, *, overlap: bool
) -> int:
    """Write in batches, and count.

    With `overlap`, GDAL writes one batch on a second thread while Python prepares the next.
    That is for plain files only: some databases tie a connection to its thread.
    """

    def add(batch: list[QgsFeature]) -> int:
        if not sink.addFeatures(batch, QgsFeatureSink.Flag.FastInsert):
            raise _failure(title, sink.lastError())
        return len(batch)

    written = 0
    pending: list[Future[int]] = []
    with ThreadPoolExecutor(1) as writer:
        while batch := list(islice(features, BATCH)):
            progress()
            written += sum(job.result() for job in pending)
            if overlap:
                pending = [writer.submit(add, batch)]
            else:
                written += add(batch)
        written += sum(job.result() for job in pending)
    if not sink.flushBuffer():
        raise _failure(title, sink.lastError())
    return written


def _target(destination: Destination, layout: Layout) -> QgsProcessingOutputLayerDefinition:
    """The destination with its options. QGIS's default encoding, the system's, can lose letters."""
    target = QgsProcessingOutputLayerDefinition(destination.target)
    # A table in an existing file takes its layer options from here, a new file from the call.
    options = {"fileEncoding": "UTF-8", "layerOptions": layout.options}
    target.createOptions = {**target.createOptions, **options}
    return target


def _stored(context: QgsProcessingContext, identifier: str) -> float:
    """Count the rows that are really there: writers report no failure of their last commit."""
    if identifier.lower().endswith(".sql"):  # a dump, which nothing here can read
        return math.inf
    if shapefile := identifier.lower().endswith(".shp"):
        identifier = identifier[:-4] + ".shp"  # as GDAL spells it
    # A context of its own opens the output afresh, where the project may hold an older copy.
    fresh = QgsProcessingContext()
    layer = context.getMapLayer(identifier)
    if layer is None or layer.id() != identifier:
        layer = QgsProcessingUtils.mapLayerFromString(identifier, fresh)
    stored = 0 if layer is None else max(int(layer.featureCount()), 0)
    # A Shapefile counts its shapes, and its table may have been cut short.
    if stored and shapefile and not layer.getFeature(stored - 1).attributes():
        return sum(1 for feature in layer.getFeatures() if feature.attributes())
    return stored


def _failure(title: str, cause: str) -> QgsProcessingException:
    return QgsProcessingException(
        tr(
            "Output “{output}” could not be written in full: {cause}. Check that the disk has room "
            "and that the format can hold the data.",
            output=title,
            cause=cause.strip().rstrip("."),
        )
    )
