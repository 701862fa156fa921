"""OUTPUT_AREAS: where each center's demand is."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from qgis.core import QgsGeometry, QgsSpatialIndex, QgsWkbTypes

from ...core.arrays import NO_CENTER, Floats
from ...core.progress import Progress
from ..naming import NamedCenters
from ..outcome import Outcome
from ..reading.geometries import mended, unpacked
from ..reading.study import Study
from ..styles.legend import Legend
from ..styles.renderers import areas_style
from .centers import CENTER_FIELDS, list_center_values
from .fields import make_feature, make_fields
from .layouts import LayerSchema
from .outputs import Outputs
from .territories import territories

POLYGONS = QgsWkbTypes.GeometryType.PolygonGeometry
HULL_STEPS = 8  # vertices added to an edge, which may be a curve on the Earth


def service_areas(study: Study, outcome: Outcome, progress: Progress) -> dict[int, QgsGeometry]:
    """Each center's part of the demand's polygons, or else of the demand's surroundings."""
    if QgsWkbTypes.geometryType(study.demand.source.shape) == POLYGONS:
        areas = _of_polygons(study, outcome, progress)
    else:
        areas = territories(study, outcome, study.problem.given.points, progress)
    for area in areas.values():
        area.convertGeometryCollectionToSubclass(POLYGONS)
        area.convertToMultiType()
    return {center: area for center, area in areas.items() if area.area() > 0}


def write_areas(
    outputs: Outputs,
    study: Study,
    centers: NamedCenters,
    areas: dict[int, QgsGeometry],
    legend: Legend,
    progress: Progress,
) -> None:
    """The areas, each with its center's fields."""
    layout = LayerSchema(make_fields(CENTER_FIELDS), QgsWkbTypes.Type.MultiPolygon, study.frame.crs)
    features = (make_feature(list_center_values(centers, row), area) for row, area in areas.items())
    outputs.write_layer("OUTPUT_AREAS", layout, features, progress, areas_style(legend))


def _of_polygons(study: Study, outcome: Outcome, progress: Progress) -> dict[int, QgsGeometry]:
    """A polygon is cut where its demand may part, and otherwise goes whole to its center."""
    labels, spread = outcome.after.features.labels, study.problem.spread
    divisible = np.zeros(len(labels), bool)
    if spread is not None:
        divisible = spread.counts > 1
    parts: dict[int, list[QgsGeometry]] = defaultdict(list)
    to_cut: list[QgsGeometry] = []
    for row in np.flatnonzero(labels != NO_CENTER).tolist():
        progress()
        shape = mended(unpacked(study.demand.shapes[row]))
        (to_cut if divisible[row] else parts[labels.item(row)]).append(shape)
    grounds = territories(study, outcome, _hull(study, to_cut), progress) if to_cut else {}
    index = QgsSpatialIndex()
    for center, ground in grounds.items():
        index.addFeature(center, ground.boundingBox())
    for shape in to_cut:
        for center in sorted(index.intersects(shape.boundingBox())):
            progress()
            parts[center].append(shape.intersection(grounds[center]))
    areas = {}
    for center in sorted(parts):
        progress()
        areas[center] = QgsGeometry.unaryUnion(parts[center])
    return areas


def _hull(study: Study, shapes: list[QgsGeometry]) -> Floats:
    """Points in the core's space that surround the shapes."""
    parts = (part for shape in shapes for part in shape.asGeometryCollection())
    hulls = [part.convexHull().densifyByCount(HULL_STEPS) for part in parts]
    xy = np.array([(vertex.x(), vertex.y()) for hull in hulls for vertex in hull.vertices()])
    points = study.frame.to_space(xy, study.frame.crs)
    return points if np.isfinite(points).all() else study.problem.given.points
