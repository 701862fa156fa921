"""Writes OUTPUT_AREAS, each center's service area, from a Voronoi diagram on plane or ellipsoid.

1. Choose the diagram's generators, each with an owner, which is a set of centers.
2. Trace the Voronoi edges between different owners, and let GEOS close them into faces.
3. Give each face to the owner of its nearest generator, and merge the faces of each center.

Since all faces come from one set of lines, neighbouring areas share their edges exactly.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from qgis.core import QgsCsException, QgsGeometry, QgsSpatialIndex, QgsWkbTypes

from ...core.arrays import NO_CENTER, Floats, Ints
from ...core.geometry.nearest import find_nearest
from ...core.geometry.places import Places, sort_in_morton_order
from ...core.geometry.voronoi import condense
from ...core.progress import Progress
from ...core.travel.straight import Straight
from ..framework.refusal import build_refusal
from ..reading.geometries import build_multiline, parse_flat, repair
from ..reading.polygons import GeometryError
from ..reading.study import Study
from ..results.outcome import Outcome
from ..styles.catchments import build_areas_style
from .centers import CENTER_FIELDS, describe_center
from .outputs import Outputs, split_into_batches
from .schema import LayerSchema, make_feature, make_fields
from .study_area import StudyArea, build_study_area

POLYGONS = QgsWkbTypes.GeometryType.PolygonGeometry
Areas = dict[int, QgsGeometry]  # The keys are the centers.
HULL_VERTICES = 8  # Each edge of a hull gets this many more, since it may curve on the Earth.


def write_areas(outputs: Outputs, study: Study, outcome: Outcome, progress: Progress) -> None:
    """Divide the demand's polygons among the centers, or for other demand the area around it."""
    if QgsWkbTypes.geometryType(study.demand.source.shape) == POLYGONS:
        areas = _divide_polygons(study, outcome, progress)
    else:
        areas = _divide_study_area(study, outcome, study.problem.given.points, progress)
    for area in areas.values():
        area.convertGeometryCollectionToSubclass(POLYGONS)
        area.convertToMultiType()
    features = (
        make_feature(map(describe_center(outcome.centers, center).get, CENTER_FIELDS), area)
        for center, area in areas.items()
        if area.area() > 0
    )
    fields, style = make_fields(CENTER_FIELDS), build_areas_style(outcome.centers.legend)
    schema = LayerSchema(fields, QgsWkbTypes.Type.MultiPolygon, study.spatial.crs)
    outputs.write_layer("OUTPUT_AREAS", schema, split_into_batches(features, progress), style)


def _divide_polygons(study: Study, outcome: Outcome, progress: Progress) -> Areas:
    """Cut each polygon that has several samples, and give any other whole to its center."""
    labels, spread = outcome.after.features.labels, study.problem.spread
    divisible = np.zeros(len(labels), bool) if spread is None else spread.counts > 1
    parts: dict[int, list[QgsGeometry]] = defaultdict(list)
    to_cut: list[QgsGeometry] = []
    for feature in np.flatnonzero(labels != NO_CENTER).tolist():
        progress()
        shape = repair(parse_flat(study.demand.shapes[feature]))
        (to_cut if divisible[feature] else parts[labels.item(feature)]).append(shape)
    masks: Areas = {}
    if to_cut:
        masks = _divide_study_area(study, outcome, _list_hull_points(study, to_cut), progress)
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


def _divide_study_area(study: Study, outcome: Outcome, points: Floats, progress: Progress) -> Areas:
    """Return each center's part, if it has one, of the study area around the core's `points`."""
    first_trip = float(study.spatial.space.distance(points[:1], outcome.centers.points).min())
    study_area = build_study_area(study.spatial, points, max(first_trip, 100), progress)
    generators, owners, centers_of = _choose_generators(study, outcome, study_area, progress)
    segments = study_area.trace_borders(generators, owners)
    progress()
    outline = QgsGeometry(study_area.polygon.constGet().boundary())
    edges = QgsGeometry.unaryUnion([outline, build_multiline(segments)])
    progress()
    faces, inner_xy = [], []
    for face in QgsGeometry.polygonize([edges]).asGeometryCollection():
        progress()
        if study_area.polygon.contains(point := face.pointOnSurface()):
            faces.append(face)
            inner_xy.append([*point.asPoint()])

    parts = defaultdict(list)
    inner_points = study.spatial.to_space(np.array(inner_xy), study.spatial.working_crs)
    for face, generator in zip(faces, find_nearest(inner_points, generators)[0]):
        for center in centers_of[owners[generator]]:
            parts[center].append(face)
    areas = {}
    for center in sorted(parts):
        progress()
        try:
            areas[center] = study_area.to_layer(QgsGeometry.unaryUnion(parts[center]))
        except (QgsCsException, GeometryError):
            raise build_refusal(
                "The service areas reach beyond what the CRS of layer “{layer}” can show. "
                "Reproject the layer to EPSG:4326, or skip that output.",
                layer=study.demand.source.name,
            ) from None
    return areas


def _choose_generators(
    study: Study, outcome: Outcome, study_area: StudyArea, progress: Progress
) -> tuple[Floats, Ints, list[list[int]]]:
    """Return distinct generators, the owner of each, and the centers of each owner.

    If all demand goes to the nearest center in a straight line, the generators are the centers.
    Otherwise they are the places of demand. A place whose rows go to several centers is in the
    area of each, and a place that is unserved is in no area.
    """
    result = outcome.solution
    centers_of = [[center] for center in range(len(result.centers))]
    if result.nearest_served and isinstance(study.problem.travel, Straight):
        _, first, place = np.unique(result.centers, axis=0, return_index=True, return_inverse=True)
        # Of centers at one location, a later one serves demand only if the first is full.
        for center, earliest in enumerate(first[place.ravel()].tolist()):
            if center != earliest and outcome.centers.loads.points[center]:
                centers_of[earliest].append(center)
        first = np.sort(first)
        return result.centers[first], first, centers_of
    centers_of.append([])  # This owner takes the unserved rows, whose label is -1.
    count, points = len(centers_of), study_area.snap(study.problem.given.points, progress)
    distinct, _, place = sort_in_morton_order(Places.of(points), progress, merge=True)
    pairs = np.unique(place.astype(np.int64) * count + result.labels % count)
    places, labels = np.divmod(pairs, count)
    owners = np.empty(len(distinct.points), np.intp)
    owners[places] = labels
    for shared in np.flatnonzero(np.bincount(places) > 1):
        owners[shared] = len(centers_of)
        sharing = labels[slice(*np.searchsorted(places, [shared, shared + 1]))]
        centers_of.append([center for label in sharing for center in centers_of[label]])
    kept = condense(distinct.points, owners, progress)
    return distinct.points[kept], owners[kept], centers_of
