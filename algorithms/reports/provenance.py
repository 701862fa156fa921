"""What made a report, so that its reader can repeat the run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...i18n import tr
from ..parameters import travel
from ..parameters.arguments import Arguments
from ..parameters.inputs import MatrixInput, Mode, RoadsInput, TerrainInput
from ..reading.layers.opening import find_layer, name_layer, read_input_options
from ..reading.layers.sources import GeometryCheck
from ..reading.layers.values import as_text
from ..reading.rasters import find_raster_layer, name_raster
from ..reading.study import Study
from .maps.basemap import Basemap, copy_basemaps


class Setting(NamedTuple):
    """One parameter of a run, with its value as text."""

    label: str
    id: str
    value: str


@dataclass(frozen=True)
class Provenance:
    """The algorithm, its settings, and what it has warned of."""

    title: str
    algorithm_id: str
    version: str
    settings: list[Setting]
    report_title: str  # It is empty unless the user has named the report.
    basemaps: list[Basemap]
    warnings: Sequence[str] = ()  # This is the log's own list, which grows as the run goes on.
    warn: Callable[[str], None] = print  # This adds a warning to the log, and so to that list.

    def list_relevant_settings(self, study: Study) -> list[Setting]:
        """List the settings, without those that cannot have changed this study's answer."""
        inputs = study.inputs
        roads = inputs.travel if isinstance(inputs.travel, RoadsInput) else None
        # The parameters on the right count only if the condition on the left holds.
        needs = [
            (roads, [each.name() for each in travel.roads()]),
            (roads and roads.fastest, ["SPEED_FIELD", "DEFAULT_SPEED"]),
            (roads and roads.fastest and roads.mode is Mode.DRIVING, ["TRAFFIC_FACTOR"]),
            (roads and roads.direction_field, travel.DIRECTION_VALUES),
            (isinstance(inputs.travel, MatrixInput), [each.name() for each in travel.matrix()]),
            (inputs.capped, ["SHORTFALL", "LOAD_FIELD"]),
            (inputs.backup_distance is not None, ["BACKUP_WORTH"]),
            (inputs.has_target_share, ["TARGET_SHARE"]),
            (inputs.fixed, ["FIXED_NAME_FIELD"]),
            (inputs.candidates, ["CANDIDATE_NAME_FIELD"]),
            (inputs.proposed, ["PROPOSED_NAME_FIELD"]),
            (study.demand.has_extents, ["SPREAD"]),
        ]
        idle = {name for given, names in needs if not given for name in names}
        if isinstance(inputs.travel, TerrainInput):
            idle -= {"FRICTION", "BARRIERS", "POINT_TOLERANCE"}
        return [row for row in self.settings if row.id not in idle and row.value]


def record_provenance(arguments: Arguments) -> Provenance:
    """Record the settings before the run, while the layers and the provider still exist."""
    algorithm, settings, metadata = arguments.algorithm, [], ConfigParser()
    basemaps = copy_basemaps(arguments) if arguments.has("OUTPUT_HTML_FILE") else []
    for definition in algorithm.parameterDefinitions():
        name, kind = definition.name(), definition.type()
        if definition.isDestination() or not arguments.has(name):
            continue
        if kind == "source":
            value = _describe_layer(arguments, name)
        elif kind == "raster":
            layer = find_raster_layer(arguments, name)
            facts = [name_raster(layer), layer.crs().authid()] if layer else []
            value = "; ".join(filter(None, facts))
        elif kind == "multilayer":
            value = "; ".join(each.name for each in basemaps)
        elif kind == "enum":
            index = arguments.choice(name)
            value = f"{index}: {definition.options()[index]}"
        elif kind == "boolean":
            value = "true" if arguments.boolean(name) else "false"  # qgis_process takes these.
        else:
            value = as_text(arguments.value(name))
        settings.append(Setting(definition.description(), name, value))
    metadata.read(Path(__file__).parents[2] / "metadata.txt", encoding="utf-8")
    version = metadata["general"]["version"]
    return Provenance(
        algorithm.displayName(),
        algorithm.id(),
        version,
        settings,
        arguments.text("REPORT_TITLE").strip(),
        basemaps,
    )


def _describe_layer(arguments: Arguments, name: str) -> str:
    """Give a layer's name, CRS and filters. Its source is left out, as it may hold a password."""
    layer, choice = find_layer(arguments, name), read_input_options(arguments, name)
    if layer is None:
        return ""
    filters = (layer.subsetString(), choice.expression)
    facts = [tr("filter: {filter}", filter=each) for each in filters if each]
    if choice.selected:
        facts.append(tr("selected features only"))
    if choice.limit is not None:
        facts.append(tr("the first {count} features", count=choice.limit))
    if choice.invalid == GeometryCheck.GeometrySkipInvalid:
        facts.append(tr("without invalid geometries"))
    return "; ".join(filter(None, [name_layer(layer), layer.crs().authid(), *facts]))
