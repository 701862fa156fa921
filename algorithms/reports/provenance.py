"""What made a report, so that its reader can repeat the run."""

from __future__ import annotations

from collections.abc import Sequence
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path

from qgis.core import (
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSource,
)

from ...i18n import tr
from ..inputs import MatrixInput, Mode, RoadsInput
from ..parameters import travel
from ..parameters.arguments import Arguments
from ..reading.layers.opening import choice_of, layer_of, title_of
from ..reading.layers.sources import Check
from ..reading.layers.values import as_text
from ..reading.study import Study


@dataclass(frozen=True)
class Provenance:
    """The algorithm, its settings, and what it has warned of."""

    title: str
    algorithm: str  # its id
    version: str
    settings: list[tuple[str, str, str]]  # each a label, an id and a value
    warnings: Sequence[str] = ()  # the log's own list, which grows as the run goes on

    def list_relevant_settings(self, study: Study) -> list[tuple[str, str, str]]:
        """List the settings that played a part in this study."""
        idle = _find_idle_parameters(study)
        return [row for row in self.settings if row[1] not in idle]


def record_provenance(arguments: Arguments) -> Provenance:
    """Record the settings before the run, while the layers and the provider still exist."""
    algorithm = arguments.algorithm
    return Provenance(
        algorithm.displayName(), algorithm.id(), _read_version(), _list_settings(arguments)
    )


def _find_idle_parameters(study: Study) -> set[str]:
    """Find the parameters that cannot have changed this study's answer, whatever their values."""
    inputs = study.inputs
    roads = inputs.travel if isinstance(inputs.travel, RoadsInput) else None
    needs = [
        (roads, [each.name() for each in travel.roads()]),
        (roads and roads.fastest, ["SPEED_FIELD", "DEFAULT_SPEED"]),
        (roads and roads.fastest and roads.mode is Mode.DRIVING, ["TRAFFIC_FACTOR"]),
        (roads and roads.direction_field, travel.DIRECTION_VALUES),
        (isinstance(inputs.travel, MatrixInput), [each.name() for each in travel.matrix()]),
        (inputs.capped, ["SHORTFALL", "LOAD_FIELD"]),
        (inputs.has_coverage_target, ["TARGET_SHARE"]),
        (inputs.fixed, ["FIXED_NAME_FIELD"]),
        (inputs.candidates, ["CANDIDATE_NAME_FIELD"]),
        (inputs.proposed, ["PROPOSED_NAME_FIELD"]),
        (study.demand.shapes, ["SPREAD"]),
    ]
    return {name for given, names in needs if not given for name in names}


def _read_version() -> str:
    """Read the plugin's version from its metadata."""
    metadata = ConfigParser()
    metadata.read(Path(__file__).parents[2] / "metadata.txt", encoding="utf-8")
    return metadata["general"]["version"]


def _list_settings(arguments: Arguments) -> list[tuple[str, str, str]]:
    """List the label, id and value of every input parameter that has a value."""
    rows = []
    for definition in arguments.algorithm.parameterDefinitions():
        name = definition.name()
        if definition.isDestination() or not arguments.has(name):
            continue
        if isinstance(definition, QgsProcessingParameterFeatureSource):
            value = _describe_layer(arguments, name)
        elif isinstance(definition, QgsProcessingParameterEnum):
            index = arguments.choice(name)
            value = f"{index}: {definition.options()[index]}"
        elif isinstance(definition, QgsProcessingParameterBoolean):
            value = "true" if arguments.boolean(name) else "false"  # as qgis_process takes it
        else:
            value = as_text(arguments.value(name))
        rows.append((definition.description(), name, value))
    return rows


def _describe_layer(arguments: Arguments, name: str) -> str:
    """Give a layer's name, CRS and filters. Its source is left out, as it may hold a password."""
    layer, choice = layer_of(arguments, name), choice_of(arguments, name)
    if layer is None:
        return ""
    filters = (layer.subsetString(), choice.expression)
    facts = [
        layer.crs().authid(),
        *(tr("filter: {filter}", filter=each) for each in filters if each),
    ]
    if choice.selected:
        facts.append(tr("selected features only"))
    if choice.limit is not None:
        facts.append(tr("the first {count} features", count=choice.limit))
    if choice.invalid == Check.GeometrySkipInvalid:
        facts.append(tr("without invalid geometries"))
    return "; ".join(filter(None, [title_of(layer), *facts]))
