"""How people travel: by road, over terrain or by the user's matrix, or else in straight lines."""

from __future__ import annotations

from qgis.core import (
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterString,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from . import ranges
from .arguments import Arguments
from .inputs import MatrixInput, Mode, RoadsInput, TerrainInput
from .kinds import Shape, choice, field, layer, number, raster, section, with_help

DIRECTION_VALUES = ("VALUE_FORWARD", "VALUE_BACKWARD", "VALUE_BOTH")


def explanation() -> str:
    """Return the help's paragraph on travel."""
    return tr(
        "Trips are straight lines unless you say how people travel. You can give roads, such as an "
        "OpenStreetMap layer, a friction raster for travel over terrain, or a travel matrix of "
        "your own."
    )


def every_kind() -> list[Parameter]:
    """Define the sections on roads, on terrain and on a matrix, of which a run uses one at most."""
    return [*roads(), *matrix()]


def roads(*, folded: bool = True) -> list[Parameter]:
    """Define NETWORK, the parameters that say how its roads are used, and FRICTION."""
    network = layer(
        "NETWORK",
        tr("Roads"),
        tr(
            "Trips follow these lines. A layer from OpenStreetMap, OSMnx or Overture needs no "
            "further settings. Without roads, trips are straight lines."
        ),
        Shape.TypeVectorLine,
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
        tr(
            "Whether people take the shortest or the fastest route. With the fastest, the service "
            "distance and all distances in the results are in minutes."
        ),
        [tr("Shortest, in metres"), tr("Fastest, in minutes")],
    )
    usual = [network, mode, strategy]
    # A planner varies these from one run to the next.
    conditions = [
        number(
            "TRAFFIC_FACTOR",
            tr("Traffic factor"),
            tr(
                "Driving times assume empty roads, and are multiplied by this factor. Trips in a "
                "city often take 1.5 to 2 times as long. Walking and ferries are not slowed."
            ),
            default=1,
            most=100,
        ),
        with_help(
            QgsProcessingParameterBoolean("FERRIES", tr("Use ferries"), True),
            tr("Routes may take the ferries in the road layer, with ten minutes' wait for each."),
        ),
        layer(
            "BARRIERS",
            tr("Barriers"),
            tr(
                "Lines or polygons, such as a flood or a bridge under repair. Roads, and the "
                "cells of a friction raster, are closed where they touch one."
            ),
            Shape.TypeVectorLine,
            Shape.TypeVectorPolygon,
        ),
    ]
    friction = raster(
        "FRICTION",
        tr("Friction raster, in minutes per metre"),
        tr(
            "Use this instead of roads. Each cell holds the minutes that it takes to travel one "
            "metre there, and NoData cannot be crossed. Trips take the quickest way, and all "
            "distances are then in minutes. The Malaria Atlas Project's friction surfaces work as "
            "they are."
        ),
    )
    return [
        *([] if folded else usual),
        *section(tr("Travel by road"), [*usual, *conditions] if folded else conditions),
        *section(tr("Road details"), rare=_road_details()),
        *section(tr("Travel over terrain"), [friction]),
    ]


def demand_ids() -> Parameter:
    help_text = tr(
        "The field that identifies each demand feature in the travel matrix. Without it, QGIS's "
        "feature id is used."
    )
    return field("INPUT_ID_FIELD", tr("Demand id"), help_text, "INPUT")


def matrix() -> list[Parameter]:
    """Define MATRIX, and the fields that tie it to the layers."""
    parameters = [
        layer(
            "MATRIX",
            tr("Travel matrix"),
            tr(
                "Use this instead of roads. It is a table of distances or times, with a row for "
                "each pair of a demand feature and a facility or candidate site. A pair that is "
                "missing or NULL has no route. A table with a row for each demand feature and a "
                "column for each site also works."
            ),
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
    return section(tr("Your own travel matrix"), rare=parameters)


def read_travel(
    arguments: Arguments, *, adds_centers: bool
) -> RoadsInput | TerrainInput | MatrixInput | None:
    """Read the parameters of the roads, the terrain or the matrix. None means straight lines."""
    if complaint := _find_conflict(arguments, adds_centers):
        raise QgsProcessingException(complaint)
    if arguments.has("MATRIX"):
        start = arguments.text("MATRIX_FROM_FIELD") or "FROM_ID"
        end = arguments.text("MATRIX_TO_FIELD") or "TO_ID"
        cost = arguments.text("MATRIX_COST_FIELD") or "COST"
        return MatrixInput("MATRIX", ranges.MOST_MATRIX_ROWS, start, end, cost)
    if arguments.has("FRICTION"):
        tolerance = arguments.number("POINT_TOLERANCE") or 0
        return TerrainInput("FRICTION", tolerance, arguments.read_shapes("BARRIERS"))
    if not arguments.has("NETWORK"):
        return None
    forward, backward, both = (arguments.text(name).strip() for name in DIRECTION_VALUES)
    mode = Mode(arguments.choice("TRAVEL_MODE"))
    return RoadsInput(
        "NETWORK",
        ranges.MOST_SEGMENTS,
        mode=mode,
        fastest=arguments.choice("STRATEGY") == 1,
        to_center=arguments.choice("TRAVEL_DIRECTION") == 0,
        direction_field=arguments.text("DIRECTION_FIELD"),
        direction_values=(forward, backward, both),
        speed_field=arguments.text("SPEED_FIELD"),
        default_speed=arguments.number("DEFAULT_SPEED"),
        tolerance=arguments.number("TOLERANCE") or 0,
        point_tolerance=arguments.number("POINT_TOLERANCE") or 0,
        ferries=arguments.boolean("FERRIES"),
        traffic_factor=(arguments.number("TRAFFIC_FACTOR") or 1) if mode is Mode.DRIVING else 1,
        barriers=arguments.read_shapes("BARRIERS"),
        file=_find_file(arguments),
    )


def _find_conflict(arguments: Arguments, adds_centers: bool) -> str:
    """Word a complaint about parameters that contradict each other. It is empty if none do."""
    has_roads, has_matrix = arguments.has("NETWORK"), arguments.has("MATRIX")
    has_terrain = arguments.has("FRICTION")
    if has_terrain and has_roads:
        return tr(
            "Both roads and a friction raster are given. Keep one. To travel on and off the "
            "roads, burn their speeds into the raster."
        )
    if has_terrain and has_matrix:
        return tr("Both a friction raster and a travel matrix are given. Keep one.")
    if has_terrain:
        return ""
    if has_roads and has_matrix:
        return tr("Both roads and a travel matrix are given. Keep one.")
    # Ignoring the barriers would give an answer that only seems right.
    if not has_roads and arguments.has("BARRIERS"):
        return tr(
            "Barriers close roads, and neither straight lines nor a travel matrix can go round "
            "them. Give a layer of roads (NETWORK) or a friction raster (FRICTION), or leave the "
            "barriers out."
        )
    if has_matrix and adds_centers and not arguments.has("CANDIDATES"):
        return tr(
            "A travel matrix knows only the places that it lists, so new centers need "
            "candidate sites. Choose their layer, or use roads."
        )
    # If this were ignored, a service distance in minutes would be read as metres.
    if not has_roads and not has_matrix and arguments.choice("STRATEGY") == 1:
        return tr("The fastest route needs roads. Choose their layer, or the shortest route.")
    return _find_road_conflict(arguments) if has_roads else ""


def _find_road_conflict(arguments: Arguments) -> str:
    if arguments.number("DEFAULT_SPEED") == 0:
        return tr("The default speed is 0, so nobody would arrive. Raise it, or leave it unset.")
    if any(map(arguments.has, DIRECTION_VALUES)) and not arguments.has("DIRECTION_FIELD"):
        return tr(
            "Values for the directions are given, but no field that holds them. Choose it as "
            "“Direction field” (DIRECTION_FIELD), or clear the values."
        )
    if arguments.number("TRAFFIC_FACTOR") == 0:
        return tr(
            "The traffic factor is 0, so driving would take no time. Raise it, or set it to 1."
        )
    return ""


def _find_file(arguments: Arguments) -> str:
    """Find the path of the file that holds the roads. It is empty if they are in no file."""
    layer, context = arguments.value("NETWORK"), arguments.context
    if isinstance(layer, QgsProcessingFeatureSourceDefinition):
        layer = layer.source.value(context.expressionContext())[0]
    layer = arguments.algorithm.parameterAsVectorLayer({"NETWORK": layer}, "NETWORK", context)
    is_file = layer is not None and layer.providerType() == "ogr"
    return str(layer.source()).partition("|")[0] if is_file else ""


def _road_details() -> list[Parameter]:
    help_text = tr(
        "The value that the direction field has for such roads. Forward is the direction in which "
        "a line was drawn."
    )
    titles = (
        tr("Value for forward only"),
        tr("Value for backward only"),
        tr("Value for both ways"),
    )
    return [
        choice(
            "TRAVEL_DIRECTION",
            tr("Who travels"),
            tr(
                "The direction of the trips, which matters on one-way streets. Patients travel to "
                "a clinic, but an ambulance travels from its station."
            ),
            [tr("The demand, to the center"), tr("The center, to the demand")],
        ),
        field(
            "DIRECTION_FIELD",
            tr("Direction field"),
            tr(
                "The field that marks one-way streets, if the roads have no OpenStreetMap tags. "
                "Give its values below. If you do not, yes means forward only, -1 backward only, "
                "and no both ways."
            ),
            "NETWORK",
        ),
        *(
            with_help(QgsProcessingParameterString(name, title, optional=True), help_text)
            for name, title in zip(DIRECTION_VALUES, titles)
        ),
        field(
            "SPEED_FIELD",
            tr("Speed field"),
            tr(
                "The field with the actual speed on each road, in km/h or written like 30 mph. It "
                "is used instead of any speed limit."
            ),
            "NETWORK",
        ),
        number(
            "DEFAULT_SPEED",
            tr("Default speed, in km/h"),
            tr(
                "The speed on roads that have none of their own. If it is not set, the speed "
                "depends on the road's OpenStreetMap class. Without a class it is 50 for driving, "
                "5 for walking and 15 for cycling."
            ),
            most=2000,
        ),
        number(
            "TOLERANCE",
            tr("Gap between roads, in metres"),
            tr(
                "Closes small gaps in the road layer: a line that ends within this distance of "
                "another is joined to it."
            ),
            default=0.1,
            most=ranges.MOST_TOLERANCE,
        ),
        number(
            "POINT_TOLERANCE",
            tr("Farthest from a road, in metres"),
            tr(
                "Demand that is farther than this from every usable road gets no center. Over "
                "terrain, the same holds for the distance to the nearest cell that can be crossed."
            ),
            default=2000,
        ),
    ]
