"""What else is nearly as good as a new center, as the layer, the log and the report need it."""

from __future__ import annotations

from dataclasses import dataclass, field

from qgis.core import QgsGeometry

from ...core.analysis.alternatives import RunnersUp
from ...core.arrays import Floats
from ..ground.contours import Leeway


@dataclass(frozen=True)
class Alternatives:
    """One new center's runners-up or contours. It has neither if it gains nothing."""

    center: int  # This is its CLUSTER_ID.
    name: str
    point: Floats  # This is in the core's space.
    others: Floats  # These are the points of the plan's other centers.
    has_no_before: bool = False  # If true, a share compares the aim's values, and not gains.
    long_trip: float | None = None  # Any demand that has no other center counts as this trip.
    runners_up: RunnersUp | None = None
    # The keys are the levels, and the widest contour comes first.
    contours: dict[float, QgsGeometry] = field(default_factory=dict)
    leeway: Leeway | None = None

    @property
    def has_any(self) -> bool:
        has_sites = self.runners_up is not None and len(self.runners_up.sites) > 0
        return has_sites or bool(self.contours)
