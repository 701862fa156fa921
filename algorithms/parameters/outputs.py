"""What comes out."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterFileDestination,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from .kinds import Shape, explained, section, sink


def placement(*more: Parameter, existing: bool = True) -> list[Any]:
    """The layers, with any `more`, the report and the numbers of one placement."""
    numbers = {
        "SSE": tr("Sum of squared distances (SSE)"),
        "MEAN_DISTANCE": tr("Mean distance"),
        "MAX_DISTANCE": tr("Longest distance"),
        "SSE_BEFORE": tr("SSE before"),
        "MEAN_DISTANCE_BEFORE": tr("Mean distance before"),
        "MAX_DISTANCE_BEFORE": tr("Longest distance before"),
        "DAVIES_BOULDIN": tr("Davies-Bouldin index"),
        "SILHOUETTE": tr("Silhouette"),
    }
    demand = sink(
        "OUTPUT",
        tr("Demand by center"),
        tr("Every demand feature, with the center that serves it and the distance to it."),
        Shape.TypeVectorAnyGeometry,
        on=True,
    )
    new = sink(
        "OUTPUT_NEW_CENTERS",
        tr("New centers"),
        tr("Where the new centers go and what each serves, the busiest first."),
        Shape.TypeVectorPoint,
        on=True,
    )
    others = [
        sink(
            "OUTPUT_ALL_CENTERS",
            tr("All centers"),
            tr("Existing and new centers, with what each serves now and served before."),
            Shape.TypeVectorPoint,
            on=existing,  # or the demand would hide the existing facilities
        ),
        sink(
            "OUTPUT_LINES",
            tr("Allocation lines"),
            tr("A line from each demand feature to its center, with distance and weight."),
            Shape.TypeVectorLine,
        ),
        sink(
            "OUTPUT_AREAS",
            tr("Service areas"),
            tr(
                "The ground that each center serves, in the demand's polygons or around its points."
            ),
            Shape.TypeVectorPolygon,
        ),
        *more,
    ]
    return [
        demand,
        new,
        *(each for each in others if each.createByDefault()),
        report(),
        *section(tr("More layers"), (each for each in others if not each.createByDefault())),
        *(QgsProcessingOutputNumber(name, label) for name, label in numbers.items()),
    ]


def plan_figures() -> dict[str, str]:
    """The labels of the numbers that describe any plan, by their ids."""
    return {
        "SSE": "SSE",
        "MEAN_DISTANCE": tr("Mean distance"),
        "MAX_DISTANCE": tr("Longest distance"),
        "TOTAL_DISTANCE": tr("Total distance"),
        "UNSERVED": tr("Demand without a center"),
        "COVERED": tr("Share within the service distance"),
        "COST": tr("Cost"),
        "GAP": tr("Proven gap to the optimum"),
    }


def plan(*more: Parameter) -> list[Any]:
    """The outputs of a plan with any kind of travel, with any `more` layers."""
    labels = plan_figures()
    numbers = {"GAP": labels["GAP"]}
    for name in ("TOTAL_DISTANCE", "UNSERVED", "COVERED", "COST"):
        numbers |= {
            name: labels[name],
            f"{name}_BEFORE": tr("{figure} before", figure=labels[name]),
        }
    roads = sink(
        "OUTPUT_ROADS",
        tr("Roads by center"),
        tr("The roads, cut where catchments meet, with the demand that travels on each."),
        Shape.TypeVectorLine,
    )
    return [
        *placement(roads, *more),
        *(QgsProcessingOutputNumber(name, label) for name, label in numbers.items()),
        unit(),
    ]


def unit() -> QgsProcessingOutputString:
    """UNIT."""
    return QgsProcessingOutputString("UNIT", tr("Unit of the distances"))


def report() -> Parameter:
    """OUTPUT_HTML_FILE."""
    page = QgsProcessingParameterFileDestination(
        "OUTPUT_HTML_FILE",
        tr("Report"),
        tr("HTML files (*.html)"),
        optional=True,
        createByDefault=False,
    )
    return explained(page, tr("One page with the answer, a map and charts. It opens offline."))
