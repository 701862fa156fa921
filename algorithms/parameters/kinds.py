"""Builders for the kinds of parameter in use. Each takes an id, a label and a help text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessing,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

Shape = QgsProcessing.SourceType
UNLIMITED = 1e15  # a double still holds every whole number up to here
# Models that an earlier release saved have no value for these.
ADDED_WITH_DEFAULT = {
    *("TRAVEL_MODE", "STRATEGY", "TRAVEL_DIRECTION", "TOLERANCE", "POINT_TOLERANCE"),
    *("SHORTFALL", "SPREAD", "FERRIES", "TRAFFIC_FACTOR"),
}


def with_help(parameter: Parameter, help_text: str) -> Parameter:
    """Give the parameter a tooltip, and return it."""
    parameter.setHelp(help_text)
    return parameter


def advanced(parameter: Parameter) -> Parameter:
    """Fold the parameter away under “Advanced Parameters”, and return it."""
    parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return parameter


def optional_if_added(parameter: Parameter) -> Parameter:
    """Keep a saved model valid that has no value for this parameter, and return the parameter.

    Before QGIS 3.34, the model designer looks only at the optional flag, and not at the default.
    """
    if parameter.name() in ADDED_WITH_DEFAULT and Qgis.QGIS_VERSION_INT < 33400:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagOptional)
    return parameter


def section(title: str, parameters: Iterable[Parameter]) -> list[Parameter]:
    """Fold the parameters away under a title of their own, and return them.

    `dialog.py` draws the section in QGIS 3, and `standard_dialog.py` makes it advanced in QGIS 4.
    """
    parameters = list(parameters)
    for parameter in parameters:
        parameter.setMetadata({**parameter.metadata(), "section": title})
    return parameters


def get_section(parameter: Parameter) -> str:
    """Return the title that the parameter is folded under, or an empty text."""
    return parameter.metadata().get("section", "")


def layer(
    name: str, label: str, help_text: str, *, optional: bool = False, shape: Any = Shape.TypeVector
) -> Parameter:
    """Define an input layer. By default it has any geometry, or columns of coordinates."""
    source = QgsProcessingParameterFeatureSource(name, label, [shape], optional=optional)
    return with_help(source, help_text)


def field(name: str, label: str, help_text: str, parent: str) -> Parameter:
    """Define an optional field.

    It may be of any type, as spreadsheets often hold numbers as text.
    """
    column = QgsProcessingParameterField(
        name, label, parentLayerParameterName=parent, optional=True
    )
    return with_help(column, help_text)


def text(name: str, label: str, help_text: str) -> Parameter:
    """Define an optional line of text."""
    return with_help(QgsProcessingParameterString(name, label, optional=True), help_text)


def integer(
    name: str, label: str, help_text: str, default: int | None, span: tuple[int, int]
) -> Parameter:
    """Define a whole number within `span`. It is optional unless it has a default."""
    kind = QgsProcessingParameterNumber.Type.Integer
    return with_help(
        QgsProcessingParameterNumber(name, label, kind, default, default is None, *span), help_text
    )


def number(
    name: str, label: str, help_text: str, default: float | None = None, most: float = UNLIMITED
) -> Parameter:
    """Define a number from 0 to `most`. It is optional unless it has a default."""
    kind = QgsProcessingParameterNumber.Type.Double
    parameter = QgsProcessingParameterNumber(name, label, kind, default, default is None, 0, most)
    parameter.setMetadata({"widget_wrapper": {"decimals": 2}})
    return with_help(parameter, help_text)


def choice(
    name: str, label: str, help_text: str, options: list[str], default: int | None = 0
) -> Parameter:
    """Define a list of options, which is optional unless it has a default.

    Saved models store the index, so only ever append an option.
    """
    return with_help(
        QgsProcessingParameterEnum(name, label, options, False, default, default is None), help_text
    )


def sink(name: str, label: str, help_text: str, shape: Any, *, on: bool = False) -> Parameter:
    """Define an output layer. It is skipped by default unless `on` is true."""
    output = QgsProcessingParameterFeatureSink(
        name, label, shape, optional=True, createByDefault=on
    )
    return with_help(output, help_text)
