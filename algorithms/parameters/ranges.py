"""The documented limits on the size of a run, and the check that numbers are in range."""

from __future__ import annotations

import math
from typing import Any

from qgis.core import (
    NULL,
    QgsExpression,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterNumber,
    QgsProperty,
)

from ...i18n import tr
from ..messages.wording import amount

MOST_DEMAND = 20_000_000
MOST_RASTER_CELLS = 1_000_000_000  # This counts the empty cells too.
MOST_FIXED = 100_000
MOST_COMPETITORS = 5_000  # Each is measured from every place of demand.
MOST_NEW = 5_000
MOST_CANDIDATES = 10_000
MOST_AREAS = 1_000_000
MOST_ZONES = 100_000
MOST_SPREAD = 500_000  # This counts the shapes that are large enough to be sampled.
MOST_COUNTS = 200
MOST_SEGMENTS = 4_500_000
MOST_MATRIX_ROWS = 10_000_000
MOST_TOLERANCE = 100  # Closing gaps of more metres than this would join parallel streets.
MOST_DEMAND_WITH_CAPACITY = 1_000_000
MOST_CENTERS_WITH_CAPACITY = 1_000


def is_blank(value: Any) -> bool:
    """Tell whether a parameter or an attribute is NULL, or nothing but spaces."""
    return value is None or (not value.strip() if isinstance(value, str) else bool(value == NULL))


def evaluate_parameter(
    definition: QgsProcessingParameterDefinition,
    parameters: dict[str, Any],
    context: QgsProcessingContext,
) -> Any:
    """Return a parameter's value or its default, with any expression evaluated. None if blank."""
    value = parameters.get(definition.name())
    if isinstance(value, QgsProcessingOutputLayerDefinition):
        value = value.sink
    if isinstance(value, QgsProperty):
        value = value.value(context.expressionContext())[0]
    if is_blank(value):
        value = definition.defaultValue()
    return None if is_blank(value) else value


def find_invalid_value(
    algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any], context: QgsProcessingContext
) -> str:
    """Word a complaint about the first value that is out of range or missing. Empty if none is."""
    for definition in algorithm.parameterDefinitions():
        if complaint := _check_expression(definition, parameters.get(definition.name()), context):
            return complaint
        if not isinstance(definition, QgsProcessingParameterNumber):
            continue
        value = evaluate_parameter(definition, parameters, context)
        least, most = definition.minimum(), definition.maximum()
        if value is not None and not least <= _to_number(value) <= most:
            return tr(
                "“{parameter}” ({id}) must be a number from {least} to {most}, not {value}.",
                parameter=definition.description(),
                id=definition.name(),
                least=amount(least),
                most=amount(most),
                value=value,
            )
    return ""


def _check_expression(
    definition: QgsProcessingParameterDefinition, value: Any, context: QgsProcessingContext
) -> str:
    """Word a complaint about an expression that fails or gives NULL.

    Without this check, QGIS would silently use the parameter's default.
    """
    if not isinstance(value, QgsProperty) or not value.isActive() or definition.isDestination():
        return ""
    if not is_blank(value.value(context.expressionContext())[0]):
        return ""
    expression = QgsExpression(value.asExpression())
    expression.evaluate(context.expressionContext())
    error = expression.parserErrorString() or expression.evalErrorString()
    optional = definition.flags() & definition.Flag.FlagOptional
    if not error and optional and is_blank(definition.defaultValue()):
        return ""
    return tr(
        "The expression for “{parameter}” ({id}) gives no value: {cause}",
        parameter=definition.description(),
        id=definition.name(),
        cause=error.strip() or tr("{expression} is NULL.", expression=value.asExpression()),
    )


def _to_number(value: Any) -> float:
    """Convert a value to a number, or to NaN. QGIS would read an optional “2km” as 0."""
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan
