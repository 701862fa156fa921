"""What the algorithms that plan facilities share: aims, capacity and money."""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingException
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from ..questions import Aim, Inputs, Money, SitesInput
from . import inputs, ranges, travel
from .arguments import Arguments
from .kinds import advanced, choice, field, number, section


def interface(*asked: Parameter, need_facilities: bool = False) -> list[Parameter]:
    """The parameters of an algorithm that gives one plan, around those that say what is `asked`."""
    return [
        *inputs.demand(),
        inputs.facilities(optional=not need_facilities),
        inputs.facility_names(),
        *asked,
        *aims(Aim.TOTAL),
        *travel.roads(),
        *inputs.places(*inputs.candidates()),
        *_capacity(),
        *money(),
        *travel.matrix(),
        inputs.spread(),
        inputs.search(published=False),
        *inputs.solving(),
    ]


def aims(default: Aim | None) -> list[Parameter]:
    """OBJECTIVE and SERVICE_DISTANCE."""
    help_text = tr(
        "Total distance gives the least travel and favours the busiest places. Squared distance, "
        "as in FC-Kmeans, accepts more travel to shorten long trips. The last two aims take the "
        "least travel among answers that are equally good."
    )
    if default is None:
        help_text += " " + tr(
            "Unset, it is coverage with a service distance, and otherwise total distance."
        )
    options = [
        tr("Least total distance"),
        tr("Least squared distance"),
        tr("Most demand covered"),
        tr("Shortest longest trip"),
    ]
    return [
        choice(
            "OBJECTIVE", tr("Aim"), help_text, options, None if default is None else int(default)
        ),
        number(
            "SERVICE_DISTANCE",
            tr("Service distance, in metres (minutes for the fastest route)"),
            tr(
                "Demand this close to its center counts as covered. With a matrix or planar "
                "distances, it is in their unit."
            ),
        ),
    ]


def money() -> list[Parameter]:
    """OPENING_COST, CANDIDATE_COST_FIELD, TRAVEL_PRICE and UNSERVED_COST."""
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
        number(
            "UNSERVED_COST",
            tr("Trip that demand without a center counts as"),
            tr(
                "For total and squared distance, in the unit of the service distance. A longer one "
                "favours reaching more demand, and a shorter one shorter trips. Unset, it is about "
                "twice the longest trip across the area."
            ),
        ),
    ]
    parameters[2].setMetadata({"widget_wrapper": {"decimals": 6}})
    return section(tr("Costs"), map(advanced, parameters))


def terms_of(arguments: Arguments, *, placing: bool) -> Inputs:
    """The layers, the travel, the aim and the money. `placing` says whether centers are added."""
    distance, costs = arguments.number("SERVICE_DISTANCE"), _money_of(arguments)
    aim = Aim.TOTAL if distance is None else Aim.COVERED
    if arguments.has("OBJECTIVE"):
        aim = Aim(arguments.choice("OBJECTIVE"))
    if aim is Aim.COVERED and distance is None:
        raise QgsProcessingException(
            tr("To cover the most demand, give the service distance within which it counts.")
        )
    fixed = arguments.facilities(arguments.text("FIXED_NAME_FIELD"))
    return replace(
        arguments.inputs(fixed, travel.id_field(arguments)),
        candidates=with_field(arguments, arguments.candidates(), cost_field="CANDIDATE_COST_FIELD"),
        aim=aim,
        travel=travel.travel_of(arguments, placing=placing),
        service_distance=distance,
        money=costs,
        unserved_cost=arguments.number("UNSERVED_COST"),
    )


def inputs_of(arguments: Arguments, *, placing: bool) -> Inputs:
    """All that `interface` shares."""
    terms, capacity = terms_of(arguments, placing=placing), arguments.number("CAPACITY")
    found = replace(
        terms,
        fixed=with_field(arguments, terms.fixed, capacity_field="FIXED_CAPACITY_FIELD"),
        candidates=with_field(
            arguments, terms.candidates, capacity_field="CANDIDATE_CAPACITY_FIELD"
        ),
        capacity=capacity,
        shortfall=arguments.choice("SHORTFALL") == 1,
    )
    if not found.capped:
        return found
    most, loads = ranges.MOST_DEMAND_WITH_CAPACITY, arguments.text("LOAD_FIELD")
    return replace(found, demand=replace(found.demand, most=most, load_field=loads))


def with_field(arguments: Arguments, sites: SitesInput | None, **role: str) -> SitesInput | None:
    """The sites, with the field that a parameter names in that role."""
    ((key, name),) = role.items()
    if not arguments.has(name):
        return sites
    if sites is None:
        definition = arguments.algorithm.parameterDefinition(name)
        parent = arguments.algorithm.parameterDefinition(definition.parentLayerParameterName())
        raise QgsProcessingException(
            tr(
                "“{field}” is given, but no “{layer}”. Choose their layer too.",
                field=definition.description(),
                layer=parent.description(),
            )
        )
    return replace(sites, **{key: arguments.text(name)})  # type: ignore[arg-type]


def _capacity() -> list[Parameter]:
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
    return section(tr("Capacity"), [*usual, *map(advanced, rare)])


def _money_of(arguments: Arguments) -> Money | None:
    opening, price = arguments.number("OPENING_COST"), arguments.number("TRAVEL_PRICE")
    if not price and (price == 0 or opening is not None or arguments.has("CANDIDATE_COST_FIELD")):
        raise QgsProcessingException(
            tr("Opening costs are set against travel, so give a price of travel above 0.")
        )
    return None if price is None else Money(opening, price)
