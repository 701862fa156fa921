"""Building the route of each trip by road, and writing OUTPUT_ROADS, the roads by center."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from qgis.core import QgsGeometry, QgsProcessingException, QgsWkbTypes

from ...core.analysis.features import central_rows
from ...core.arrays import NO_CENTER, Floats, Ints, chunks, run_starts
from ...core.progress import Progress
from ...core.travel.roads.graph import Graph
from ...core.travel.roads.network import Network
from ...core.travel.roads.routes import (
    Catchments,
    Stretches,
    build_catchments,
    to_polylines,
    trace_routes,
)
from ...i18n import tr
from ..outcome import NamedCenters, Outcome
from ..reading.antimeridian import find_crossings, split_line
from ..reading.geometries import build_multiline
from ..reading.spatial import SpatialContext
from ..reading.study import Study
from ..styles.catchments import build_roads_style
from ..styles.legend import Legend
from .fields import Columns, make_feature, make_fields
from .layouts import Features, LayerSchema
from .outputs import Outputs

ROAD_FIELDS: Columns = {"CLUSTER_ID": int, "CENTER": str, "DISTANCE": float, "FLOW": float}


def build_routes(
    study: Study, network: Network, outcome: Outcome, progress: Progress
) -> Iterator[tuple[int, QgsGeometry]]:
    """Yield the index of each served feature, and the route from its most central row."""
    vertices, solution = _project_vertices(study, network.graph), outcome.solution
    chosen = central_rows(study.problem, solution, outcome.after.features.labels)
    labels, starts = np.full_like(solution.labels, NO_CENTER), study.demand.xy.copy()
    labels[chosen] = solution.labels[chosen]
    points = study.problem.given.points[chosen]
    moved = (points != study.centroids).any(axis=1)
    starts[moved] = study.spatial.to_layer(points[moved])
    for rows, owners, stretches in trace_routes(
        network, replace(solution, labels=labels), progress
    ):
        xy, stretch = to_polylines(network.graph, stretches, vertices)
        each, features = np.arange(len(rows)), np.searchsorted(chosen, rows)
        # Each line is its start, then its roads in reverse, then its center.
        lines = np.concatenate([each, owners[stretch][::-1], each])
        order = np.argsort(lines, kind="stable")
        xy = np.vstack([starts[features], xy[::-1], outcome.centers.xy[labels[rows]]])[order]
        yield from zip(features.tolist(), _build_geometries(study.spatial, xy, lines[order]))


def write_roads(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Write the roads by center. Without roads the layer is empty, so that a model can go on."""
    if not outputs.wants("OUTPUT_ROADS"):
        return
    layout = LayerSchema(
        make_fields(ROAD_FIELDS), QgsWkbTypes.Type.MultiLineString, study.spatial.crs
    )
    network, found = study.problem.travel, None
    if isinstance(network, Network):
        found = build_catchments(network, outcome.solution, study.problem.given.weights, progress)
    else:
        outputs.feedback.pushWarning(tr("No roads are given, so “Roads by center” is empty."))
    features = _build_features(study, outcome.centers, found, progress)
    style = build_roads_style(legend, float(found.flows.max(initial=0)) if found else 0)
    outputs.write_layer("OUTPUT_ROADS", layout, features, progress, style)


def _build_features(
    study: Study, centers: NamedCenters, found: Catchments | None, progress: Progress
) -> Features:
    if found is None:
        return
    vertices = _project_vertices(study, found.graph)
    for some in chunks(len(found.labels), 16):
        progress()
        stretches = Stretches._make(column[some] for column in found.stretches)
        shapes = _build_geometries(study.spatial, *to_polylines(found.graph, stretches, vertices))
        values = (column[some].tolist() for column in (found.labels, found.distances, found.flows))
        for label, distance, flow, shape in zip(*values, shapes):
            yield make_feature([label, centers.names[label], distance, flow], shape)


def _project_vertices(study: Study, graph: Graph) -> Floats:
    """Return the graph's vertices in the demand layer's CRS."""
    xy = study.spatial.to_layer(graph.vertices)
    if np.isnan(xy).any():
        raise QgsProcessingException(
            tr(
                "The roads reach beyond what the CRS of layer “{layer}” can show. Reproject the "
                "layer to EPSG:4326, or cut the roads to the study area.",
                layer=study.demand.source.name,
            )
        )
    return xy


def _build_geometries(spatial: SpatialContext, xy: Floats, lines: Ints) -> Iterator[QgsGeometry]:
    """Yield a geometry for each run of equal numbers in `lines`, without repeated vertices."""
    ends = np.append(lines[1:] != lines[:-1], True) | np.append(True, lines[1:] != lines[:-1])
    kept = ends | np.append(True, (xy[1:] != xy[:-1]).any(axis=1))
    in_degrees = spatial.ground and spatial.crs.isGeographic()
    crosses_edge = in_degrees and find_crossings(xy).any()
    for line in np.split(xy[kept], run_starts(lines[kept])[1:]):
        yield build_multiline(split_line(line, spatial.west) if crosses_edge else [line])
