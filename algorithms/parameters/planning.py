"""The parameters that the planning algorithms share: the aim, capacities and costs."""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from ..aims import AIMS, choose_aim
from ..framework.refusal import build_refusal
from . import common, ranges, travel
from .arguments import Arguments
from .inputs import Inputs, Prices, SitesInput
from .kinds import Shape, choice, field, number, section, sink


def interface(*own: Parameter, need_facilities: bool = False) -> list[Parameter]:
    """Define the inputs of an algorithm that gives one plan, with its `own` ones among them."""
    return [
        *common.demand(),
        common.facilities(optional=not need_facilities),
        common.facility_names(),
        *own,
        *aims(default=0),
        *travel.every_kind(),
        *common.places(*common.candidates()),
        *capacity(),
        *backup(),
        *money(),
        *common.groups(),
        *common.solving(common.search(published=False)),
    ]


def aims(default: int | None) -> list[Parameter]:
    help_text = " ".join(
        [tr("What makes one plan better than another."), *(each.explain() for each in AIMS)]
    )
    if default is None:
        help_text += " " + tr(
            "If you choose none, the aim is “Most demand covered” when you give a service "
            "distance, and “Least total distance” when you do not."
        )
    return [
        choice("OBJECTIVE", tr("Aim"), help_text, [each.label() for each in AIMS], default),
        number(
            "SERVICE_DISTANCE",
            tr("Service distance, in metres (minutes for the fastest route or over terrain)"),
            tr(
                "Demand within this distance or time of its center counts as covered. The aims "
                "“Most demand covered” and “Most visits” need it. With any other aim, the coverage "
                "is only reported. With a travel matrix or planar distances, it is in their unit."
            ),
        ),
    ]


def capacity() -> list[Parameter]:
    """Define the section on centers that fill up."""
    rare = [
        field(
            "CANDIDATE_CAPACITY_FIELD",
            tr("Capacity of each site"),
            tr(
                "The field with the capacity of a center on each candidate site. Where it is NULL, "
                "“Capacity of each center” applies."
            ),
            "CANDIDATES",
        ),
        field(
            "LOAD_FIELD",
            tr("Load"),
            tr(
                "The field with how much capacity each demand feature uses, if that differs from "
                "its weight. For example, the weight may be deliveries and the load pallets."
            ),
            "INPUT",
        ),
        choice(
            "SHORTFALL",
            tr("When capacity is short"),
            tr(
                "What to do if the centers cannot hold all the demand. “Refuse” stops the run and "
                "says how much capacity is missing. “Serve as much as fits” shows who is left out, "
                "and where a new center helps most."
            ),
            [tr("Refuse"), tr("Serve as much as fits")],
        ),
    ]
    usual = [
        number(
            "CAPACITY",
            tr("Capacity of each center"),
            tr(
                "The most demand that one center can serve, in the unit of the demand weight. It "
                "applies to new and existing centers alike."
            ),
        ),
        field(
            "FIXED_CAPACITY_FIELD",
            tr("Capacity of existing facilities"),
            tr(
                "The field with the capacity of each existing facility. Where it is NULL, "
                "“Capacity of each center” applies."
            ),
            "FIXED",
        ),
    ]
    return section(tr("Capacity"), usual, rare)


def backup() -> list[Parameter]:
    """Define the section on a second center in reach."""
    parameters = [
        number(
            "BACKUP_DISTANCE",
            tr("Backup distance"),
            tr(
                "Demand counts as backed up if a second center is within this distance or time, "
                "for when the nearest is busy. It has the same unit as the service distance. The "
                "aim “Most demand covered” then also tries to back demand up. With any other aim, "
                "the backup is only reported."
            ),
        ),
        number(
            "BACKUP_WORTH",
            tr("Worth of a backup"),
            tr(
                "How much a backup counts in the aim “Most demand covered”. With 0.5, giving two "
                "people a second center is as good as covering one more person."
            ),
            default=0.5,
            most=100,
        ),
    ]
    return section(tr("Backup"), rare=parameters)


def money() -> list[Parameter]:
    """Define the section on what centers and travel cost."""
    parameters = [
        number(
            "OPENING_COST",
            tr("Cost of a new center"),
            tr(
                "What a new center costs over the period that the demand is counted for, such as a "
                "year. You must also give a price of travel."
            ),
        ),
        field(
            "CANDIDATE_COST_FIELD",
            tr("Cost of each site"),
            tr(
                "The field with the cost of a center on each candidate site. Where it is NULL, "
                "“Cost of a new center” applies."
            ),
            "CANDIDATES",
        ),
        number(
            "TRAVEL_PRICE",
            tr("Price of travel"),
            tr(
                "What it costs when one unit of demand, such as one person, travels one kilometre. "
                "If trips are in minutes, it is the cost of one minute. With a travel matrix or "
                "planar distances, it is the cost of one of their units."
            ),
            decimals=6,
        ),
        unserved_cost(),
    ]
    return section(tr("Costs"), rare=parameters)


def unserved_cost() -> Parameter:
    return number(
        "UNSERVED_COST",
        tr("Penalty distance for demand without a center"),
        tr(
            "Some demand may be unable to reach any center, as on an island. The aims of total and "
            "squared distance count it as if it made a trip this long, in the unit of the service "
            "distance. Raise it to favour reaching more demand, and lower it to favour short "
            "trips. If it is not set, it is about twice the longest trip across the area."
        ),
    )


def alternatives() -> Parameter:
    help_text = tr(
        "Other places that are nearly as good as each new center. With candidate sites, these are "
        "its five best replacements. Without them, they are the areas to which it could move and "
        "still keep 99%, 95% or 90% of its gain."
    )
    shape = Shape.TypeVectorAnyGeometry
    return sink("OUTPUT_ALTERNATIVES", tr("Alternatives"), help_text, shape, on=False)


def cell_size() -> Parameter:
    help_text = tr(
        "The width of a grid cell on the map of gains. With planar distances, it is in the layer's "
        "units. If it is not set, the map has about 10,000 cells."
    )
    return number("CELL_SIZE", tr("Cell size, in metres"), help_text)


def read_cell_size(arguments: Arguments) -> float | None:
    if (size := arguments.number("CELL_SIZE")) == 0:
        raise build_refusal(
            "{size} must be above 0. Leave it unset to have it chosen.",
            size=arguments.describe("CELL_SIZE"),
        )
    return size


def read_inputs(arguments: Arguments, *, adds_centers: bool) -> Inputs:
    """Read the layers, the travel, the aim, the costs and any capacity."""
    distance, prices = arguments.number("SERVICE_DISTANCE"), _read_prices(arguments)
    index = arguments.choice("OBJECTIVE") if arguments.has("OBJECTIVE") else None
    aim, backup_distance = choose_aim(index, distance), arguments.number("BACKUP_DISTANCE")
    if backup_distance is not None:
        aim = aim.with_backup(backup_distance, arguments.number("BACKUP_WORTH") or 0)
    proposed = SitesInput("PROPOSED", ranges.MOST_NEW, arguments.text("PROPOSED_NAME_FIELD"))
    inputs = replace(
        arguments.read_inputs(),
        aim=aim,
        candidates=_read_candidates(arguments),
        proposed=proposed if arguments.has("PROPOSED") else None,
        travel=travel.read_travel(arguments, adds_centers=adds_centers),
        service_distance=distance,
        backup_distance=backup_distance,
        prices=prices,
        unserved_cost=arguments.number("UNSERVED_COST"),
        capacity=arguments.number("CAPACITY"),
        shortfall=arguments.choice("SHORTFALL") == 1,
    )
    if not inputs.capped:
        return inputs
    if backup_distance is not None:
        raise build_refusal(
            "{backup} does not work with a capacity, since a second center that is full is no "
            "backup. Remove one of the two.",
            backup=arguments.describe("BACKUP_DISTANCE"),
        )
    if arguments.has("OUTPUT_ALTERNATIVES"):
        raise build_refusal(
            "Output {output} does not work with a capacity, since moving one center changes who "
            "has room at all the others. Skip that output, and try other sites with “Evaluate a "
            "plan”.",
            output=arguments.describe("OUTPUT_ALTERNATIVES"),
        )
    most, load_field = ranges.MOST_DEMAND_WITH_CAPACITY, arguments.read_field("LOAD_FIELD")
    return replace(inputs, demand=replace(inputs.demand, most=most, load_field=load_field))


def _read_candidates(arguments: Arguments) -> SitesInput | None:
    candidates = SitesInput(
        "CANDIDATES",
        ranges.MOST_CANDIDATES,
        name_field=arguments.text("CANDIDATE_NAME_FIELD"),
        cost_field=arguments.read_field("CANDIDATE_COST_FIELD"),
        capacity_field=arguments.read_field("CANDIDATE_CAPACITY_FIELD"),
    )
    return candidates if arguments.has("CANDIDATES") else None


def _read_prices(arguments: Arguments) -> Prices | None:
    opening, price = arguments.number("OPENING_COST"), arguments.number("TRAVEL_PRICE")
    if not price and (price == 0 or opening is not None or arguments.has("CANDIDATE_COST_FIELD")):
        raise build_refusal(
            "Opening costs are set against travel, so give a price of travel above 0."
        )
    return None if price is None else Prices(opening, price)
