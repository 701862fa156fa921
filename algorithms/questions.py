"""What an algorithm reads and asks, in plain values. The Toolbox loads this without NumPy."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, Union

Method = Literal["K-means", "K-means++", "FC-Kmeans", "FC-Kmeans 2"]


class Aim(IntEnum):
    """What is made as good as possible, by its index in OBJECTIVE."""

    TOTAL = 0
    SQUARED = 1
    COVERED = 2
    LONGEST = 3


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
    load_field: str = ""
    spread: bool = False  # whether a shape's demand is spread over it, or counts at its centroid


@dataclass(frozen=True)
class SitesInput(LayerInput):
    """Existing facilities, candidate sites or proposed centers."""

    name_field: str = ""
    capacity_field: str = ""
    cost_field: str = ""
    keep_field: str = ""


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
    ferries: bool
    traffic_factor: float  # multiplies minutes on the road; 1 for any mode but driving
    barriers: LayerInput | None
    file: str  # the layer's, which may have barrier nodes in another table; empty if it has none


@dataclass(frozen=True)
class MatrixInput(LayerInput):
    """A table of costs."""

    from_field: str
    to_field: str
    cost_field: str


@dataclass(frozen=True)
class Money:
    """What centers and trips cost."""

    opening: float | None  # of a new center without a cost of its own
    travel: float  # of a unit of weight for a kilometre, a minute, or a unit of a matrix or plane


@dataclass(frozen=True)
class Inputs:
    """The layers to read, and the terms of the problem that they make."""

    demand: DemandInput
    ground: bool  # whether distances are measured on the Earth
    fixed: SitesInput | None = None
    candidates: SitesInput | None = None
    proposed: SitesInput | None = None
    aim: Aim = Aim.SQUARED
    service_distance: float | None = None
    money: Money | None = None
    unserved_cost: float | None = None  # the trip that demand without a center counts as
    shortfall: bool = False  # whether to serve as much as fits
    capacity: float | None = None
    travel: RoadsInput | MatrixInput | None = None  # None for straight lines
    allowed: LayerInput | None = None  # polygons that new centers must stay in
    excluded: LayerInput | None = None  # or out of

    @property
    def layers(self) -> list[LayerInput]:
        """Every layer that was given."""
        sites, areas = (self.fixed, self.candidates, self.proposed), (self.allowed, self.excluded)
        barriers = self.travel.barriers if isinstance(self.travel, RoadsInput) else None
        return list(filter(None, (self.demand, *sites, self.travel, barriers, *areas)))

    @property
    def capped(self) -> bool:
        """Whether any capacity is given."""
        own = (each.capacity_field for each in (self.fixed, self.candidates) if each is not None)
        return self.capacity is not None or any(own)

    @property
    def pays_to_open(self) -> bool:
        """Whether any opening cost is given."""
        general = self.money is not None and self.money.opening is not None
        return general or bool(self.candidates and self.candidates.cost_field)


@dataclass(frozen=True)
class Effort:
    """How hard to search."""

    seed: int
    max_iterations: int
    search: int = 0  # an index in SEARCH


@dataclass(frozen=True)
class Placement:
    """Where should so many new centers go, and which facilities close? Or is a proposal good?"""

    inputs: Inputs
    effort: Effort
    count: int | None  # None to judge the proposed centers
    method: Method = "FC-Kmeans 2"
    closing: int = 0
    ranked: bool = False  # whether the new centers get a build order


@dataclass(frozen=True)
class Counts:
    """How many new centers are worth having?"""

    inputs: Inputs
    effort: Effort
    most: int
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
