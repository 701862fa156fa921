"""The layout for Processing's standard dialog, in which QGIS 4 shows the algorithms.

That dialog knows no sections. It folds the inputs that are flagged as advanced into one box, and
shows every output whatever its flags.
"""

from __future__ import annotations

from qgis.core import QgsProcessingParameterDefinition as Parameter

from .kinds import advanced, get_section

# These are in a section, but a new user must see at once that trips can follow roads.
ALWAYS_SHOWN = {"NETWORK", "TRAVEL_MODE", "STRATEGY"}


def arrange_for_standard_dialog(parameters: list[Parameter]) -> list[Parameter]:
    """Flag the inputs of every section as advanced, and put the more common ones first.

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
