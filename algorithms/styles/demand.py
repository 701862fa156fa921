"""The style of the demand: colour shows the center, size the weight, and shape who is left out."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Callable, Protocol

import numpy as np
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsProperty,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ...core.arrays import NO_CENTER, Floats
from ...i18n import tr
from ..reading.layers.values import PLAIN_NUMBER
from ..reading.study import Study
from ..results.figures import format_backup_distance, format_service_distance
from ..results.outcome import Outcome
from . import symbols
from .legend import INK, MOST_UNFOLDED, Legend, SymbolMaker
from .loading import StackOrder, Style

GeometryType, quote = QgsWkbTypes.GeometryType, QgsExpression.quotedColumnRef
SMALLEST_DOT, LARGEST_DOT, SMALLEST_CROSS = 0.5, 7.0, 1.4  # These are in millimetres.
MOST_LARGE_DOTS = 20_000  # More dots are too small to need an outline, and slow to sort by size.
DOT_OPACITY = 0.75  # It applies to the whole layer, so centers show even from underneath it.
COVERED_SHARE = 0.5  # A polygon or line is drawn as covered if at least this share of it is.
# These categories stand beside those of the centers' ids.
UNCOVERED, UNSERVED, NO_BACKUP = -1, -2, -3
KEPT_OF_A_NAME = 3  # So many letters survive when a Shapefile cuts a name to 10 bytes.


class Colouring(Protocol):
    """What the colours of the demand stand for. A `Legend` gives each center its own."""

    @property
    def names(self) -> list[str]: ...
    def categorize(
        self, layer: QgsVectorLayer, make_symbol: SymbolMaker, center_id: str
    ) -> None: ...


def build_demand_output_style(
    study: Study, outcome: Outcome, legend: Legend, names: Mapping[str, str]
) -> Style:
    """Style the demand output. `names` gives the names that the added fields have in it."""
    unserved = bool((outcome.after.features.labels == NO_CENTER).any())
    weight = partial(write_weight_expression, study, names["CLUSTER_ID"])
    return build_demand_style(study, legend, names, study.demand.weights, weight, unserved=unserved)


def build_demand_style(
    study: Study,
    legend: Colouring,
    names: Mapping[str, str],
    weights: Floats,
    express_weight: Callable[[QgsVectorLayer], str],
    *,
    unserved: bool,
) -> Style:
    """Style any layer of demand that has CLUSTER_ID, and COVERED and DIST_2ND where they apply.

    `express_weight` writes the expression that gives a feature's weight, or "" if there is none.
    """
    count, distance, backup = len(weights), study.service_distance, study.backup_distance
    size, id_field = choose_dot_size(count), names["CLUSTER_ID"]

    def apply(layer: QgsVectorLayer) -> None:
        center_id = quote(id_field)
        make_served, special = _choose_symbols(layer, size, count)
        legend.categorize(layer, make_served, center_id)
        renderer = layer.renderer()

        def add_category(condition: str, value: int, title: str) -> None:
            renderer.setClassAttribute(f"if({condition}, {value}, {renderer.classAttribute()})")
            renderer.addCategory(QgsRendererCategory(value, special[value], title))

        # Each category overrules those before it.
        if backup is not None:
            limit = backup + study.problem.resolution
            condition = f"coalesce({quote(names['DIST_2ND'])} > {limit!r}, TRUE)"
            title = tr("No second center within {distance}", distance=format_backup_distance(study))
            add_category(condition, NO_BACKUP, title)
        if distance is not None:
            condition = f"{quote(names['COVERED'])} < {COVERED_SHARE}"
            title = tr("Beyond {distance}", distance=format_service_distance(study))
            add_category(condition, UNCOVERED, title)
        if unserved:
            add_category(f"{center_id} IS NULL", UNSERVED, tr("No center"))
        points = layer.geometryType() == GeometryType.PointGeometry
        if points and np.ptp(weights) and (value := express_weight(layer)):
            _size_by_weight(renderer, value, weights, size)
        layer.setOpacity(DOT_OPACITY if points else 1)

    polygons = QgsWkbTypes.geometryType(study.demand.source.shape) == GeometryType.PolygonGeometry
    order = StackOrder.DEMAND_POLYGONS if polygons else StackOrder.DEMAND
    needed = [
        name for name, given in (("COVERED", distance), ("DIST_2ND", backup)) if given is not None
    ]
    fields = (id_field, *map(names.__getitem__, needed))
    unfolded = bool(needed or unserved) and len(legend.names) <= MOST_UNFOLDED
    return Style(apply, order, fields, unfolded)


def write_weight_expression(study: Study, id_field: str, layer: QgsVectorLayer) -> str:
    """Write the expression for a feature's weight in an output layer, or "" if it has none.

    The field is looked for by its position first, since a file format may have renamed it.
    """
    source, column, fields = study.demand.source, study.demand.columns[0], layer.fields()
    if column is None:
        return ""
    name = source.fields.at(column).name()
    index = fields.lookupField(id_field) - len(source.fields) + column
    start = name[:KEPT_OF_A_NAME].casefold()
    if index < 0 or not fields.at(index).name().casefold().startswith(start):
        index = fields.lookupField(name)
    if index < 0:
        return ""
    value = quote(fields.at(index).name())
    if not fields.at(index).isNumeric():  # Read a text such as “1 200” as the run has read it.
        mark, plain = "," if source.decimal_comma else ".", f"^({PLAIN_NUMBER.pattern})$"
        digits = f"replace(regexp_replace({value}, '[^0-9eE{mark}-]', ''), ',', '.')"
        is_plain = f"regexp_match(trim({value}), {QgsExpression.quotedString(plain)})"
        value = f"try(to_real(if({is_plain}, trim({value}), {digits})), 0)"
    return f"coalesce({value}, 0)"


def choose_dot_size(count: int) -> float:
    """Choose the millimetres of a dot of mean weight. The more dots, the smaller each is."""
    return float(min(max(10 / count**0.23, 0.6), 3.0))


def write_dot_size(
    value: str, weights: Floats, mean_size: float, smallest: float = SMALLEST_DOT
) -> str:
    """Write the expression for the size of a dot whose area follows the expression `value`."""
    heaviest = float(weights.max())
    largest = min(mean_size / float(np.sqrt(weights / heaviest).mean()), LARGEST_DOT)
    return f"max({largest:.2f} * sqrt({value} / {heaviest!r}), {smallest})"


def _size_by_weight(
    renderer: QgsCategorizedSymbolRenderer, value: str, weights: Floats, mean_size: float
) -> None:
    """Make each dot's area proportional to the expression `value`, with small dots on top."""
    dot, cross = (
        write_dot_size(value, weights, mean_size, each) for each in (SMALLEST_DOT, SMALLEST_CROSS)
    )
    for index, category in enumerate(renderer.categories()):
        size = cross if category.value() == UNSERVED else dot
        symbol = category.symbol().clone()
        symbol.setDataDefinedSize(QgsProperty.fromExpression(size))
        renderer.updateCategorySymbol(index, symbol)
    if len(weights) <= MOST_LARGE_DOTS:
        symbols.draw_in_order(renderer, value, rising=False)


def _choose_symbols(
    layer: QgsVectorLayer, size: float, count: int
) -> tuple[SymbolMaker, dict[int, QgsSymbol]]:
    """Choose the symbols of served demand and of the other categories, for the layer's geometry."""
    if layer.geometryType() == GeometryType.PolygonGeometry:
        # The fill is see-through, so that lines show even in a project that has them underneath.
        return lambda colour, _: symbols.make_fill(colour, 0.5, symbols.darken(colour), 0.1), {
            NO_BACKUP: symbols.make_hatching(symbols.darken(symbols.CAUTION), (135,)),
            UNCOVERED: symbols.make_hatching(symbols.GREY, (45,)),
            UNSERVED: symbols.make_hatching(symbols.ALERT, (45, 135)),
        }
    if layer.geometryType() == GeometryType.LineGeometry:
        return lambda colour, _: symbols.make_line(colour, 0.6), {
            NO_BACKUP: symbols.make_line(symbols.darken(symbols.CAUTION), 0.6, pattern="dash"),
            UNCOVERED: symbols.make_line(symbols.GREY, 0.3, pattern="dash"),
            UNSERVED: symbols.make_line(symbols.ALERT, 0.5, pattern="dot"),
        }
    edge = 0.1 if count <= MOST_LARGE_DOTS else 0  # It tells large dots apart where they overlap.
    cross = max(size, SMALLEST_CROSS)

    def make_dot(colour: str, _: bool) -> QgsSymbol:
        return symbols.make_marker("circle", size, colour, symbols.darken(colour), edge)

    return make_dot, {
        NO_BACKUP: symbols.make_marker("triangle", size, symbols.CAUTION, INK, 0.1),
        UNCOVERED: symbols.make_marker("circle", size, "white", INK, min(size / 6, 0.3)),
        UNSERVED: symbols.make_marker("cross2", cross, symbols.ALERT, symbols.ALERT, 0.4),
    }
