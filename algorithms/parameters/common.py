"""The input parameters that clustering and planning algorithms have in common."""

from __future__ import annotations

from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from .kinds import Shape, advanced, choice, field, integer, layer, raster, section
from .ranges import MOST_NEW


def demand() -> list[Parameter]:
    return [
        layer(
            "INPUT",
            tr("Demand"),
            tr(
                "The layer of those who are to be served, such as customers, homes or incidents. "
                "It may have points, lines or polygons. For this and any other layer of points, "
                "you can give a CSV file or a spreadsheet with columns such as lon and lat. Leave "
                "it empty only if the demand is a raster."
            ),
        ),
        field(
            "WEIGHT_FIELD",
            tr("Demand weight"),
            tr(
                "How much demand each feature has, such as people or orders. Without it each "
                "counts as 1. A feature with 0 or NULL gets a center, but does not affect where "
                "centers go."
            ),
            "INPUT",
        ),
        demand_raster(),
    ]


def demand_raster() -> Parameter:
    help_text = tr(
        "Use this instead of a demand layer. Band 1 must hold the number of people in each cell, "
        "as in the population rasters of WorldPop and the GHSL. A cell with NoData has no demand."
    )
    return raster("INPUT_RASTER", tr("Demand as a raster"), help_text)


def facilities(*, optional: bool = False) -> Parameter:
    help_text = tr("The centers that you already have. They serve demand and never move.")
    return layer("FIXED", tr("Existing facilities"), help_text, required=not optional)


def facility_names() -> Parameter:
    help_text = tr("Names the facilities in the results. Without it they are Fixed 1, Fixed 2, …")
    return field("FIXED_NAME_FIELD", tr("Facility name"), help_text, "FIXED")


def new_count(default: int = 1) -> Parameter:
    help_text = tr("How many centers to add. With 0, demand is only assigned to the existing ones.")
    return integer("NEW_COUNT", tr("Number of new centers"), help_text, default, (0, MOST_NEW))


def candidates() -> list[Parameter]:
    return [
        layer(
            "CANDIDATES",
            tr("Candidate sites"),
            tr("New centers are chosen among these sites. Without them they may go anywhere."),
        ),
        field(
            "CANDIDATE_NAME_FIELD",
            tr("Site name"),
            tr("Names the chosen sites in the results. Without it they are New 1, New 2, …"),
            "CANDIDATES",
        ),
    ]


def places(*sites: Parameter) -> list[Parameter]:
    """Define the section with any parameters for `sites`, ALLOWED_AREA and EXCLUDED_AREA."""
    allowed = layer(
        "ALLOWED_AREA",
        tr("Allowed area"),
        tr("New centers stay inside these polygons. Existing facilities may be anywhere."),
        Shape.TypeVectorPolygon,
    )
    excluded = layer(
        "EXCLUDED_AREA",
        tr("Excluded area"),
        tr("New centers stay out of these polygons, such as lakes and parks."),
        Shape.TypeVectorPolygon,
    )
    return section(tr("Where new centers may go"), sites, rare=[allowed, excluded])


def groups() -> list[Parameter]:
    """Define the section that breaks a plan's figures down."""
    parameters = [
        field(
            "GROUP_FIELD",
            tr("Group field"),
            tr(
                "Breaks the results down by the values of this field of the demand, such as a "
                "district or an age group."
            ),
            "INPUT",
        ),
        layer(
            "ZONES",
            tr("Zones"),
            tr("Breaks the results down by these polygons. Use either zones or a group field."),
            Shape.TypeVectorPolygon,
        ),
        field(
            "ZONE_NAME_FIELD",
            tr("Zone name"),
            tr("Names the zones in the results. Polygons with the same name count as one zone."),
            "ZONES",
        ),
    ]
    return section(tr("Figures by group"), rare=parameters)


def search(*, published: bool = True) -> Parameter:
    """Define SEARCH, with or without the option of one run as published."""
    help_text = tr(
        "How hard to look for a better placement. “Standard” is enough for nearly all uses, and "
        "its answer hardly depends on the random seed. “Thorough” takes several times as long, and "
        "sometimes finds a slightly better one."
    )
    options = [tr("Standard"), tr("Thorough"), tr("None: one run as published")]
    return choice("SEARCH", tr("Search"), help_text, options if published else options[:-1])


def measure() -> Parameter:
    help_text = tr(
        "On the ground, distances are metres whatever the layers' CRS. Planar takes the demand "
        "layer's coordinates as they are, and also works without a CRS."
    )
    options = [tr("On the ground, in metres"), tr("Planar, in the demand layer's units")]
    return advanced(choice("MEASURE", tr("Measure distance"), help_text, options))


def spread() -> Parameter:
    parameter = choice(
        "SPREAD",
        tr("Demand in polygons, lines and cells"),
        tr(
            "Whether the demand of a polygon, a line or a raster cell is spread over it or placed "
            "at its centroid. Centroids are faster, but make the trips from large shapes look "
            "shorter than they are."
        ),
        [tr("Is spread evenly over them"), tr("Counts at their centroids")],
    )
    return advanced(parameter)


def solving(*own: Parameter) -> list[Parameter]:
    """Define the advanced parameters of every algorithm that places centers, and its `own`."""
    seed = integer(
        "SEED",
        tr("Random seed"),
        tr("The same seed and the same data give the same result."),
        0,
        (0, 2**31 - 1),
    )
    iterations = integer(
        "MAX_ITERATIONS",
        tr("Iteration limit"),
        tr(
            "The largest number of rounds in which the centers are moved toward their demand. The "
            "log warns you if a run reaches it."
        ),
        300,
        (1, 1_000_000),
    )
    return [advanced(each) for each in (spread(), *own, measure(), seed, iterations)]
