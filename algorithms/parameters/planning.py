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
        *travel.roads(),
        *common.places(*common.candidates()),
        *capacity(),
        *backup(),
        *money(),
        *travel.matrix(),
        *common.groups(),
        *common.solving(common.search(published=False)),
    ]


def aims(default: int | None) -> list[Parameter]:
    help_text = " ".join(each.explain() for each in AIMS)
    if default is None:
        help_text += " " + tr(
            "Unset, it is coverage with a service distance, and otherwise total distance."
        )
    return [
        choice("OBJECTIVE", tr("Aim"), help_text, [each.label() for each in AIMS], default),
        number(
            "SERVICE_DISTANCE",
            tr("Service distance, in metres (minutes for the fastest route or over terrain)"),
            tr(
                "Demand this close to its center counts as covered. With a matrix or planar "
                "distances, it is in their unit."
            ),
        ),
    ]


def backup() -> list[Parameter]:
    """Define the section on a second center in reach."""
    parameters = [
        number(
            "BACKUP_DISTANCE",
            tr("Backup distance"),
            tr(
                "Demand is backed up if a second center is this close, in the unit of the service "
                "distance. The coverage aim pursues that, and any other aim reports it."
            ),
        ),
        number(
            "BACKUP_WORTH",
            tr("Worth of a backup"),
            tr("For the coverage aim: what backing demand up is worth, if covering it is worth 1."),
            default=0.5,
            most=100,
        ),
    ]
    return section(tr("Backup"), rare=parameters)


def money() -> list[Parameter]:
    parameters = [
        number(
            "OPENING_COST",
            tr("Cost of a new center"),
            tr("For the same period as the travel, such as a year. It needs a price of travel."),
        ),
        field(
            "CANDIDATE_COST_FIELD",
            tr("Cost of each site"),
            tr("Each site's own opening cost. Where it is NULL, the general cost applies."),
            "CANDIDATES",
        ),
        number(
            "TRAVEL_PRICE",
            tr("Price of travel"),
            tr(
                "Money for one unit of weight travelling a kilometre, a minute, or one unit of a "
                "matrix or a plane."
            ),
        ),
        unserved_cost(),
    ]
    parameters[2].setMetadata({"widget_wrapper": {"decimals": 6}})
    return section(tr("Costs"), rare=parameters)


def unserved_cost() -> Parameter:
    return number(
        "UNSERVED_COST",
        tr("Trip that demand without a center counts as"),
        tr(
            "For total and squared distance, in the unit of the service distance. A longer one "
            "favours reaching more demand, and a shorter one shorter trips. Unset, it is about "
            "twice the longest trip across the area."
        ),
    )


def alternatives() -> Parameter:
    help_text = tr(
        "What else is nearly as good. With candidate sites, the five best replacements for each "
        "new center. Without, the contours in which it keeps 99%, 95% and 90% of its gain."
    )
    shape = Shape.TypeVectorAnyGeometry
    return sink("OUTPUT_ALTERNATIVES", tr("Alternatives"), help_text, shape, on=False)


def cell_size() -> Parameter:
    help_text = tr(
        "The side of a cell of the map of gains. With planar distances it is in their unit. Unset, "
        "the map has about 10,000 cells."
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


def capacity() -> list[Parameter]:
    """Define the section on centers that fill up."""
    rare = [
        field(
            "CANDIDATE_CAPACITY_FIELD",
            tr("Capacity of each site"),
            tr("Each site's own capacity. Where it is NULL, the general capacity applies."),
            "CANDIDATES",
        ),
        field(
            "LOAD_FIELD",
            tr("Load"),
            tr("What a feature uses of a capacity, if that is not its weight."),
            "INPUT",
        ),
        choice(
            "SHORTFALL",
            tr("When capacity is short"),
            tr("Serving as much as fits shows who is left out, and where a new center helps most."),
            [tr("Refuse"), tr("Serve as much as fits")],
        ),
    ]
    usual = [
        number(
            "CAPACITY",
            tr("Capacity of each center"),
            tr("The most demand, as summed weight, that any center serves, new or existing."),
        ),
        field(
            "FIXED_CAPACITY_FIELD",
            tr("Capacity of existing facilities"),
            tr("Each facility's own capacity. Where it is NULL, the general capacity applies."),
            "FIXED",
        ),
    ]
    return section(tr("Capacity"), usual, rare)


def _read_prices(arguments: Arguments) -> Prices | None:
    opening, price = arguments.number("OPENING_COST"), arguments.number("TRAVEL_PRICE")
    if not price and (price == 0 or opening is not None or arguments.has("CANDIDATE_COST_FIELD")):
        raise build_refusal(
            "Opening costs are set against travel, so give a price of travel above 0."
        )
    return None if price is None else Prices(opening, price)
