"""The values that one run gives to its parameters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext

from ..framework.refusal import build_refusal
from . import ranges
from .inputs import DemandInput, Inputs, LayerInput, SitesInput, ZonesInput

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
        return self.value(name) is not None

    def integer(self, name: str) -> int:
        return int((self.number(name) or 0) + 0.5)

    def choice(self, name: str) -> int:
        """Return the index of the chosen option, or 0 if the algorithm has no such parameter."""
        return int(self.algorithm.parameterAsEnum(self.parameters, name, self.context))

    def number(self, name: str) -> float | None:
        """Return a number, or None if it was left out."""
        # QGIS would read one of NumPy's numbers as the default, without a word.
        return float(self.value(name)) if self.has(name) else None

    def text(self, name: str) -> str:
        """Return a text or a field's name. It is empty if it was left out."""
        if not self.has(name):
            return ""
        return str(self.algorithm.parameterAsString(self.parameters, name, self.context))

    def boolean(self, name: str) -> bool:
        return bool(self.algorithm.parameterAsBoolean(self.parameters, name, self.context))

    def describe(self, name: str) -> str:
        """Name a parameter by its label, which the dialog shows, and by its id."""
        return f"“{self.algorithm.parameterDefinition(name).description()}” ({name})"

    def refuse_both(self, one: str, other: str) -> None:
        """Refuse a run that gives two parameters which exclude each other."""
        if self.has(one) and self.has(other):
            words = {"one": self.describe(one), "other": self.describe(other)}
            raise build_refusal("Both {one} and {other} are given. Keep one.", **words)

    def read_field(self, name: str) -> str:
        """Return a field's name, or an empty text. Refuse a field whose layer was left out."""
        if self.has(name):
            definition = self.algorithm.parameterDefinition(name)
            layer = self.algorithm.parameterDefinition(definition.parentLayerParameterName())
            if not self.has(layer.name()):
                raise build_refusal(
                    "“{field}” is given, but no “{layer}”. Choose their layer too.",
                    field=definition.description(),
                    layer=layer.description(),
                )
        return self.text(name)

    def read_demand(self, *, with_ids: bool) -> DemandInput:
        """Read the layer or the raster of demand. A travel matrix needs it `with_ids`."""
        layer, raster = "INPUT", "INPUT_RASTER"
        self.refuse_both(layer, raster)
        if not (self.has(layer) or self.has(raster)):
            words = {"layer": self.describe(layer), "raster": self.describe(raster)}
            raise build_refusal("There is no demand. Give {layer} or {raster}.", **words)
        return DemandInput(
            raster if self.has(raster) else layer,
            ranges.MOST_DEMAND,
            weight_field=self.read_field("WEIGHT_FIELD"),
            id_field=self.read_field("INPUT_ID_FIELD") if with_ids else None,
            group_field=self.read_field("GROUP_FIELD"),
            spread=self.has("SPREAD") and self.choice("SPREAD") == 0,
        )

    def read_inputs(self) -> Inputs:
        """Read the demand, the facilities and the areas, which most algorithms share."""
        demand = self.read_demand(with_ids=self.has("MATRIX"))
        allowed, excluded = self.read_shapes("ALLOWED_AREA"), self.read_shapes("EXCLUDED_AREA")
        ground, fixed, zones = self.measures_on_ground(), self.read_facilities(), self._read_zones()
        return Inputs(demand, ground, fixed, allowed=allowed, excluded=excluded, zones=zones)

    def _read_zones(self) -> ZonesInput | None:
        name_field = self.read_field("ZONE_NAME_FIELD")
        self.refuse_both("GROUP_FIELD", "ZONES")
        return ZonesInput("ZONES", ranges.MOST_ZONES, name_field) if self.has("ZONES") else None

    def read_shapes(self, name: str) -> LayerInput | None:
        """Read a layer of areas or barriers, if it was given."""
        return LayerInput(name, ranges.MOST_AREAS) if self.has(name) else None

    def read_facilities(self) -> SitesInput | None:
        """Read FIXED and whichever of its fields the algorithm has, if the layer was given."""
        capacity = self.read_field("FIXED_CAPACITY_FIELD")
        keep = self.read_field("FIXED_KEEP_FIELD")
        if not self.has("FIXED"):
            return None
        name = self.text("FIXED_NAME_FIELD")
        return SitesInput("FIXED", ranges.MOST_FIXED, name, capacity, keep_field=keep)

    def measures_on_ground(self) -> bool:
        """Tell whether MEASURE asks for distances on the Earth, and not on the layer's plane."""
        return self.choice("MEASURE") == 0

    def read_options(self, method: str = "FC-Kmeans 2") -> Options:
        """Read SEARCH, SEED and MAX_ITERATIONS into the core's options."""
        from ...core.model.options import Method, Options, Search  # The core needs SciPy.

        search = Search(self.choice("SEARCH"))
        return Options(search, self.integer("SEED"), self.integer("MAX_ITERATIONS"), Method(method))
