"""The ground around the demand, shared out among the centers.

The borders are drawn as lines, GEOS closes them into faces, and each face goes to the center
that serves a point inside it. So areas share their edges, on any part of the Earth.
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
from ..reading.study import Study
from .lines import multiline
from .sheets import Sheet, sheet_for


def territories(
    study: Study, outcome: Outcome, points: Floats, progress: Progress
) -> dict[int, QgsGeometry]:
    """The ground of each center that has some in the surroundings of `points`."""
    reach = max(float(study.frame.space.distance(points[:1], outcome.centers.points).min()), 100)
    sheet = sheet_for(study.frame, points, reach, progress)
    sites, owners, members = _sites(study, outcome, sheet, progress)
    segments = sheet.borders(sites, owners)
    progress()
    outline = QgsGeometry(sheet.surroundings.constGet().boundary())
    network = QgsGeometry.unaryUnion([outline, multiline(segments.transpose(0, 2, 1).tolist())])
    progress()
    faces, inside = [], []
    for face in QgsGeometry.polygonize([network]).asGeometryCollection():
        progress()
        if sheet.surroundings.contains(point := face.pointOnSurface()):
            faces.append(face)
            inside.append([*point.asPoint()])

    parts = defaultdict(list)
    for face, site in zip(faces, find_nearest(sheet.points(np.array(inside)), sites)[0]):
        for center in members[owners[site]]:
            parts[center].append(face)
    areas = {}
    for center in sorted(parts):
        progress()
        try:
            areas[center] = sheet.to_layer(QgsGeometry.unaryUnion(parts[center]))
        except QgsCsException:
            raise QgsProcessingException(
                tr(
                    "The service areas reach beyond what the CRS of layer “{layer}” can show. "
                    "Reproject the layer to EPSG:4326, or skip that output.",
                    layer=study.demand.source.name,
                )
            ) from None
    return areas


def _sites(
    study: Study, outcome: Outcome, sheet: Sheet, progress: Progress
) -> tuple[Floats, Ints, list[list[int]]]:
    """Distinct points that claim what is nearest to them, their owners, and each owner's centers.

    They are the centers themselves, if everyone goes to the nearest in a straight line. Otherwise
    they are the demand points, and a place whose features go to several centers is in the area of
    each. Unserved demand claims its ground for no center.
    """
    result = outcome.solution
    members = [[center] for center in range(len(result.centers))]
    if result.nearest_served and isinstance(study.problem.travel, Straight):
        _, first, place = np.unique(result.centers, axis=0, return_index=True, return_inverse=True)
        for center, twin in enumerate(first[place.ravel()].tolist()):
            if center != twin and outcome.centers.loads.points[center]:  # the first one was full
                members[twin].append(center)
        first = np.sort(first)
        return result.centers[first], first, members
    members.append([])
    points = sheet.snapped(study.problem.given.points, progress)
    distinct, _, place = sort_in_morton_order(Places.of(points), progress, merge=True)
    sites = distinct.points
    places, labels = np.divmod(
        np.unique(place.astype(np.int64) * len(members) + result.labels % len(members)),
        len(members),
    )
    owners = np.empty(len(sites), np.intp)
    owners[places] = labels
    for shared in np.flatnonzero(np.bincount(places) > 1):
        owners[shared] = len(members)
        sharing = labels[slice(*np.searchsorted(places, [shared, shared + 1]))]
        members.append([center for label in sharing for center in members[label]])
    kept = condense(sites, owners, progress)
    return sites[kept], owners[kept], members
