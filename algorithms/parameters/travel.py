"""How people travel: by road, or by the user's own matrix. Without either, in straight lines."""

from __future__ import annotations

from qgis.core import QgsProcessingException
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from ..questions import MatrixInput, Mode, RoadsInput
from . import ranges
from .arguments import Arguments
from .kinds import Shape, advanced, choice, field, layer, number, section, text

DIRECTION_VALUES = ("VALUE_FORWARD", "VALUE_BACKWARD", "VALUE_BOTH")
MATRIX_COLUMNS = {
    "MATRIX_FROM_FIELD": "FROM_ID",
    "MATRIX_TO_FIELD": "TO_ID",
    "MATRIX_COST_FIELD": "COST",
}


def explanation() -> str:
    """The help's paragraph on travel."""
    return tr(
        "Give it roads, such as an OpenStreetMap layer, and trips follow them, in metres or "
        "minutes. Or give it a travel matrix of your own. With neither, trips are straight lines."
    )


def roads(*, folded: bool = True) -> list[Parameter]:
    """NETWORK, and how it is used."""
    network = layer(
        "NETWORK",
        tr("Roads"),
        tr(
            "Trips follow these lines. An OpenStreetMap layer needs no further settings. Without "
            "roads, trips are straight lines."
        ),
        optional=True,
        shape=Shape.TypeVectorLine,
    )
    mode = choice(
        "TRAVEL_MODE",
        tr("Travel by"),
        tr("Decides which roads are usable, whether one-way streets apply, and the speed."),
        [tr("Driving"), tr("Walking"), tr("Cycling")],
    )
    strategy = choice(
        "STRATEGY",
        tr("Route"),
        tr("By road, every distance and figure of the run is in this unit."),
        [tr("Shortest, in metres"), tr("Fastest, in minutes")],
    )
    usual = [network, mode, strategy]
    return [
        *(section(tr("Travel by road"), usual) if folded else usual),
        *section(tr("Road details"), map(advanced, _road_details())),
    ]


def demand_ids() -> Parameter:
    """INPUT_ID_FIELD."""
    help_text = tr("Names each demand feature in a matrix. Without it, the feature's own id does.")
    return field("INPUT_ID_FIELD", tr("Demand id"), help_text, "INPUT")


def matrix() -> list[Parameter]:
    """MATRIX, and the fields that tie it to the layers."""
    parameters = [
        layer(
            "MATRIX",
            tr("Travel matrix"),
            tr(
                "In place of roads: a table with a row for each pair of a demand feature and a "
                "facility or site. A pair that is missing or NULL cannot be reached."
            ),
            optional=True,
        ),
        demand_ids(),
        field(
            "MATRIX_FROM_FIELD",
            tr("Matrix field of the demand"),
            tr("Holds the demand ids. By default FROM_ID."),
            "MATRIX",
        ),
        field(
            "MATRIX_TO_FIELD",
            tr("Matrix field of the centers"),
            tr("Holds the names of the facilities and sites. By default TO_ID."),
            "MATRIX",
        ),
        field(
            "MATRIX_COST_FIELD",
            tr("Matrix field of the cost"),
            tr("Holds a distance, a time or a price. By default COST."),
            "MATRIX",
        ),
    ]
    return section(tr("Your own travel matrix"), map(advanced, parameters))


def roads_of(arguments: Arguments) -> RoadsInput | None:
    """The values of the road parameters, if there are roads."""
    if not arguments.has("NETWORK"):
        if arguments.choice("STRATEGY") == 1:  # or a service distance in minutes becomes metres
            raise QgsProcessingException(
                tr("The fastest route needs roads. Choose their layer, or the shortest route.")
            )
        return None
    if arguments.number("DEFAULT_SPEED") == 0:
        raise QgsProcessingException(
            tr("The default speed is 0, so nobody would arrive. Raise it, or leave it unset.")
        )
    forward, backward, both = (arguments.text(name).strip() for name in DIRECTION_VALUES)
    return RoadsInput(
        "NETWORK",
        ranges.MOST_SEGMENTS,
        mode=Mode(arguments.choice("TRAVEL_MODE")),
        fastest=arguments.choice("STRATEGY") == 1,
        to_center=arguments.choice("TRAVEL_DIRECTION") == 0,
        direction_field=arguments.text("DIRECTION_FIELD"),
        direction_values=(forward, backward, both),
        speed_field=arguments.text("SPEED_FIELD"),
        default_speed=arguments.number("DEFAULT_SPEED"),
        tolerance=arguments.number("TOLERANCE") or 0,
        point_tolerance=arguments.number("POINT_TOLERANCE") or 0,
    )


def travel_of(arguments: Arguments, *, placing: bool) -> RoadsInput | MatrixInput | None:
    """The roads or the matrix. `placing` says whether the run adds centers."""
    if not arguments.has("MATRIX"):
        return roads_of(arguments)
    if arguments.has("NETWORK"):
        raise QgsProcessingException(tr("Both roads and a travel matrix are given. Keep one."))
    if placing and not arguments.has("CANDIDATES"):
        raise QgsProcessingException(
            tr(
                "A travel matrix knows only the places that it lists, so new centers need "
                "candidate sites. Choose their layer, or use roads."
            )
        )
    start, end, cost = (arguments.text(name) or usual for name, usual in MATRIX_COLUMNS.items())
    return MatrixInput("MATRIX", ranges.MOST_MATRIX_ROWS, start, end, cost)


def id_field(arguments: Arguments) -> str | None:
    """INPUT_ID_FIELD, if there is a matrix to need it."""
    return arguments.text("INPUT_ID_FIELD") if arguments.has("MATRIX") else None


def _road_details() -> list[Parameter]:
    titles = (
        tr("Value for forward only"),
        tr("Value for backward only"),
        tr("Value for both ways"),
    )
    return [
        choice(
            "TRAVEL_DIRECTION",
            tr("Who travels"),
            tr("Matters on one-way streets: patients go to a clinic, an ambulance leaves it."),
            [tr("The demand, to the center"), tr("The center, to the demand")],
        ),
        field(
            "DIRECTION_FIELD",
            tr("Direction field"),
            tr(
                "Marks one-way streets, in place of OpenStreetMap's tags. Without the three values "
                "below it is read like those: yes, -1 or no."
            ),
            "NETWORK",
        ),
        *(
            text(name, title, tr("As it stands in the direction field."))
            for name, title in zip(DIRECTION_VALUES, titles)
        ),
        field(
            "SPEED_FIELD",
            tr("Speed field"),
            tr("In km/h, or written like 30 mph. It takes the place of OpenStreetMap's maxspeed."),
            "NETWORK",
        ),
        number(
            "DEFAULT_SPEED",
            tr("Default speed, in km/h"),
            tr(
                "For roads without a speed of their own. Unset, it is that of the road's "
                "OpenStreetMap class, or 50 for driving, 5 for walking and 15 for cycling."
            ),
            most=2000,
        ),
        number(
            "TOLERANCE",
            tr("Gap between roads, in metres"),
            tr("A line that ends this close to another joins it."),
            default=0.1,
            most=ranges.MOST_TOLERANCE,
        ),
        number(
            "POINT_TOLERANCE",
            tr("Farthest from a road, in metres"),
            tr("Demand that is farther from every usable road is left unserved."),
            default=2000,
        ),
    ]
