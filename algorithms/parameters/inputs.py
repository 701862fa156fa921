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
    id_field: str | None = None  # It is None if no matrix needs ids, and empty for feature ids.
    load_field: str = ""
    group_field: str = ""
    spread: bool = False  # If false, a shape's demand counts at its centroid.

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
    direction_values: tuple[str, str, str]  # They mean forward, backward and both ways.
    speed_field: str
    default_speed: float | None  # This is in km/h.
    tolerance: float  # A line that ends within this many metres of another joins it.
    point_tolerance: float  # A point that is more metres from every road cannot travel.
    ferries: bool
    traffic_factor: float  # It multiplies minutes on the road, and is 1 unless people drive.
    barriers: LayerInput | None
    file: str  # Another table of the layer's file, if it has one, may hold gates and bollards.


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

    opening: float | None  # It applies to a new center whose site has no cost of its own.
    travel: float  # One unit of weight pays this for a kilometre, a minute or any other unit.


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
    ground: bool  # If true, distances are measured on the Earth, and not on a plane.
    fixed: SitesInput | None = None
    candidates: SitesInput | None = None
    proposed: SitesInput | None = None
    aim: Aim = field(default_factory=LeastSquaredDistance)
    service_distance: float | None = None
    backup_distance: float | None = None
    prices: Prices | None = None
    unserved_cost: float | None = None  # Demand without a center counts as a trip this long.
    shortfall: bool = False  # If true, a run serves as much as fits when capacity is short.
    capacity: float | None = None
    travel: RoadsInput | TerrainInput | MatrixInput | None = None  # None means straight lines.
    allowed: LayerInput | None = None  # New centers must stay in these polygons.
    excluded: LayerInput | None = None  # They must stay out of these.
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
        return [self.demand.parameter, *friction] if self.demand.is_raster else friction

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
