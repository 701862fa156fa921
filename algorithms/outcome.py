"""What the core found, with the names that users will see."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from qgis.core import QgsProcessingException

from ..core.analysis.counts import Step
from ..core.analysis.indices import Indices
from ..core.analysis.service import Loads, Service
from ..core.arrays import Floats, Ints
from ..core.model.solution import Solution
from ..i18n import tr
from .reading.study import Study


@dataclass(frozen=True)
class Centers:
    """Fixed centers, then new ones. A center's row is its CLUSTER_ID."""

    names: list[str]
    xy: Floats  # in the demand layer's CRS
    points: Floats  # in the core's space
    sites: Ints  # their rows among the core's sites
    fixed_count: int
    loads: Loads

    @property
    def new(self) -> range:
        """The rows of the new centers."""
        return range(self.fixed_count, len(self.names))

    def foremost(self, most: int) -> list[int]:
        """At most so many rows, ascending: the new centers, then the busiest of the others."""
        fixed = np.arange(len(self.names)) < self.fixed_count
        return sorted(np.lexsort((-self.loads.demand, fixed))[:most].tolist())


@dataclass(frozen=True)
class Outcome:
    """One placement, and how it compares with the fixed centers alone."""

    centers: Centers
    solution: Solution
    service: Service
    indices: Indices
    before: Solution | None
    service_before: Service | None
    demand_before: Floats | None  # for each center

    def numbers(self, study: Study) -> dict[str, Any]:
        """Every number that some algorithm offers as an output."""
        numbers: dict[str, Any] = {
            "DAVIES_BOULDIN": self.indices.davies_bouldin,
            "SILHOUETTE": self.indices.silhouette,
            "GAP": self.solution.gap,
            "UNIT": study.unit.name,
        }
        unlocated = study.demand.unlocated_weight
        for suffix, service in (("", self.service), ("_BEFORE", self.service_before)):
            numbers["SSE" + suffix] = service and service.sse
            numbers["TOTAL_DISTANCE" + suffix] = service and service.total
            numbers["MEAN_DISTANCE" + suffix] = service and service.mean
            numbers["MAX_DISTANCE" + suffix] = service and service.longest
            numbers["UNSERVED" + suffix] = service and service.unserved + unlocated
        # Where nobody is served there is no mean.
        return {name: None if value != value else value for name, value in numbers.items()}


@dataclass(frozen=True)
class Advice:
    """A placement for each count, and the one to take."""

    steps: list[Step]
    centers: list[Centers]  # one for each step
    suggested: Step
    service_distance: float | None
    target_share: float
    reached: bool  # false if there is a service distance and no count meets the target

    @property
    def gains(self) -> list[float | None]:
        """The mean distance that each step saves over the one before."""
        means = [step.service.mean for step in self.steps]
        return [None, *(earlier - later for earlier, later in zip(means, means[1:]))]


def fixed_names(study: Study) -> list[str]:
    """The existing facilities' own names, or their numbers."""
    return [name or f"Fixed {row}" for row, name in enumerate(study.fixed.names, 1)]


def named(study: Study, points: Floats, sites: Ints, loads: Loads) -> Centers:
    """The core's centers with names and layer coordinates. Names are data, so never translated."""
    names = fixed_names(study)
    fixed_count, taken = len(names), set(names)
    if study.candidates is not None:
        rows = sites[fixed_count:] - fixed_count
        own, xy = [study.candidates.names[row] for row in rows], study.candidates.xy[rows]
    else:
        own, xy = [""] * (len(points) - fixed_count), study.frame.to_layer(points[fixed_count:])
    if np.isnan(xy).any():
        raise QgsProcessingException(
            tr(
                "A new center lies outside what the CRS of layer “{layer}” can show. Reproject "
                "the layer to EPSG:4326.",
                layer=study.demand.source.name,
            )
        )
    # An earlier run's "New 1" may be among the fixed centers by now.
    numbered = (name for name in map("New {}".format, count(1)) if name not in taken)
    names += [name or default for name, default in zip(own, numbered)]
    return Centers(names, np.vstack([study.fixed.xy, xy]), points, sites, fixed_count, loads)
