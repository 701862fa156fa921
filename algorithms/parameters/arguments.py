"""The values that one run gives to its parameters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext, QgsProcessingException

from ...i18n import tr
from ..inputs import DemandInput, Inputs, LayerInput, SitesInput
from . import ranges

if TYPE_CHECKING:
    from ...core.model.options import Options


@dataclass(frozen=True)
class Arguments:
    """Reads a run's parameter values.

    It reaches the project and the provider, so use it only while the run is being prepared.
    """

    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext

    def value(self, name: str) -> Any:
        """Return the value or the default, with any expression evaluated.

        It is None if the parameter was left out, or if the algorithm has no such parameter.
        """
        definition = self.algorithm.parameterDefinition(name)
        return definition and ranges.evaluate_parameter(definition, self.parameters, self.context)

    def has(self, name: str) -> bool:
        """Tell whether the parameter has a value."""
        return self.value(name) is not None

    def integer(self, name: str) -> int:
        """Return a whole number."""
        return int(self.algorithm.parameterAsInt(self.parameters, name, self.context))

    def choice(self, name: str) -> int:
        """Return the index of the chosen option."""
        return int(self.algorithm.parameterAsEnum(self.parameters, name, self.context))

    def number(self, name: str) -> float | None:
        """Return a number, or None if it was left out."""
        if not self.has(name):
            return None
        return float(self.algorithm.parameterAsDouble(self.parameters, name, self.context))

    def text(self, name: str) -> str:
        """Return a text or a field's name. It is empty if it was left out."""
        if not self.has(name):
            return ""
        return str(self.algorithm.parameterAsString(self.parameters, name, self.context))

    def boolean(self, name: str) -> bool:
        """Return whether a check box is ticked."""
        return bool(self.algorithm.parameterAsBoolean(self.parameters, name, self.context))

    def read_field(self, name: str) -> str:
        """Return a field's name, or an empty text. Refuse a field whose layer was left out."""
        if self.has(name):
            definition = self.algorithm.parameterDefinition(name)
            layer = self.algorithm.parameterDefinition(definition.parentLayerParameterName())
            if not self.has(layer.name()):
                raise QgsProcessingException(
                    tr(
                        "“{field}” is given, but no “{layer}”. Choose their layer too.",
                        field=definition.description(),
                        layer=layer.description(),
                    )
                )
        return self.text(name)

    def read_inputs(self, fixed: SitesInput | None = None, id_field: str | None = None) -> Inputs:
        """Read what every algorithm that places centers takes: demand, areas and MEASURE."""
        weight, spread = self.text("WEIGHT_FIELD"), self.choice("SPREAD") == 0
        demand = DemandInput("INPUT", ranges.MOST_DEMAND, weight, id_field, spread=spread)
        allowed, excluded = (
            LayerInput(name, ranges.MOST_AREAS) if self.has(name) else None
            for name in ("ALLOWED_AREA", "EXCLUDED_AREA")
        )
        return Inputs(demand, self.measures_on_ground(), fixed, allowed=allowed, excluded=excluded)

    def read_facilities(self) -> SitesInput | None:
        """Read FIXED and FIXED_NAME_FIELD, if the layer was given."""
        if not self.has("FIXED"):
            return None
        return SitesInput("FIXED", ranges.MOST_FIXED, self.text("FIXED_NAME_FIELD"))

    def measures_on_ground(self) -> bool:
        """Tell whether MEASURE asks for distances on the Earth, and not on the layer's plane."""
        return self.choice("MEASURE") == 0

    def read_options(self, method: str = "FC-Kmeans 2") -> Options:
        """Read SEARCH, SEED and MAX_ITERATIONS into the core's options."""
        from ...core.model.options import Method, Options, Search  # The core needs SciPy.

        search = Search(self.choice("SEARCH") if self.has("SEARCH") else 0)
        return Options(search, self.integer("SEED"), self.integer("MAX_ITERATIONS"), Method(method))
