"""What a run reads, as plain values taken from its parameters.

The Toolbox imports this file, so it must not import NumPy.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from ..aims.base import Aim
from ..aims.squared_distance import LeastSquaredDistance


@dataclass(frozen=True)
class LayerInput:
    """A layer parameter, and the most features that it may have."""

    parameter: str
    most: int


@dataclass(frozen=True)
class DemandInput(LayerInput):
    """The layer of demand. The name of a field that was left out is an empty text."""

    weight_field: str
    id_field: str | None = None  # None if no matrix needs ids, empty to use the feature ids
    load_field: str = ""
    group_field: str = ""
    spread: bool = False  # whether a shape's demand is spread over it, or counts at its centroid

    @property
    def is_raster(self) -> bool:
        return self.parameter == "INPUT_RASTER"


@dataclass(frozen=True)
class SitesInput(LayerInput):
    """A layer of existing facilities, candidate sites, proposed centers or competitors."""

    name_field: str = ""
    capacity_field: str = ""
    cost_field: str = ""
    keep_field: str = ""
    size_field: str = ""
    sales_field: str = ""


@dataclass(frozen=True)
class ZonesInput(LayerInput):
    """A layer of polygons by which the figures are broken down."""

    name_field: str


class Mode(IntEnum):
    """How people travel, by its index in TRAVEL_MODE."""

    DRIVING = 0
    WALKING = 1
    CYCLING = 2


@dataclass(frozen=True)
class RoadsInput(LayerInput):
    """A layer of roads, and how they are travelled. Its limit `most` counts segments."""

    mode: Mode
    fastest: bool
    to_center: bool
    direction_field: str
    direction_values: tuple[str, str, str]  # forward, backward, both
    speed_field: str
    default_speed: float | None  # km/h
    tolerance: float  # metres; a line that ends this close to another joins it
    point_tolerance: float  # metres; a point farther than this from every road cannot travel
    ferries: bool
    traffic_factor: float  # multiplies minutes on the road; 1 for any mode but driving
    barriers: LayerInput | None
    file: str  # the layer's file, if any; another of its tables may hold gates and bollards


@dataclass(frozen=True)
class TerrainInput:
    """A raster of minutes per metre, over which people travel."""

    parameter: str
    point_tolerance: float  # A point on NoData may be this many metres from a usable cell.
    barriers: LayerInput | None


@dataclass(frozen=True)
class MatrixInput(LayerInput):
    """A table of travel costs between demand features and sites."""

    from_field: str
    to_field: str
    cost_field: str


@dataclass(frozen=True)
class Prices:
    """What it costs to open a center and to travel."""

    opening: float | None  # for a new center whose site has no cost of its own
    travel: float  # for each unit of weight and each kilometre, minute, or matrix or plane unit


class DecayKind(IntEnum):
    """How a store's pull falls with the trip, by its index in DECAY."""

    POWER = 0
    HALVING = 1
    NEAREST = 2


@dataclass(frozen=True)
class MarketInput:
    """The competitors, and how customers choose among all the stores."""

    competitors: SitesInput
    decay: DecayKind
    power: float
    half_distance: float | None
    new_size: float | None  # It is None for the median size.
    target_share: float | None  # This is from 0 to 1.


@dataclass(frozen=True)
class Inputs:
    """The layers to read, and the settings that turn them into a problem."""

    demand: DemandInput
    ground: bool  # whether distances are measured on the Earth
    fixed: SitesInput | None = None
    candidates: SitesInput | None = None
    proposed: SitesInput | None = None
    aim: Aim = field(default_factory=LeastSquaredDistance)
    service_distance: float | None = None
    backup_distance: float | None = None
    prices: Prices | None = None
    unserved_cost: float | None = None  # the trip that demand without a center counts as
    shortfall: bool = False  # whether to serve as much as fits when capacity is short
    capacity: float | None = None
    travel: RoadsInput | TerrainInput | MatrixInput | None = None  # None for straight lines
    allowed: LayerInput | None = None  # polygons that new centers must stay in
    excluded: LayerInput | None = None  # polygons that they must stay out of
    zones: ZonesInput | None = None
    market: MarketInput | None = None  # If it is given, market share takes the place of the aim.

    @property
    def site_layers(self) -> list[SitesInput | None]:
        """The layers of sites, in the order that their sites have in the problem."""
        competitors = self.market.competitors if self.market else None
        return [self.fixed, self.candidates, self.proposed, competitors]

    @property
    def layers(self) -> list[LayerInput]:
        """The inputs that are vector layers or tables."""
        sites, areas = self.site_layers, (self.allowed, self.excluded)
        barriers = getattr(self.travel, "barriers", None)
        demand = None if self.demand.is_raster else self.demand
        every = (demand, *sites, self.travel, barriers, *areas, self.zones)
        return [each for each in every if isinstance(each, LayerInput)]

    @property
    def rasters(self) -> list[str]:
        """The ids of the parameters whose rasters are read."""
        friction = [self.travel.parameter] if isinstance(self.travel, TerrainInput) else []
        return [self.demand.parameter] * self.demand.is_raster + friction

    @property
    def capped(self) -> bool:
        """Whether any capacity is given."""
        own = (each.capacity_field for each in (self.fixed, self.candidates) if each is not None)
        return self.capacity is not None or any(own)

    @property
    def has_coverage_target(self) -> bool:
        """Whether “How many new centers?” looks for a count that covers the target share."""
        return self.service_distance is not None and self.aim.uses_target_share

    @property
    def has_target_share(self) -> bool:
        """Whether TARGET_SHARE bears on the answer."""
        return self.has_coverage_target or self.market is not None

    @property
    def has_opening_costs(self) -> bool:
        general = self.prices is not None and self.prices.opening is not None
        return general or bool(self.candidates and self.candidates.cost_field)
