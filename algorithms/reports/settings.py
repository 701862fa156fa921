"""The settings of a run, as a report lists them."""

from __future__ import annotations

from configparser import ConfigParser
from pathlib import Path

from qgis.core import QgsProcessingParameterEnum, QgsProcessingParameterFeatureSource

from ...i18n import tr
from ..parameters.ranges import given
from ..reading.sources import layer_of, title_of
from ..reading.values import as_text
from ..run import Run


def version() -> str:
    """The plugin's version."""
    metadata = ConfigParser()
    metadata.read(Path(__file__).parents[2] / "metadata.txt", encoding="utf-8")
    return metadata["general"]["version"]


def settings_of(run: Run) -> list[tuple[str, str, str]]:
    """The label, id and value of every input parameter that has a value."""
    rows = []
    for definition in run.algorithm.parameterDefinitions():
        name = definition.name()
        if definition.isDestination() or not run.has(name):
            continue
        if isinstance(definition, QgsProcessingParameterFeatureSource):
            value = _layer(run, name)
        elif isinstance(definition, QgsProcessingParameterEnum):
            value = f"{run.choice(name)}: {definition.options()[run.choice(name)]}"
        else:
            value = as_text(given(definition, run.parameters, run.context))
        rows.append((definition.description(), name, value))
    return rows


def _layer(run: Run, name: str) -> str:
    """Its name and what narrows it. Never its source, which may hold a password."""
    layer, choice = layer_of(run, name), run.parameters[name]
    if layer is None:
        return ""
    filters = (layer.subsetString(), getattr(choice, "filterExpression", ""))
    facts = [
        layer.crs().authid(),
        *(tr("filter: {filter}", filter=each) for each in filters if each),
    ]
    if getattr(choice, "selectedFeaturesOnly", False):
        facts.append(tr("selected features only"))
    if getattr(choice, "featureLimit", -1) >= 0:
        facts.append(tr("the first {count} features", count=choice.featureLimit))
    return "; ".join(filter(None, [title_of(layer), *facts]))
