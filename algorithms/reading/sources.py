"""Opening an input layer, and going through its features in batches."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsMapLayer,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QUrl, QUrlQuery

from ...core.progress import Progress
from ...i18n import tr
from ..messages.wording import amount, quoted
from ..parameters.ranges import given

if TYPE_CHECKING:
    from ..run import Run

BATCH = 2048


@dataclass(frozen=True)
class Source:
    """An input as QGIS shows it: with its filter, selection, joins and unsaved edits."""

    features: QgsProcessingFeatureSource
    layer: QgsVectorLayer | None
    most: int  # the stated limit

    @property
    def name(self) -> str:
        """The layer's name, for messages."""
        return title_of(self.layer) if self.layer is not None else str(self.features.sourceName())

    def column(self, name: str) -> int | None:
        """The index of a field that a parameter names, or None if it names none."""
        if not name:
            return None
        fields = self.features.fields()
        if (index := fields.lookupField(name)) < 0:
            raise QgsProcessingException(
                tr(
                    "Layer “{layer}” has no field “{field}”. Choose one of its fields: {fields}.",
                    layer=self.name,
                    field=name,
                    fields=quoted(fields.names()),
                )
            )
        return int(index)

    def batches(self, columns: list[int] | None, progress: Progress) -> Iterator[list[QgsFeature]]:
        """The features with some or all of their fields. Invalid geometry is let through."""
        request = QgsFeatureRequest()
        if columns is not None:
            request.setSubsetOfAttributes(columns)
        expected, done = self.features.featureCount(), 0  # negative where a source cannot count
        lenient = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        # An open iterator holds one of a file's few connections, even from inside a traceback.
        with closing(self.features.getFeatures(request, lenient)) as stream:
            while batch := list(islice(stream, BATCH)):
                done += len(batch)
                progress(done / expected if expected > 0 else 0)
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


def open_source(run: Run, name: str, most: int) -> Source:
    """The input that a parameter names. It must have geometry."""
    features = run.algorithm.parameterAsSource(run.parameters, name, run.context)
    if features is None:
        raise QgsProcessingException(run.algorithm.invalidSourceError(run.parameters, name))
    source = Source(features, layer_of(run, name), most)
    if source.layer is not None and not source.layer.isValid():
        raise QgsProcessingException(
            tr(
                "QGIS cannot read layer “{layer}”. Check its data source; in a text file, check "
                "the coordinate fields and any lines above the header.",
                layer=source.name,
            )
        )
    if features.wkbType() == QgsWkbTypes.Type.NoGeometry:
        raise QgsProcessingException(
            tr(
                "“{layer}” is a table without geometry. Load it as points with Layer > Add Layer > "
                "Add Delimited Text Layer, or run “Create points layer from table”. With "
                "qgis_process, give it as "
                "delimitedtext://file:///path/to/file.csv?xField=lon&yField=lat&crs=EPSG:4326",
                layer=source.name,
            )
        )
    source.check_size(features.featureCount())
    if source.layer is not None and (hidden := _hidden_rows(source.layer)):
        raise QgsProcessingException(
            tr(
                "QGIS leaves out rows of “{layer}” because it cannot read their coordinates. Rows "
                "left out: {count}. Correct or delete them, or load the file with the right "
                "delimiter and decimal separator. To go on without them, export the layer first.",
                layer=source.name,
                count=amount(hidden),
            )
        )
    return source


def layer_of(run: Run, name: str) -> QgsVectorLayer | None:
    """The layer behind an input parameter."""
    value = given(run.algorithm.parameterDefinition(name), run.parameters, run.context)
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        value = value.source.value(run.context.expressionContext())[0]
    if value is not None and not isinstance(value, QgsMapLayer):
        hint = QgsProcessingUtils.LayerHint.Vector
        value = QgsProcessingUtils.mapLayerFromString(str(value), run.context, True, hint)
    return value


def title_of(layer: QgsVectorLayer) -> str:
    """The layer's name. One opened from a URI has none, or only its file's, so its table helps."""
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    file, table = Path(parts.get("path") or ""), parts.get("layerName") or parts.get("table")
    if table and layer.name() in ("", file.stem):
        return str(table)
    return str(layer.name() or file.name)


def _hidden_rows(layer: QgsVectorLayer) -> int:
    """Rows of a text file that QGIS drops, unseen, because it cannot read their coordinates."""
    if layer.providerType() != "delimitedtext" or layer.subsetString():
        return 0
    url = QUrl.fromEncoded(layer.source().encode())
    query = QUrlQuery(url)
    for key in ("xField", "yField", "wktField", "geomType"):
        query.removeAllQueryItems(key)
    query.addQueryItem("geomType", "none")
    url.setQuery(query)
    table = QgsVectorLayer(url.toEncoded().data().decode(), "", "delimitedtext")
    return max(int(table.featureCount() - layer.featureCount()), 0)
