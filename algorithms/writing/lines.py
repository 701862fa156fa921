"""Writes the layers of lines: each feature's trip to its center, and the roads by center."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from qgis.core import QgsFeature, QgsGeometry, QgsWkbTypes

from ...core.analysis.features import find_central_rows
from ...core.arrays import NO_CENTER, Floats, Ints, Mask, chunks, run_starts
from ...core.geometry.space import GROUND
from ...core.geometry.vectors import unit
from ...core.model.solution import Solution
from ...core.progress import Progress
from ...core.travel.roads import routes
from ...core.travel.roads.network import Network
from ...core.travel.terrain.routes import Paths, trace_paths, trace_routes
from ...core.travel.terrain.travel import Terrain
from ...i18n import tr
from ..framework.refusal import build_refusal
from ..reading import antimeridian
from ..reading.geometries import build_multiline
from ..reading.spatial import SpatialContext, get_wgs84
from ..reading.study import Study
from ..results.naming import NamedCenters
from ..results.outcome import Outcome
from ..styles.catchments import build_lines_style, build_roads_style
from .demand import LABEL_FIELDS
from .outputs import Outputs, split_into_batches
from .schema import Features, LayerSchema, make_feature, make_fields

LONGEST_SEGMENT = 100_000  # A line of more metres gets vertices, so that it follows the Earth.
Lines = Iterator[tuple[int, QgsGeometry]]  # Each comes with the index of its served feature.


def write_lines(outputs: Outputs, study: Study, outcome: Outcome, progress: Progress) -> None:
    """Write routes along the roads or over the terrain, and otherwise direct lines."""
    fields = make_fields({**LABEL_FIELDS, "WEIGHT": float})
    schema = LayerSchema(fields, QgsWkbTypes.Type.MultiLineString, study.spatial.crs)
    trips, style = _build_trips(study, outcome, progress), build_lines_style(outcome.centers.legend)
    outputs.write_layer("OUTPUT_LINES", schema, split_into_batches(trips, progress), style)


def _build_trips(study: Study, outcome: Outcome, progress: Progress) -> Features:
    centers, trips, travel = outcome.centers, outcome.after.features, study.problem.travel
    if isinstance(travel, (Network, Terrain)):
        lines = _build_routes(study, travel, outcome, progress)
    else:
        lines = _build_direct_lines(study, outcome, progress)
    for feature, line in lines:
        label, distance = trips.labels.item(feature), trips.distances.item(feature)
        fixed, weight = int(label < centers.fixed_count), study.demand.weights.item(feature)
        yield make_feature([label, centers.names[label], fixed, distance, weight], line)


def _build_direct_lines(study: Study, outcome: Outcome, progress: Progress) -> Lines:
    """Yield the shortest line from each served feature to its center."""
    spatial, centers, labels = study.spatial, outcome.centers, outcome.after.features.labels
    served = np.flatnonzero(labels != NO_CENTER)
    for some in chunks(len(served), 64):
        progress()
        features = served[some]
        ends = np.stack([study.centroids[features], centers.points[labels[features]]], axis=1)
        lengths = spatial.space.distance(ends[:, 0], ends[:, 1])
        segments = np.stack([study.demand.xy[features], centers.xy[labels[features]]], axis=1)
        curved = _find_curved(spatial, segments, lengths)
        for index, feature in enumerate(features.tolist()):
            parts = [segments[index]]
            if curved[index]:
                parts = _trace_great_circle(spatial, ends[index], lengths[index])
            yield feature, build_multiline(parts)


def _find_curved(spatial: SpatialContext, segments: Floats, lengths: Floats) -> Mask:
    """Mark the (n, 2, 2) segments that are long, or would run the wrong way round the map."""
    if not spatial.ground:
        return np.zeros(len(segments), bool)
    degrees = spatial.transform(segments.reshape(-1, 2), spatial.crs, get_wgs84())
    if not spatial.crs.isGeographic():
        degrees = antimeridian.wrap(degrees, spatial.west)
    crosses = antimeridian.find_crossings(degrees.reshape(-1, 2, 2))[:, 0]
    return crosses | (lengths > LONGEST_SEGMENT)


def _trace_great_circle(spatial: SpatialContext, ends: Floats, length: float) -> list[Floats]:
    """Return the line between two of the core's points, split at the edge of the layer's map."""
    path = unit(ends)
    for _ in range(math.ceil(math.log2(max(length / LONGEST_SEGMENT, 1)))):
        path = np.insert(path, range(1, len(path)), unit(path[:-1] + path[1:] + 1e-15), axis=0)
    degrees = antimeridian.wrap(GROUND.to_degrees(path), spatial.west)
    parts = antimeridian.split_line(degrees, spatial.west)
    for part in parts:
        part[:, 0] = part[:, 0].clip(*antimeridian.get_edges(spatial.west))
    projected = (spatial.transform(part, get_wgs84(), spatial.crs) for part in parts)
    return [part[~np.isnan(part).any(axis=1)] for part in projected]


def _build_routes(
    study: Study, travel: Network | Terrain, outcome: Outcome, progress: Progress
) -> Lines:
    """Yield the route from the most central row of each served feature."""
    solution = outcome.solution
    chosen = find_central_rows(study.problem, solution, outcome.after.features.labels)
    labels, starts = np.full_like(solution.labels, NO_CENTER), study.demand.xy.copy()
    labels[chosen] = solution.labels[chosen]
    points = study.problem.given.points[chosen]
    moved = (points != study.centroids).any(axis=1)
    starts[moved] = study.spatial.to_layer(points[moved])
    for rows, xy, owners in _trace(study, travel, replace(solution, labels=labels), progress):
        each, features = np.arange(len(rows)), np.searchsorted(chosen, rows)
        # Each line is its start, then its route, then its center.
        lines = np.concatenate([each, owners, each])
        order = np.argsort(lines, kind="stable")
        xy = np.vstack([starts[features], xy, outcome.centers.xy[labels[rows]]])[order]
        yield from zip(features.tolist(), _build_geometries(study.spatial, xy, lines[order]))


def _trace(
    study: Study, travel: Network | Terrain, solution: Solution, progress: Progress
) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Yield batches of served rows, their routes' vertices, and each vertex's index among them."""
    if isinstance(travel, Terrain):
        vertices = _project_vertices(study, travel.grid.points)
        for rows, (nodes, lines) in trace_routes(travel, solution, progress):
            yield rows, vertices[nodes], lines
        return
    vertices = _project_vertices(study, travel.graph.vertices)
    for rows, owners, stretches in routes.trace_routes(travel, solution, progress):
        xy, stretch = routes.to_polylines(travel.graph, stretches, vertices)
        yield rows, xy[::-1], owners[stretch][::-1]


def write_roads(outputs: Outputs, study: Study, outcome: Outcome, progress: Progress) -> None:
    """Write the roads by center, or over terrain the paths that people take.

    Without either the layer is empty, so that a model can go on.
    """
    fields = make_fields({"CLUSTER_ID": int, "CENTER": str, "DISTANCE": float, "FLOW": float})
    schema = LayerSchema(fields, QgsWkbTypes.Type.MultiLineString, study.spatial.crs)
    travel, weights, centers = study.problem.travel, study.problem.given.weights, outcome.centers
    largest_flow = 0.0
    if isinstance(travel, Network):
        found = routes.build_catchments(travel, outcome.solution, weights, progress)
        features = _build_roads(study, centers, found, progress)
        largest_flow = float(found.flows.max(initial=0))
    elif isinstance(travel, Terrain):
        paths = list(trace_paths(travel, outcome.solution, weights, progress))
        features = _build_paths(study, centers, travel, paths)
        largest_flow = max((float(each.flows.max()) for each in paths), default=0)
    else:
        outputs.feedback.pushWarning(tr("No roads are given, so “Roads by center” is empty."))
        features = (feature for feature in list[QgsFeature]())
    style = build_roads_style(centers.legend, largest_flow)
    outputs.write_layer("OUTPUT_ROADS", schema, split_into_batches(features, progress), style)


def _build_roads(
    study: Study, centers: NamedCenters, found: routes.Catchments, progress: Progress
) -> Features:
    vertices = _project_vertices(study, found.graph.vertices)
    for some in chunks(len(found.labels), 16):
        progress()
        stretches = routes.Stretches._make(column[some] for column in found.stretches)
        shapes = _build_geometries(
            study.spatial, *routes.to_polylines(found.graph, stretches, vertices)
        )
        yield from _make_road_features(
            centers, shapes, found.labels[some], found.distances[some], found.flows[some]
        )


def _build_paths(
    study: Study, centers: NamedCenters, terrain: Terrain, paths: list[Paths]
) -> Features:
    vertices = _project_vertices(study, terrain.grid.points)
    for (nodes, lines), labels, distances, flows in paths:
        shapes = _build_geometries(study.spatial, vertices[nodes], lines)
        yield from _make_road_features(centers, shapes, labels, distances, flows)


def _make_road_features(
    centers: NamedCenters, shapes: Iterator[QgsGeometry], labels: Ints, trips: Floats, flows: Floats
) -> Features:
    for shape, label, *figures in zip(shapes, labels.tolist(), trips.tolist(), flows.tolist()):
        yield make_feature([label, centers.names[label], *figures], shape)


def _project_vertices(study: Study, points: Floats) -> Floats:
    """Return the vertices of the roads, or the middles of the cells, in the demand layer's CRS."""
    xy = study.spatial.to_layer(points)
    if np.isnan(xy).any() and isinstance(study.problem.travel, Terrain):
        raise build_refusal(
            "The friction raster reaches beyond what the CRS of layer “{layer}” can show. "
            "Reproject the layer to EPSG:4326, or clip the raster to the study area.",
            layer=study.demand.source.name,
        )
    if np.isnan(xy).any():
        raise build_refusal(
            "The roads reach beyond what the CRS of layer “{layer}” can show. Reproject the "
            "layer to EPSG:4326, or cut the roads to the study area.",
            layer=study.demand.source.name,
        )
    return xy


def _build_geometries(spatial: SpatialContext, xy: Floats, lines: Ints) -> Iterator[QgsGeometry]:
    """Yield a geometry for each run of equal numbers in `lines`, without repeated vertices."""
    ends = np.append(lines[1:] != lines[:-1], True) | np.append(True, lines[1:] != lines[:-1])
    kept = ends | np.append(True, (xy[1:] != xy[:-1]).any(axis=1))
    in_degrees = spatial.ground and spatial.crs.isGeographic()
    crosses_edge = in_degrees and antimeridian.find_crossings(xy).any()
    for line in np.split(xy[kept], run_starts(lines[kept])[1:]):
        parts = antimeridian.split_line(line, spatial.west) if crosses_edge else [line]
        yield build_multiline(parts)
