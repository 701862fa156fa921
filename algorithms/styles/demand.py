"""The look of the demand: the center by colour, the weight by size, and who is left out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from qgis.core import (
    QgsExpression,
    QgsProperty,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ...core.arrays import NO_CENTER
from ...i18n import tr
from ..outcome import Outcome
from ..reading.demand import DemandLayer
from ..reading.layers.values import PLAIN
from ..reading.study import Study
from . import symbols
from .categories import MOST_UNFOLDED, Painter, by_center, can_show, column, draw_in_order
from .legend import Legend
from .loading import Height, Style

Kind = QgsWkbTypes.GeometryType
SMALLEST_DOT, LARGEST_DOT, SMALLEST_CROSS = 0.5, 7.0, 1.4  # mm
MOST_LARGE_DOTS = 20_000  # more are too small to need an outline, and slow to sort by size
DOT_OPACITY = 0.75  # of the whole layer, so that centers show through even from underneath
COVERED_SHARE = 0.5  # of a shape, from which it is drawn as covered
UNCOVERED, UNSERVED = -1, -2  # their categories, beside the centers' numbers
KEPT_OF_A_NAME = 3  # letters that survive when a Shapefile cuts it to 10 bytes and numbers it


class Looks(NamedTuple):
    """The symbols for one kind of geometry."""

    served: Painter
    uncovered: QgsSymbol
    unserved: QgsSymbol


@dataclass(frozen=True)
class Weight:
    """The field that sizes the dots."""

    name: str
    offset: int  # how many columns before CLUSTER_ID it is
    decimal_comma: bool
    heaviest: float
    largest: float  # the size of that one's dot

    def value(self, layer: QgsVectorLayer, id_field: str) -> str | None:
        """As an expression. The field is known by its place, since a format may rename it."""
        fields = layer.fields()
        index = fields.lookupField(id_field) - self.offset
        start = self.name[:KEPT_OF_A_NAME].casefold()
        if index < 0 or not fields.at(index).name().casefold().startswith(start):
            index = fields.lookupField(self.name)
        if index < 0:
            return None
        value = column(layer, fields.at(index).name())
        if not fields.at(index).isNumeric():
            mark, plain = "," if self.decimal_comma else ".", f"^({PLAIN.pattern})$"
            digits = f"replace(regexp_replace({value}, '[^0-9eE{mark}-]', ''), ',', '.')"
            is_plain = f"regexp_match(trim({value}), {QgsExpression.quotedString(plain)})"
            value = f"try(to_real(if({is_plain}, trim({value}), {digits})), 0)"
        return f"coalesce({value}, 0)"

    def size(self, value: str, smallest: float) -> QgsProperty:
        """A dot's area is in proportion to its weight."""
        return QgsProperty.fromExpression(
            f"max({self.largest:.2f} * sqrt({value} / {self.heaviest!r}), {smallest})"
        )


def demand_style(study: Study, outcome: Outcome, legend: Legend, names: Mapping[str, str]) -> Style:
    """`names` says what the added fields are called. They follow the demand's own."""
    count, distance = len(study.demand.xy), study.inputs.service_distance
    size = min(max(10 / count**0.23, 0.6), 3.0)
    weight, id_field = _weight(study.demand, size), names["CLUSTER_ID"]
    beyond = (
        "" if distance is None else tr("Beyond {distance}", distance=study.unit.text(distance, 6))
    )
    covered_field = names["COVERED"] if beyond else id_field
    unserved = bool((outcome.after.features.labels == NO_CENTER).any())

    def apply(layer: QgsVectorLayer) -> None:
        if not can_show(layer, id_field, covered_field):
            return
        number, looks = column(layer, id_field), _looks(layer, size, count)
        renderer = by_center(legend, number, looks.served)
        if beyond:
            short, rest = (
                f"{column(layer, covered_field)} < {COVERED_SHARE}",
                renderer.classAttribute(),
            )
            renderer.setClassAttribute(f"if({short}, {UNCOVERED}, {rest})")
            renderer.addCategory(QgsRendererCategory(UNCOVERED, looks.uncovered, beyond))
        if unserved:
            rest = renderer.classAttribute()
            renderer.setClassAttribute(f"if({number} IS NULL, {UNSERVED}, {rest})")
            renderer.addCategory(QgsRendererCategory(UNSERVED, looks.unserved, tr("No center")))
        points = layer.geometryType() == Kind.PointGeometry
        if points and weight is not None and (value := weight.value(layer, id_field)):
            for index, category in enumerate(renderer.categories()):
                symbol = category.symbol().clone()
                smallest = SMALLEST_CROSS if category.value() == UNSERVED else SMALLEST_DOT
                symbol.setDataDefinedSize(weight.size(value, smallest))
                renderer.updateCategorySymbol(index, symbol)
            if count <= MOST_LARGE_DOTS:
                draw_in_order(renderer, value, rising=False)
        layer.setRenderer(renderer)
        layer.setOpacity(DOT_OPACITY if points else 1)

    polygons = QgsWkbTypes.geometryType(study.demand.source.shape) == Kind.PolygonGeometry
    unfolded = bool(beyond or unserved) and len(legend.names) <= MOST_UNFOLDED
    return Style(apply, Height.POLYGONS if polygons else Height.DEMAND, unfolded)


def _weight(demand: DemandLayer, size: float) -> Weight | None:
    """None if all weigh the same. The mean dot is `size`, unless the largest would be huge."""
    index, weights, fields = demand.columns[0], demand.weights, demand.source.fields
    if index is None or weights.min() == (heaviest := float(weights.max())):
        return None
    largest = min(size / float(np.sqrt(weights / heaviest).mean()), LARGEST_DOT)
    name, comma = fields.at(index).name(), demand.source.decimal_comma
    return Weight(name, len(fields) - index, comma, heaviest, largest)


def _looks(layer: QgsVectorLayer, size: float, count: int) -> Looks:
    if layer.geometryType() == Kind.PolygonGeometry:
        # See-through, so that lines show even in a project that has them underneath.
        return Looks(
            lambda colour, _: symbols.fill(colour, 0.5, symbols.darker(colour), 0.1),
            symbols.hatched(symbols.GREY, (45,)),
            symbols.hatched(symbols.ALERT, (45, 135)),
        )
    if layer.geometryType() == Kind.LineGeometry:
        return Looks(
            lambda colour, _: symbols.line(colour, 0.6),
            symbols.line(symbols.GREY, 0.3, pattern="dash"),
            symbols.line(symbols.ALERT, 0.5, pattern="dot"),
        )
    return Looks(
        lambda colour, _: symbols.dot(colour, size, outlined=count <= MOST_LARGE_DOTS),
        symbols.ring(size),
        symbols.cross(max(size, SMALLEST_CROSS)),
    )
