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


def explained(parameter: Parameter, help_text: str) -> Parameter:
    """The parameter, with its tooltip."""
    parameter.setHelp(help_text)
    return parameter


def advanced(parameter: Parameter) -> Parameter:
    """The parameter, folded away under “Advanced Parameters”."""
    parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return parameter


def optional_if_added(parameter: Parameter) -> Parameter:
    """The parameter, such that a saved model without a value for it stays valid.

    The model designer of older releases of QGIS looks at this flag alone, and not at the default.
    """
    if parameter.name() in ADDED_WITH_DEFAULT and Qgis.QGIS_VERSION_INT < 33400:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagOptional)
    return parameter


def section(title: str, parameters: Iterable[Parameter]) -> list[Parameter]:
    """The parameters, folded away under a title of their own.

    `dialog.py` draws the section in QGIS 3, and `standard_dialog.py` makes it advanced in QGIS 4.
    """
    parameters = list(parameters)
    for parameter in parameters:
        parameter.setMetadata({**parameter.metadata(), "section": title})
    return parameters


def section_of(parameter: Parameter) -> str:
    """The title that the parameter is folded under, if any."""
    return parameter.metadata().get("section", "")


def layer(
    name: str, label: str, help_text: str, *, optional: bool = False, shape: Any = Shape.TypeVector
) -> Parameter:
    """By default, features of any geometry, or a table that may have columns of coordinates."""
    source = QgsProcessingParameterFeatureSource(name, label, [shape], optional=optional)
    return explained(source, help_text)


def field(name: str, label: str, help_text: str, parent: str) -> Parameter:
    """An optional field of any type: spreadsheets often hold their numbers as text."""
    column = QgsProcessingParameterField(
        name, label, parentLayerParameterName=parent, optional=True
    )
    return explained(column, help_text)


def text(name: str, label: str, help_text: str) -> Parameter:
    """An optional line of text."""
    return explained(QgsProcessingParameterString(name, label, optional=True), help_text)


def integer(
    name: str, label: str, help_text: str, default: int | None, span: tuple[int, int]
) -> Parameter:
    """A whole number within `span`, optional unless it has a default."""
    kind = QgsProcessingParameterNumber.Type.Integer
    return explained(
        QgsProcessingParameterNumber(name, label, kind, default, default is None, *span), help_text
    )


def number(
    name: str, label: str, help_text: str, default: float | None = None, most: float = UNLIMITED
) -> Parameter:
    """A number from 0 to `most`, optional unless it has a default."""
    kind = QgsProcessingParameterNumber.Type.Double
    parameter = QgsProcessingParameterNumber(name, label, kind, default, default is None, 0, most)
    parameter.setMetadata({"widget_wrapper": {"decimals": 2}})
    return explained(parameter, help_text)


def choice(
    name: str, label: str, help_text: str, options: list[str], default: int | None = 0
) -> Parameter:
    """One of several options, optional without a default. Models store the index: only append."""
    return explained(
        QgsProcessingParameterEnum(name, label, options, False, default, default is None), help_text
    )


def sink(name: str, label: str, help_text: str, shape: Any, *, on: bool = False) -> Parameter:
    """An output layer that can be skipped, and is unless `on`."""
    output = QgsProcessingParameterFeatureSink(
        name, label, shape, optional=True, createByDefault=on
    )
    return explained(output, help_text)
