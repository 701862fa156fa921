"""Builds each kind of parameter from an id, a label and a help text, and sorts them into boxes."""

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
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterRasterLayer,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

Shape = QgsProcessing.SourceType
UNLIMITED = 1e15  # A double still holds every whole number up to here.
# Models that an earlier release saved have no value for these.
ADDED_WITH_DEFAULT = {
    *("TRAVEL_MODE", "STRATEGY", "TRAVEL_DIRECTION", "TOLERANCE", "POINT_TOLERANCE"),
    *("SHORTFALL", "SPREAD", "FERRIES", "TRAFFIC_FACTOR", "BACKUP_WORTH"),
}
# These are in a section, but a new user must see at once that trips can follow roads.
ALWAYS_SHOWN = {"NETWORK", "TRAVEL_MODE", "STRATEGY"}


def with_help(parameter: Parameter, help_text: str) -> Parameter:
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


def section(
    title: str, usual: Iterable[Parameter] = (), rare: Iterable[Parameter] = ()
) -> list[Parameter]:
    """Fold the parameters away under a title of their own. The `rare` ones are also advanced."""
    parameters = [*usual, *map(advanced, rare)]
    for parameter in parameters:
        parameter.setMetadata({**parameter.metadata(), "section": title})
    return parameters


def get_section(parameter: Parameter) -> str:
    """Return the title that the parameter is folded under, or an empty text."""
    return parameter.metadata().get("section", "")


def arrange_for_standard_dialog(parameters: list[Parameter]) -> list[Parameter]:
    """Flag the inputs of every section as advanced, and put the more common ones first.

    QGIS 4 shows the algorithms in Processing's standard dialog, which knows no sections.
    A section is common if not all of it was advanced already. So the candidate sites and the
    capacity are at the top of the box, and not below the details of roads.
    """
    inputs = [each for each in parameters if not each.isDestination()]
    common = {get_section(each) for each in inputs if get_section(each) and not _is_advanced(each)}
    inputs.sort(key=lambda each: _is_advanced(each) and get_section(each) not in common)
    for parameter in inputs:
        if get_section(parameter) and parameter.name() not in ALWAYS_SHOWN:
            advanced(parameter)
    return [*inputs, *(each for each in parameters if each.isDestination())]


def _is_advanced(parameter: Parameter) -> bool:
    return bool(parameter.flags() & Parameter.Flag.FlagAdvanced)


def layer(name: str, label: str, help_text: str, *shapes: Any, required: bool = False) -> Parameter:
    """Define an input layer. Without `shapes` it has any geometry, or columns of coordinates."""
    types = list(shapes) or [Shape.TypeVector]
    source = QgsProcessingParameterFeatureSource(name, label, types, optional=not required)
    return with_help(source, help_text)


def raster(name: str, label: str, help_text: str) -> Parameter:
    """Define an optional input raster."""
    return with_help(QgsProcessingParameterRasterLayer(name, label, optional=True), help_text)


def field(name: str, label: str, help_text: str, parent: str) -> Parameter:
    """Define an optional field.

    It may be of any type, as spreadsheets often hold numbers as text.
    """
    column = QgsProcessingParameterField(
        name, label, parentLayerParameterName=parent, optional=True
    )
    return with_help(column, help_text)


def integer(
    name: str, label: str, help_text: str, default: int | None, span: tuple[int, int]
) -> Parameter:
    """Define a whole number within `span`. It is optional unless it has a default."""
    kind = QgsProcessingParameterNumber.Type.Integer
    return with_help(
        QgsProcessingParameterNumber(name, label, kind, default, default is None, *span), help_text
    )


def number(
    name: str,
    label: str,
    help_text: str,
    default: float | None = None,
    most: float = UNLIMITED,
    decimals: int = 2,
) -> Parameter:
    """Define a number from 0 to `most`. It is optional unless it has a default."""
    kind = QgsProcessingParameterNumber.Type.Double
    parameter = QgsProcessingParameterNumber(name, label, kind, default, default is None, 0, most)
    parameter.setMetadata({"widget_wrapper": {"decimals": decimals}})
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


def sink(
    name: str, label: str, help_text: str, shape: Any = Shape.TypeVector, *, on: bool = True
) -> Parameter:
    """Define an output layer. Without `shape` it is a table. Unless `on`, it is skipped."""
    output = QgsProcessingParameterFeatureSink(
        name, label, shape, optional=True, createByDefault=on
    )
    return with_help(output, help_text)


def raster_sink(name: str, label: str, help_text: str) -> Parameter:
    """Define an optional output raster."""
    return with_help(QgsProcessingParameterRasterDestination(name, label, optional=True), help_text)
