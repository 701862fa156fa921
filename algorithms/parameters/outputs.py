"""The output layers, the report and the numbers that the algorithms declare."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterString,
    QgsProcessingUtils,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from ..aims import OWN_FIGURES
from ..framework.refusal import build_refusal
from ..results.figures import GAP, MAX_DISTANCE, MEAN_DISTANCE, SHARED, SSE, Figure
from .arguments import Arguments
from .kinds import Shape, raster_sink, section, sink, with_help

ALL_FIGURES = (*SHARED, *OWN_FIGURES)
CLUSTERING_FIGURES = (SSE, MEAN_DISTANCE, MAX_DISTANCE)
# Each of these outputs is on by default, but is made only if one of its parameters is given.
NEEDS = {"OUTPUT_RASTER": ("INPUT_RASTER",), "OUTPUT_GROUPS": ("GROUP_FIELD", "ZONES")}


def placement(*more: Parameter, existing: bool = True) -> list[Any]:
    """Define the layers of one placement, any `more` layers, the report and the numbers."""
    layers = [
        demand("OUTPUT"),
        sink(
            "OUTPUT_NEW_CENTERS",
            tr("New centers"),
            tr("Where the new centers go and what each serves, the busiest first."),
            Shape.TypeVectorPoint,
        ),
        all_centers(on=existing),  # Without this layer, the demand hides the existing facilities.
        sink(
            "OUTPUT_LINES",
            tr("Allocation lines"),
            tr("A line from each demand feature to its center, with distance and weight."),
            Shape.TypeVectorLine,
            on=False,
        ),
        sink(
            "OUTPUT_AREAS",
            tr("Service areas"),
            tr(
                "A polygon of the area that each center serves. It is cut to the demand's "
                "polygons, or to an outline around its points."
            ),
            Shape.TypeVectorPolygon,
            on=False,
        ),
        *more,
    ]
    return [
        *(each for each in layers if each.createByDefault()),
        *report(),
        *more_layers(*(each for each in layers if not each.createByDefault())),
        *numbers(CLUSTERING_FIGURES),
        *numbers(CLUSTERING_FIGURES, "_BEFORE"),
        QgsProcessingOutputNumber("DAVIES_BOULDIN", tr("Davies-Bouldin index")),
        QgsProcessingOutputNumber("SILHOUETTE", tr("Silhouette")),
    ]


def demand(name: str) -> Parameter:
    help_text = tr("Every demand feature, with the center that serves it and the distance to it.")
    return sink(name, tr("Demand by center"), help_text, Shape.TypeVectorAnyGeometry)


def all_centers(*, on: bool = True) -> Parameter:
    help_text = tr("Existing and new centers, with what each serves now and served before.")
    return sink("OUTPUT_ALL_CENTERS", tr("All centers"), help_text, Shape.TypeVectorPoint, on=on)


def more_layers(*optional: Parameter) -> list[Parameter]:
    """Define the section of the `optional` layers, and of those that are listed in NEEDS."""
    help_text = tr(
        "Made only if the demand is a raster, as a GeoTIFF on the same grid. Band 1 is the "
        "distance or time to the center, band 2 the center's CLUSTER_ID, and band 3 the distance "
        "or time today."
    )
    raster = raster_sink("OUTPUT_RASTER", tr("Trips by cell"), help_text)
    groups = sink(
        "OUTPUT_GROUPS",
        tr("Figures by group"),
        tr(
            "Made only if you give a group field or zones. It has the demand, the distances and "
            "the coverage of each group."
        ),
        Shape.TypeVectorAnyGeometry,
    )
    return section(tr("More layers"), [*optional, raster, groups])


def is_temporary(arguments: Arguments, name: str) -> bool:
    """Tell whether an output is asked for, but with no place to keep it."""
    starts = (QgsProcessing.TEMPORARY_OUTPUT, "memory:", QgsProcessingUtils.tempFolder())
    return str(arguments.value(name)).startswith(starts)


def is_needless(arguments: Arguments, name: str) -> bool:
    """Tell whether an output lacks its input. Refuse it if the user has named a place for it."""
    if name not in NEEDS or not arguments.has(name) or any(map(arguments.has, NEEDS[name])):
        return False
    if is_temporary(arguments, name):
        return True
    raise build_refusal(
        "Output {output} needs {inputs}. Give that, or skip the output.",
        output=arguments.describe(name),
        inputs=tr(" or ").join(map(arguments.describe, NEEDS[name])),
    )


def numbers(figures: Iterable[Figure], suffix: str = "") -> Iterator[QgsProcessingOutputNumber]:
    """Declare figures as outputs: the plan's own, today's (_BEFORE) or the best plan's (_BEST)."""
    for figure in figures:
        label = figure.label()
        before, best = tr("{figure} before", figure=label), tr("{figure}, best plan", figure=label)
        labels = {"": label, "_BEFORE": before, "_BEST": best}
        yield QgsProcessingOutputNumber(figure.id + suffix, labels[suffix])


def plan(*more: Parameter) -> list[Any]:
    """Define what a planning algorithm gives: a placement, the roads and further numbers."""
    figures = [each for each in ALL_FIGURES if each not in CLUSTERING_FIGURES]
    roads = sink(
        "OUTPUT_ROADS",
        tr("Roads by center"),
        tr(
            "The roads, each with the center that serves it and the demand that travels on it. "
            "Over terrain, it has the paths that people take."
        ),
        Shape.TypeVectorLine,
        on=False,
    )
    return [
        *placement(roads, *more),
        *numbers(figures),
        *numbers([each for each in figures if each is not GAP], "_BEFORE"),
        unit(),
    ]


def unit() -> QgsProcessingOutputString:
    return QgsProcessingOutputString("UNIT", tr("Unit of the distances"))


def report(*, has_map: bool = True) -> list[Parameter]:
    """Define the report, and the section on how it looks."""
    page = QgsProcessingParameterFileDestination(
        "OUTPUT_HTML_FILE",
        tr("Report"),
        tr("HTML files (*.html)"),
        optional=True,
        createByDefault=False,
    )
    title = QgsProcessingParameterString("REPORT_TITLE", tr("Title of the report"), optional=True)
    basemap = QgsProcessingParameterMultipleLayers(
        "BASEMAP", tr("Basemap"), Shape.TypeMapLayer, optional=True
    )
    with_help(
        title,
        tr(
            "The heading of the report. Without it, the names of the algorithm and of the demand "
            "layer are used."
        ),
    )
    with_help(
        basemap,
        tr(
            "Layers to draw under the report's map, in their own styles and the first on top. "
            "Tiles are copied into the page, with the layer's attribution."
        ),
    )
    return [
        *section(
            tr("Report's title and basemap") if has_map else tr("Report's title"),
            rare=[title, basemap] if has_map else [title],
        ),
        with_help(page, tr("One page with the answer, a map and charts. It opens offline.")),
    ]
