"""What an algorithm reads and asks, in plain values. The Toolbox loads this without NumPy."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, Union

Method = Literal["K-means", "K-means++", "FC-Kmeans", "FC-Kmeans 2"]
SQUARED_DISTANCE = 1  # its index in OBJECTIVE


@dataclass(frozen=True)
class LayerInput:
    """A layer parameter, and the most features that it may have."""

    parameter: str
    most: int


@dataclass(frozen=True)
class DemandInput(LayerInput):
    """Who is to be served. A field that was left out is an empty text."""

    weight_field: str
    id_field: str | None = None  # None where no matrix needs ids; empty for the features' own


@dataclass(frozen=True)
class SitesInput(LayerInput):
    """Existing facilities or candidate sites."""

    name_field: str = ""
    capacity_field: str = ""


class Mode(IntEnum):
    """How people travel, by its index in TRAVEL_MODE."""

    DRIVING = 0
    WALKING = 1
    CYCLING = 2


@dataclass(frozen=True)
class RoadsInput(LayerInput):
    """Road lines, whose limit counts segments, and how they are used."""

    mode: Mode
    fastest: bool
    to_center: bool
    direction_field: str
    direction_values: tuple[str, str, str]  # forward, backward, both
    speed_field: str
    default_speed: float | None  # km/h
    tolerance: float  # metres
    point_tolerance: float


@dataclass(frozen=True)
class MatrixInput(LayerInput):
    """A table of costs."""

    from_field: str
    to_field: str
    cost_field: str


@dataclass(frozen=True)
class Inputs:
    """The layers to read, and the terms of the problem that they make."""

    demand: DemandInput
    ground: bool  # whether distances are measured on the Earth
    fixed: SitesInput | None = None
    candidates: SitesInput | None = None
    objective: int = SQUARED_DISTANCE
    capacity: float | None = None
    travel: RoadsInput | MatrixInput | None = None  # None for straight lines

    @property
    def layers(self) -> list[LayerInput]:
        """Every layer that was given."""
        return list(filter(None, (self.demand, self.fixed, self.candidates, self.travel)))


@dataclass(frozen=True)
class Effort:
    """How hard to search."""

    seed: int
    max_iterations: int
    search: int = 0  # an index in SEARCH


@dataclass(frozen=True)
class Placement:
    """Where should so many new centers go?"""

    inputs: Inputs
    effort: Effort
    count: int
    method: Method


@dataclass(frozen=True)
class Counts:
    """How many new centers are worth having?"""

    inputs: Inputs
    effort: Effort
    most: int
    service_distance: float | None
    target_share: float  # from 0 to 1


@dataclass(frozen=True)
class Comparison:
    """How do the published methods compare?"""

    inputs: Inputs
    effort: Effort
    counts: list[int]
    runs: int


@dataclass(frozen=True)
class Pairs:
    """How far is each demand feature from each facility?"""

    inputs: Inputs
    cutoff: float | None
    nearest: int | None


Question = Union[Placement, Counts, Comparison, Pairs]
