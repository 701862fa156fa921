"""Building the problem for each kind of travel: straight lines, roads, terrain or a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ....core.errors import OffRoad, Unreachable
from ....core.model.problem import Problem, prepare_problem
from ....core.spreading import ReachableGround
from ....core.travel.roads.network import Network, build_road_problem, find_reach
from ....core.travel.straight import build_straight_problem
from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.roads import describe_trips, tell_of_barriers
from ...messages.terrain import describe_terrain
from ...messages.units import MATRIX, MINUTES, Unit
from ...messages.wording import amount, listed
from ...parameters.inputs import MatrixInput, RoadsInput, TerrainInput
from ..areas.region import read_open_ground
from ..context import Reading
from ..sites import SiteLayer
from ..spreading import spread_demand
from .matrix import read_matrix
from .roads import read_roads
from .terrain import build_over_terrain


def build_problem(
    centroids: Problem, sites: list[SiteLayer], reading: Reading
) -> tuple[Problem, Unit, str]:
    """Return the problem, the unit of its trips, and a sentence that says how they are measured.

    `centroids` is the problem with each feature at one point, and straight trips.
    """
    wanted, progress = reading.inputs.travel, reading.progress
    if isinstance(wanted, RoadsInput):
        return _build_by_road(centroids, sites, wanted, reading)
    if isinstance(wanted, TerrainInput):
        problem = build_over_terrain(centroids, partial(_name_sites, sites), wanted, reading)
        barriers = reading.sources[wanted.barriers.parameter].name if wanted.barriers else None
        note = describe_terrain(reading.rasters[wanted.parameter].name, barriers)
        return problem, Unit(MINUTES, decimals=4), note
    if isinstance(wanted, MatrixInput):
        note = tr(
            "Trips cost what field “{field}” of “{layer}” says.",
            field=wanted.cost_field,
            layer=reading.sources[wanted.parameter].name,
        )
        matrix = read_matrix(wanted, sites, reading)
        arguments = centroids.given, centroids.sites, centroids.objective
        return prepare_problem(*arguments, matrix, progress), Unit(MATRIX), note
    problem = centroids
    if reading.demand.spreads and (spread := spread_demand(centroids, reading, None)):
        arguments = spread.samples, centroids.sites, centroids.objective
        problem = replace(build_straight_problem(*arguments, progress), spread=spread)
    return problem, reading.spatial.unit, tr("Trips are straight lines.")


def _build_by_road(
    centroids: Problem, sites: list[SiteLayer], wanted: RoadsInput, reading: Reading
) -> tuple[Problem, Unit, str]:
    """Build the problem with trips along the roads that the barriers leave open."""
    layer, progress, spread = reading.sources[wanted.parameter], reading.progress, None
    barriers = reading.sources[wanted.barriers.parameter] if wanted.barriers else None
    open_ground = read_open_ground(barriers, reading) if barriers else None
    roads = read_roads(layer, wanted, open_ground, reading)
    try:
        if reading.demand.spreads:
            reach = ReachableGround(*find_reach(roads, centroids.sites, progress))
            spread = spread_demand(centroids, reading, reach)
        given = spread.samples if spread else centroids.given
        problem = build_road_problem(given, centroids.sites, centroids.objective, roads, progress)
    except Unreachable:
        raise reading.demand.source.build_refusal(
            "No demand of layer “{layer}” is within {distance} m of a usable road of “{roads}”. "
            "Check that the roads are of the same area, and both layers' CRS. If people do live "
            "that far from a road, raise “Farthest from a road”.",
            roads=layer.name,
            distance=amount(wanted.point_tolerance),
        ) from None
    except OffRoad as error:
        raise build_refusal(
            "Some facilities or sites are over {distance} m from every usable road of “{roads}”: "
            "{names}. Move them or filter them out, or raise “Farthest from a road”.",
            names=listed(_name_sites(sites, error.sites)),
            roads=layer.name,
            distance=amount(wanted.point_tolerance),
        ) from None
    if barriers is not None and isinstance(network := problem.travel, Network):
        # Ferries that are left out are closed too, but not by a barrier.
        closed = network.graph.closed & (wanted.ferries | ~network.graph.ferry)
        stranded = closed[network.sites.edges] & np.isfinite(network.sites.legs)
        names = _name_sites(sites, np.flatnonzero(stranded).tolist())
        tell_of_barriers(reading.feedback, barriers.name, int(closed.sum()), names)
    unit = Unit(MINUTES, decimals=4) if wanted.fastest else reading.spatial.unit
    note = describe_trips(layer.name, wanted, barriers.name if barriers else None)
    return replace(problem, spread=spread), unit, note


def _name_sites(layers: list[SiteLayer], rows: Sequence[int]) -> list[str]:
    """Describe the core's sites at these indexes, each by its name and its layer."""
    every = [
        (name or identity, layer.layer_name)
        for layer in layers
        for name, identity in zip(layer.names, layer.identities)
    ]
    return [tr("“{name}” of “{layer}”", name=every[row][0], layer=every[row][1]) for row in rows]
