"""Dividing the study area among the centers, by a Voronoi diagram on the plane or the ellipsoid.

1. Choose the diagram's generators, each with an owner, which is a set of centers.
2. Trace the Voronoi edges between different owners, and let GEOS close them into faces.
3. Give each face to the owner of its nearest generator, and merge the faces of each center.

Since all faces come from one set of lines, neighbouring areas share their edges exactly.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from qgis.core import QgsCsException, QgsGeometry, QgsProcessingException

from ...core.arrays import Floats, Ints
from ...core.geometry.nearest import find_nearest
from ...core.geometry.places import Places, sort_in_morton_order
from ...core.geometry.voronoi import condense
from ...core.progress import Progress
from ...core.travel.straight import Straight
from ...i18n import tr
from ..outcome import Outcome
from ..reading.geometries import build_multiline
from ..reading.polygons import GeometryError
from ..reading.study import Study
from .study_area import StudyArea, build_study_area


def build_voronoi_areas(
    study: Study, outcome: Outcome, points: Floats, progress: Progress
) -> dict[int, QgsGeometry]:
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
            raise QgsProcessingException(
                tr(
                    "The service areas reach beyond what the CRS of layer “{layer}” can show. "
                    "Reproject the layer to EPSG:4326, or skip that output.",
                    layer=study.demand.source.name,
                )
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
