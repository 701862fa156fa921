"""Building and writing OUTPUT_AREAS, the service area of each center."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from qgis.core import QgsGeometry, QgsSpatialIndex, QgsWkbTypes

from ...core.arrays import NO_CENTER, Floats
from ...core.progress import Progress
from ..outcome import NamedCenters, Outcome
from ..reading.geometries import parse_flat, repair
from ..reading.study import Study
from ..styles.catchments import build_areas_style
from ..styles.legend import Legend
from .centers import CENTER_FIELDS, list_center_values
from .fields import make_feature, make_fields
from .layouts import LayerSchema
from .outputs import Outputs
from .voronoi import build_voronoi_areas

POLYGONS = QgsWkbTypes.GeometryType.PolygonGeometry
HULL_VERTICES = 8  # Each edge of a hull gets this many more, since it may curve on the Earth.


def build_service_areas(
    study: Study, outcome: Outcome, progress: Progress
) -> dict[int, QgsGeometry]:
    """Divide the demand's polygons among the centers, or for other demand the area around it."""
    if QgsWkbTypes.geometryType(study.demand.source.shape) == POLYGONS:
        areas = _divide_polygons(study, outcome, progress)
    else:
        areas = build_voronoi_areas(study, outcome, study.problem.given.points, progress)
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
    """Write the service areas, each with the fields of its center."""
    layout = LayerSchema(
        make_fields(CENTER_FIELDS), QgsWkbTypes.Type.MultiPolygon, study.spatial.crs
    )
    features = (make_feature(list_center_values(centers, row), area) for row, area in areas.items())
    outputs.write_layer("OUTPUT_AREAS", layout, features, progress, build_areas_style(legend))


def _divide_polygons(study: Study, outcome: Outcome, progress: Progress) -> dict[int, QgsGeometry]:
    """Cut each polygon that has several samples, and give any other whole to its center."""
    labels, spread = outcome.after.features.labels, study.problem.spread
    divisible = np.zeros(len(labels), bool) if spread is None else spread.counts > 1
    parts: dict[int, list[QgsGeometry]] = defaultdict(list)
    to_cut: list[QgsGeometry] = []
    for feature in np.flatnonzero(labels != NO_CENTER).tolist():
        progress()
        shape = repair(parse_flat(study.demand.shapes[feature]))
        (to_cut if divisible[feature] else parts[labels.item(feature)]).append(shape)
    masks = (
        build_voronoi_areas(study, outcome, _list_hull_points(study, to_cut), progress)
        if to_cut
        else {}
    )
    index = QgsSpatialIndex()
    for center, mask in masks.items():
        index.addFeature(center, mask.boundingBox())
    for shape in to_cut:
        for center in sorted(index.intersects(shape.boundingBox())):
            progress()
            parts[center].append(shape.intersection(masks[center]))
    areas = {}
    for center in sorted(parts):
        progress()
        areas[center] = QgsGeometry.unaryUnion(parts[center])
    return areas


def _list_hull_points(study: Study, shapes: list[QgsGeometry]) -> Floats:
    """Return the vertices of the shapes' convex hulls, as the core's points."""
    parts = (part for shape in shapes for part in shape.asGeometryCollection())
    hulls = [part.convexHull().densifyByCount(HULL_VERTICES) for part in parts]
    xy = np.array([(vertex.x(), vertex.y()) for hull in hulls for vertex in hull.vertices()])
    points = study.spatial.to_space(xy, study.spatial.crs)
    return points if np.isfinite(points).all() else study.problem.given.points
