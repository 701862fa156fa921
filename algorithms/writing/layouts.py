"""An output's fields and geometry, and what must change for a store to hold them."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsExpressionContext,
    QgsFeature,
    QgsFeatureStore,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsRemappingProxyFeatureSink,
    QgsRemappingSinkDefinition,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QByteArray, QMetaType

from ..parameters.ranges import is_blank
from .fields import fields_of, unused_name
from .formats import Format

Features = Generator[QgsFeature, None, None]
Rows = Generator[list[QgsFeature], None, None]
Batches = Iterable[list[QgsFeature]]  # fleeting: to keep more than BATCHES_KEPT, see `gathered`


@dataclass(frozen=True)
class Layout:
    """An output's fields and geometry."""

    fields: QgsFields
    shape: Any = QgsWkbTypes.Type.NoGeometry
    crs: QgsCoordinateReferenceSystem = field(default_factory=QgsCoordinateReferenceSystem)
    key: str = ""  # a field that is sure to hold unique whole numbers

    @property
    def spatial(self) -> bool:
        """Whether it has geometry."""
        return bool(self.shape != QgsWkbTypes.Type.NoGeometry)


def fitted(layout: Layout, batches: Batches, kind: Format) -> tuple[Layout, Batches]:
    """The same rows, with fields renamed or turned into text where the format needs it."""
    fields, as_text = QgsFields(), []
    for index, old in enumerate(layout.fields):
        name = re.sub(r"[^\0-\x7f]", "_", old.name()) if kind.ascii_names else old.name()
        if not kind.tells_case and name.casefold() in map(str.casefold, fields.names()):
            name = unused_name(name, [*layout.fields.names(), *fields.names()])
        if _holds(kind, old):
            new = QgsField(old)
            new.setName(name)
        else:
            new = fields_of({name: str}).at(0)
            as_text.append(index)
        fields.append(new)
    return replace(layout, fields=fields), _with_text(batches, as_text)


def counting_long_texts(
    layout: Layout, batches: Batches, longest: int, counts: Counter[str]
) -> Batches:
    """The same rows. Values of more than `longest` bytes are added to `counts`, by field."""
    columns = [
        (index, each.name()) for index, each in enumerate(layout.fields) if not each.isNumeric()
    ]
    for batch in batches:
        for index, name in columns:
            texts = [value for value in map(itemgetter(index), batch) if type(value) is str]
            counts[name] += sum(size > longest for size in map(len, map(str.encode, texts)))
        yield batch


def remapped(
    layout: Layout,
    batches: Batches,
    mapping: QgsRemappingSinkDefinition,
    contexts: tuple[QgsExpressionContext, QgsCoordinateTransformContext],
) -> tuple[Layout, Batches]:
    """The rows in the fields, geometry and CRS of the layer that they are appended to."""
    mapping = QgsRemappingSinkDefinition(mapping)
    mapping.setSourceCrs(layout.crs)
    expressions = QgsExpressionContext(contexts[0])
    expressions.setFields(layout.fields)

    def rows() -> Iterator[list[QgsFeature]]:
        for batch in batches:
            for feature in batch:
                feature.setFields(layout.fields, False)
            sink = QgsRemappingProxyFeatureSink(mapping, mapped := QgsFeatureStore())
            sink.setExpressionContext(expressions)
            sink.setTransformContext(contexts[1])
            sink.addFeatures(batch)
            yield mapped.features()

    return layout_of(mapping), rows()


def gathered(batches: Batches) -> list[list[QgsFeature]]:
    """Copies that last."""
    return [list(map(QgsFeature, batch)) for batch in batches]


def layout_of(mapping: QgsRemappingSinkDefinition) -> Layout:
    """That of the rows which are appended to a layer."""
    fields, crs = mapping.destinationFields(), mapping.destinationCrs()
    return Layout(fields, mapping.destinationWkbType(), crs)


def _holds(kind: Format, column: QgsField) -> bool:
    if column.typeName() in ("geometry", "geography"):  # a table's second geometry column
        return False
    needs = {
        QMetaType.Type.QVariantMap: kind.holds_json,
        QMetaType.Type.QByteArray: kind.holds_bytes,
    }
    return needs.get(column.type(), True)


def _with_text(batches: Batches, columns: list[int]) -> Batches:
    for batch in batches:
        for column in columns:
            for feature in batch:
                feature[column] = _text(feature[column])
        yield batch


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, QgsGeometry):
        return str(value.asWkt()) or None
    if is_blank(value):
        return None
    if isinstance(value, QByteArray):
        return str(value.data().hex())
    return json.dumps(value, ensure_ascii=False, default=_text)
