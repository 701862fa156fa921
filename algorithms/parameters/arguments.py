"""The values that one run gives to its parameters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext

from ..questions import DemandInput, Effort, Inputs, LayerInput, SitesInput
from . import ranges


@dataclass(frozen=True)
class Arguments:
    """It reaches the project and the provider, so it is for `prepareAlgorithm` only."""

    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext

    def value(self, name: str) -> Any:
        """The value or the default, with any expression evaluated. None if it was left out."""
        return ranges.given(self.algorithm.parameterDefinition(name), self.parameters, self.context)

    def has(self, name: str) -> bool:
        """Whether the parameter has a value."""
        return self.value(name) is not None

    def integer(self, name: str) -> int:
        """A whole number."""
        return int(self.algorithm.parameterAsInt(self.parameters, name, self.context))

    def choice(self, name: str) -> int:
        """An option's index."""
        return int(self.algorithm.parameterAsEnum(self.parameters, name, self.context))

    def number(self, name: str) -> float | None:
        """A number, or None if it was left out."""
        if not self.has(name):
            return None
        return float(self.algorithm.parameterAsDouble(self.parameters, name, self.context))

    def text(self, name: str) -> str:
        """A text or a field's name, empty if it was left out."""
        if not self.has(name):
            return ""
        return str(self.algorithm.parameterAsString(self.parameters, name, self.context))

    def inputs(self, fixed: SitesInput | None = None, id_field: str | None = None) -> Inputs:
        """What every algorithm that places centers reads: the demand, the areas and MEASURE."""
        weight, spread = self.text("WEIGHT_FIELD"), self.choice("SPREAD") == 0
        demand = DemandInput("INPUT", ranges.MOST_DEMAND, weight, id_field, spread=spread)
        allowed, excluded = (
            LayerInput(name, ranges.MOST_AREAS) if self.has(name) else None
            for name in ("ALLOWED_AREA", "EXCLUDED_AREA")
        )
        return Inputs(demand, self.ground(), fixed, allowed=allowed, excluded=excluded)

    def facilities(self, name_field: str = "") -> SitesInput | None:
        """FIXED, if it was given."""
        if not self.has("FIXED"):
            return None
        return SitesInput("FIXED", ranges.MOST_FIXED, name_field)

    def candidates(self) -> SitesInput | None:
        """CANDIDATES and CANDIDATE_NAME_FIELD, if the layer was given."""
        if not self.has("CANDIDATES"):
            return None
        return SitesInput("CANDIDATES", ranges.MOST_CANDIDATES, self.text("CANDIDATE_NAME_FIELD"))

    def ground(self) -> bool:
        """MEASURE."""
        return self.choice("MEASURE") == 0

    def effort(self, search: int = 0) -> Effort:
        """SEED and MAX_ITERATIONS."""
        return Effort(self.integer("SEED"), self.integer("MAX_ITERATIONS"), search)
