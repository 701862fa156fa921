"""Adapts an output's fields and features to its destination."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import replace
from operator import itemgetter
from typing import Any

from qgis.core import (
    QgsExpressionContext,
    QgsFeatureStore,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsRemappingProxyFeatureSink,
    QgsRemappingSinkDefinition,
)
from qgis.PyQt.QtCore import QByteArray, QMetaType

from ...i18n import tr
from ..messages.wording import amount
from ..parameters.ranges import is_blank
from .destinations import Destination
from .formats import Format
from .schema import QT_TYPES, Batches, LayerSchema, choose_free_name, is_taken


def map_for_appending(
    schema: LayerSchema, batches: Batches, destination: Destination, context: QgsProcessingContext
) -> Batches:
    """Convert features to the fields, geometry and CRS of the layer that they are appended to."""
    mapping = QgsRemappingSinkDefinition(destination.append)
    mapping.setSourceCrs(schema.crs)
    expressions = QgsExpressionContext(context.expressionContext())
    expressions.setFields(schema.fields)
    for batch in batches:
        for feature in batch:
            feature.setFields(schema.fields, False)
        sink = QgsRemappingProxyFeatureSink(mapping, mapped := QgsFeatureStore())
        sink.setExpressionContext(expressions)
        sink.setTransformContext(context.transformContext())
        sink.addFeatures(batch)
        yield mapped.features()


def fit_to_format(
    schema: LayerSchema, batches: Batches, destination: Destination, feedback: QgsProcessingFeedback
) -> tuple[LayerSchema, Batches]:
    """Rename fields and turn values into text where the format needs it, and tell the user."""
    kind, fields, to_text = destination.format, QgsFields(), []
    for index, old in enumerate(schema.fields):
        name = old.name()
        new = re.sub(r"[^\0-\x7f]", "_", name) if kind.ascii_names else name
        if not kind.case_sensitive and is_taken(new, fields.names()):
            new = choose_free_name(new, [*schema.fields.names(), *fields.names()])
        if kind.ascii_names and not name.isascii():
            feedback.pushInfo(
                tr("This format's names are ASCII, so field {name} is {new}.", name=name, new=new)
            )
        elif new != name:
            feedback.pushInfo(
                tr("This format ignores case, so field {name} is {new}.", name=name, new=new)
            )
        column = QgsField(old)
        column.setName(new)
        if not _supports_type(kind, old):
            column = QgsField(new, QT_TYPES[str])
            to_text.append(index)
        fields.append(column)
    batches = _fit_values(fields, batches, to_text, destination, feedback)
    return replace(schema, fields=fields), batches


def _supports_type(kind: Format, column: QgsField) -> bool:
    if column.typeName() in ("geometry", "geography"):  # This is a second geometry column.
        return False
    if column.type() == QMetaType.Type.QVariantMap:
        return kind.holds_json
    return kind.holds_bytes or column.type() != QMetaType.Type.QByteArray


def _fit_values(
    fields: QgsFields,
    batches: Batches,
    to_text: list[int],
    destination: Destination,
    feedback: QgsProcessingFeedback,
) -> Batches:
    """Turn the fields at `to_text` into text, and warn of texts that the format will cut short."""
    longest, too_long = destination.format.longest_text, Counter[int]()
    limited = [index for index, each in enumerate(fields) if longest and not each.isNumeric()]
    for batch in batches:
        for index in to_text:
            for feature in batch:
                feature[index] = _convert_to_text(feature[index])
        for index in limited:
            texts = [value for value in map(itemgetter(index), batch) if type(value) is str]
            too_long[index] += sum(size > longest for size in map(len, map(str.encode, texts)))
        yield batch
    for index, count in (+too_long).items():  # The plus sign drops the counts of 0.
        feedback.pushWarning(
            tr(
                "Values of field “{field}” that are cut short in output “{output}”: {count}. "
                "Its format holds {longest} bytes of text. A GeoPackage keeps them whole.",
                field=fields.at(index).name(),
                output=destination.title,
                count=amount(count),
                longest=longest,
            )
        )


def _convert_to_text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, QgsGeometry):
        return str(value.asWkt()) or None
    if is_blank(value):
        return None
    if isinstance(value, QByteArray):
        return str(value.data().hex())
    return json.dumps(value, ensure_ascii=False, default=_convert_to_text)
