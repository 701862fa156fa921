"""What is drawn along the roads: the route of each trip, and OUTPUT_ROADS."""

from __future__ import annotations

import struct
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
from ..naming import NamedCenters
from ..outcome import Outcome
from ..reading.frame import Frame
from ..reading.study import Study
from ..styles.legend import Legend
from ..styles.renderers import roads_style
from .fields import Columns, make_feature, make_fields
from .layouts import Features, LayerSchema
from .outputs import Outputs

ROAD: Columns = {"CLUSTER_ID": int, "CENTER": str, "DISTANCE": float, "FLOW": float}
LINE, MULTI_LINE = 2, 5  # in WKB


def routes_of(
    study: Study, network: Network, outcome: Outcome, progress: Progress
) -> Iterator[tuple[int, QgsGeometry]]:
    """Each served feature, with the line to its center from its point, or from its middle."""
    vertices, solution = _vertices(study, network.graph), outcome.solution
    chosen = central_rows(study.problem, solution, outcome.after.features.labels)
    labels, starts = np.full_like(solution.labels, NO_CENTER), study.demand.xy.copy()
    labels[chosen] = solution.labels[chosen]
    points = study.problem.given.points[chosen]
    moved = (points != study.centroids).any(axis=1)
    starts[moved] = study.frame.to_layer(points[moved])
    for rows, owners, stretches in trace_routes(
        network, replace(solution, labels=labels), progress
    ):
        xy, stretch = to_polylines(network.graph, stretches, vertices)
        each, features = np.arange(len(rows)), np.searchsorted(chosen, rows)
        lines = np.concatenate([each, owners[stretch][::-1], each])
        order = np.argsort(lines, kind="stable")
        xy = np.vstack([starts[features], xy[::-1], outcome.centers.xy[labels[rows]]])[order]
        yield from zip(features.tolist(), _geometries(study.frame, xy, lines[order]))


def write_roads(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """The roads by center. Without roads the layer is empty, so that a model goes on."""
    if not outputs.wants("OUTPUT_ROADS"):
        return
    layout = LayerSchema(make_fields(ROAD), QgsWkbTypes.Type.MultiLineString, study.frame.crs)
    network, found = study.problem.travel, None
    if isinstance(network, Network):
        found = build_catchments(
            network, outcome.solution, study.problem.given.weights, progress.part(0, 0.5)
        )
    else:
        outputs.feedback.pushWarning(tr("No roads are given, so “Roads by center” is empty."))
    features = _features(study, outcome.centers, found, progress.part(0.5, 1))
    style = roads_style(legend, float(found.flows.max(initial=0)) if found else 0)
    outputs.write_layer("OUTPUT_ROADS", layout, features, progress.at(0), style)


def _features(
    study: Study, centers: NamedCenters, found: Catchments | None, progress: Progress
) -> Features:
    if found is None:
        return
    vertices = _vertices(study, found.graph)
    for some in chunks(len(found.labels), 16):
        progress(some.start / len(found.labels))
        stretches = Stretches._make(column[some] for column in found.stretches)
        shapes = _geometries(study.frame, *to_polylines(found.graph, stretches, vertices))
        values = (column[some].tolist() for column in (found.labels, found.distances, found.flows))
        for label, distance, flow, shape in zip(*values, shapes):
            yield make_feature([label, centers.names[label], distance, flow], shape)


def _vertices(study: Study, graph: Graph) -> Floats:
    """The graph's vertices in the demand layer's CRS."""
    xy = study.frame.to_layer(graph.vertices)
    if np.isnan(xy).any():
        raise QgsProcessingException(
            tr(
                "The roads reach beyond what the CRS of layer “{layer}” can show. Reproject the "
                "layer to EPSG:4326, or cut the roads to the study area.",
                layer=study.demand.source.name,
            )
        )
    return xy


def _geometries(frame: Frame, xy: Floats, lines: Ints) -> Iterator[QgsGeometry]:
    """A geometry for each run of equal `lines`. A vertex that repeats the one before is dropped."""
    ends = np.append(lines[1:] != lines[:-1], True) | np.append(True, lines[1:] != lines[:-1])
    kept = ends | np.append(True, (xy[1:] != xy[:-1]).any(axis=1))
    in_degrees = frame.ground and frame.crs.isGeographic()
    over_edge = in_degrees and (np.abs(np.diff(xy[:, 0])) > 180).any()
    for line in np.split(xy[kept].astype("<f8"), run_starts(lines[kept])[1:]):
        parts = cut_at_edge(line, frame.west) if over_edge else [line]
        shapes = (struct.pack("<BII", 1, LINE, len(part)) + part.tobytes() for part in parts)
        geometry = QgsGeometry()
        geometry.fromWkb(struct.pack("<BII", 1, MULTI_LINE, len(parts)) + b"".join(shapes))
        yield geometry


def cut_at_edge(line: Floats, west: float) -> list[Floats]:
    """The parts of a line in degrees, on a map that starts at `west`."""
    parts = np.split(line, np.flatnonzero(np.abs(np.diff(line[:, 0])) > 180) + 1)
    for cut in range(len(parts) - 1):
        (lon, lat), (next_lon, next_lat) = parts[cut][-1], parts[cut + 1][0]
        turn = 360 if lon > next_lon else -360
        edge = west + max(turn, 0)
        height = lat + (next_lat - lat) * (edge - lon) / ((next_lon + turn - lon) or 1)
        parts[cut] = np.vstack([parts[cut], [edge, height]])
        parts[cut + 1] = np.vstack([[edge - turn, height], parts[cut + 1]])
    return parts
