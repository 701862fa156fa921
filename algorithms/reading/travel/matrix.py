"""Reads the user's travel matrix."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress

import numpy as np

from ....core.arrays import Floats, Ints, run_starts
from ....core.geometry.space import GROUND
from ....core.travel.matrix import Matrix
from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.wording import amount, listed, quoted
from ...parameters.inputs import MatrixInput
from ..context import Reading
from ..demand import DemandLayer
from ..layers.ids import UNKNOWN, require_distinct
from ..layers.sources import Source
from ..sites import SiteLayer
from . import matrix_checks
from .matrix_checks import LocatedPairs
from .matrix_tables import clear_huge_markers, read_entries


def read_matrix(wanted: MatrixInput, sites: list[SiteLayer], reading: Reading) -> Matrix:
    """Read the costs from each demand feature that has a location to each site, in their order.

    `sites` are the existing facilities, the candidates, the proposed centers and the competitors.
    """
    source, demand, feedback = reading.sources[wanted.parameter], reading.demand, reading.feedback
    name, demand_ids = source.name, demand.identities
    require_distinct(demand_ids, demand.source.name)
    site_ids, site_xy, layer_sites = _merge_site_layers(sites)
    from_ids, to_ids, costs = read_entries(source, wanted, demand_ids, site_ids, reading.progress)
    clear_huge_markers(costs, name, feedback)
    has_cost = ~np.isnan(costs)
    narrowed = demand.source.narrowed
    starts = matrix_checks.resolve_ids(from_ids, has_cost, demand_ids, narrowed, feedback)
    narrowed = any(layer.narrowed for layer in sites)
    ends = matrix_checks.resolve_ids(to_ids, has_cost, site_ids, narrowed, feedback)
    is_known = ends != UNKNOWN
    is_named = np.bincount(ends[is_known], minlength=len(site_ids)) > 0
    is_reached = np.bincount(ends[is_known & has_cost], minlength=len(site_ids)) > 0
    usable = is_known & has_cost & (starts != UNKNOWN)
    starts, ends, costs = starts[usable], ends[usable], costs[usable]
    pairs = LocatedPairs(*_locate_ends(demand, site_xy), starts, ends, costs)
    pairs = _drop_repeats(pairs, source, demand_ids, site_ids)

    matrix_checks.check_demand_numbers(pairs, from_ids, reading)
    for layer, indexes in zip(sites, layer_sites):
        matrix_checks.check_site_numbers(pairs, to_ids, layer, indexes, reading)
    own_sites = matrix_checks.find_own_sites(pairs, demand_ids, site_ids)
    fixed, _, proposed, competitors = zip(sites, layer_sites)
    for layer, indexes in (fixed, proposed, competitors):
        centers = np.union1d(layer_sites[0], indexes)
        forgotten = matrix_checks.find_forgotten(pairs, centers, is_named, own_sites)
        # Forgotten facilities would seem to serve nobody, and to close at no harm.
        if names := list(compress(layer.identities, np.isin(indexes, forgotten))):
            raise build_refusal(
                "Matrix “{matrix}” has no trips to {names} of layer “{layer}”, though that is the "
                "nearest for some of the demand. Add those trips, or filter it out of its layer. "
                "If nobody can reach it, give it one row with an empty cost.",
                matrix=name,
                layer=layer.layer_name,
                names=quoted(names),
            )
    for layer, indexes in zip(sites, layer_sites):
        if names := list(compress(layer.identities, ~is_reached[indexes])):
            feedback.pushWarning(
                tr(
                    "Features of “{layer}” without a row in matrix “{matrix}”, or without any "
                    "cost: {count}. No demand can travel to them: {names}.",
                    layer=layer.layer_name,
                    matrix=name,
                    count=amount(len(names)),
                    names=quoted(names),
                )
            )

    pairs = matrix_checks.add_trips_to_own_sites(pairs, own_sites)
    table = Matrix.of(pairs.starts, pairs.ends, pairs.costs, (len(demand_ids), len(site_ids))).pairs
    return Matrix(table[np.flatnonzero(demand.located)][:, np.concatenate(layer_sites)])


def _merge_site_layers(layers: list[SiteLayer]) -> tuple[list[str], Floats, list[Ints]]:
    """List the distinct site ids, their positions, and the indexes of each layer's features.

    One site may be in several layers, as when a facility is also a candidate.
    """
    positions: dict[str, list[float]] = {}
    for layer in layers:
        require_distinct(layer.identities, layer.layer_name)
        features = zip(layer.identities, layer.xy.tolist())
        clashes = [name for name, xy in features if positions.setdefault(name, xy) != xy]
        if clashes and layer is layers[-1]:
            raise build_refusal(
                "Some competitors of layer “{layer}” have the name or number of an own store or a "
                "site elsewhere, so a matrix cannot tell them apart: {names}. Choose name fields "
                "that differ.",
                layer=layer.layer_name,
                names=quoted(clashes),
            )
        if clashes:
            raise build_refusal(
                "Some candidate sites have the name of a facility elsewhere, so a matrix cannot "
                "tell them apart: {names}. Choose name fields that differ.",
                names=quoted(clashes),
            )
    index = {name: at for at, name in enumerate(positions)}
    layer_sites = [np.array([index[name] for name in layer.identities], int) for layer in layers]
    return list(positions), np.reshape(list(positions.values()), (-1, 2)), layer_sites


def _locate_ends(demand: DemandLayer, site_xy: Floats) -> tuple[Floats, Floats]:
    """Return points for the demand and the sites, between which distances can be compared."""
    located, site_points = (
        GROUND.from_degrees(xy) if demand.source.crs.isGeographic() else xy
        for xy in (demand.xy, site_xy)
    )
    demand_points = np.full((len(demand.located), site_points.shape[1]), np.nan)
    demand_points[demand.located] = located
    return demand_points, site_points


def _drop_repeats(
    pairs: LocatedPairs, matrix: Source, demand_ids: list[str], site_ids: list[str]
) -> LocatedPairs:
    """Keep each pair once. Refuse a pair that comes with different costs."""
    keys = pairs.starts * len(site_ids) + pairs.ends
    order = np.argsort(keys, kind="stable")
    keys, costs = keys[order], pairs.costs[order]
    if len(clashes := np.unique(keys[1:][(keys[1:] == keys[:-1]) & (costs[1:] != costs[:-1])])):
        first_clashes = (divmod(int(key), len(site_ids)) for key in clashes[:5])
        examples = [f"“{demand_ids[start]}” → “{site_ids[end]}”" for start, end in first_clashes]
        raise matrix.build_refusal(
            "Matrix “{layer}” gives more than one cost for some pairs: {pairs}. Keep one row for "
            "each, for instance with “Statistics by categories”.",
            pairs=listed(examples, len(clashes)),
        )
    first = run_starts(keys)[: len(keys)]
    starts, ends = np.divmod(keys[first], len(site_ids))
    return replace(pairs, starts=starts, ends=ends, costs=costs[first])
