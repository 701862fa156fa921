"""Reading the user's travel matrix."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, compress

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsProcessingException, QgsProcessingFeedback

from ....core.arrays import Floats, Ints, Mask, run_starts
from ....core.geometry.space import GROUND
from ....core.progress import Progress
from ....core.travel.matrix import Matrix
from ....i18n import tr
from ...inputs import MatrixInput
from ...wording import listed, quoted
from ..demand import DemandLayer
from ..layers.identities import UNKNOWN, require_distinct
from ..layers.sources import Source
from ..sites import SiteLayer
from .matrix_costs import clear_huge_markers
from .matrix_gaps import Pairs, find_forgotten, find_own_sites, refuse_forgotten, warn_of_unreached
from .matrix_ids import check_id_order, find_rival_id_fields, match_ids
from .matrix_tables import Entries, read_entries


def read_matrix(
    source: Source,
    wanted: MatrixInput,
    demand: DemandLayer,
    sites: Sequence[SiteLayer],
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> Matrix:
    """The costs from each located demand feature to each of the sites, in their order.

    `sites` are the facilities, the candidates and the proposed centers.
    """
    require_distinct(demand.identities, demand.source.name)
    positions = _site_positions(sites)
    site_ids = list(positions)
    entries = read_entries(source, wanted, demand.identities, site_ids, progress)
    clear_huge_markers(entries.costs, source.name, feedback)
    priced = ~np.isnan(entries.costs)
    demand_rows = match_ids(
        source.name, entries.demand, priced, demand.identities, demand.source.narrowed, feedback
    )
    site_rows = match_ids(
        source.name, entries.sites, priced, site_ids, any(each.narrowed for each in sites), feedback
    )
    pairs = _known_pairs(entries, demand_rows, site_rows, demand, list(positions.values()))
    pairs = _without_repeats(pairs, source.name, demand.identities, site_ids)

    row_of_site = {name: row for row, name in enumerate(site_ids)}
    layer_rows = [np.array([row_of_site[id_] for id_ in each.identities], int) for each in sites]
    _check_demand_order(source.name, entries, pairs, demand, feedback, progress.at(1))
    for layer, rows in zip(sites, layer_rows):
        _check_site_order(source.name, entries, pairs, layer, rows, feedback)
    own_sites = find_own_sites(pairs, demand.identities, site_ids)
    mentioned = np.isin(np.arange(len(site_ids)), site_rows)
    _check_open_centers(source.name, pairs, sites, layer_rows, mentioned, own_sites)
    reached = np.isin(np.arange(len(site_ids)), site_rows[entries.sites.occurring(priced)])
    for layer, rows in zip(sites, layer_rows):
        unreached = list(compress(layer.identities, ~reached[rows]))
        warn_of_unreached(source.name, layer.layer_name, unreached, feedback)

    pairs = _with_own_sites(pairs, own_sites)
    shape = (len(demand.identities), len(site_ids))
    costs = Matrix.of(pairs.demand_rows, pairs.site_rows, pairs.costs, shape).pairs
    return Matrix(costs[np.flatnonzero(demand.located)][:, np.concatenate(layer_rows)])


def _site_positions(layers: Sequence[SiteLayer]) -> dict[str, list[float]]:
    """The position of each distinct id. A site may also be listed as a facility."""
    positions: dict[str, list[float]] = {}
    for layer in layers:
        require_distinct(layer.identities, layer.layer_name)
        pairs = zip(layer.identities, layer.xy.tolist())
        if clashes := [name for name, xy in pairs if positions.setdefault(name, xy) != xy]:
            raise QgsProcessingException(
                tr(
                    "Some candidate sites have the name of a facility elsewhere, so a matrix "
                    "cannot tell them apart: {names}. Choose name fields that differ.",
                    names=quoted(clashes),
                )
            )
    return positions


def _known_pairs(
    entries: Entries,
    demand_rows: Ints,
    site_rows: Ints,
    demand: DemandLayer,
    site_xy: list[list[float]],
) -> Pairs:
    """The entries that have a cost, and a feature at each end."""
    starts, ends = demand_rows[entries.demand.codes], site_rows[entries.sites.codes]
    usable = ~np.isnan(entries.costs) & (starts != UNKNOWN) & (ends != UNKNOWN)
    crs = demand.source.crs
    site_points = _straight_line_points(np.reshape(site_xy, (-1, 2)), crs)
    demand_points = np.full((len(demand.located), site_points.shape[1]), np.nan)
    demand_points[demand.located] = _straight_line_points(demand.xy, crs)
    return Pairs(demand_points, site_points, starts[usable], ends[usable], entries.costs[usable])


def _straight_line_points(xy: Floats, crs: QgsCoordinateReferenceSystem) -> Floats:
    """Points whose Euclidean distances rank places by nearness, which degrees do not."""
    return GROUND.from_degrees(xy) if crs.isGeographic() else xy


def _without_repeats(
    pairs: Pairs, matrix: str, demand_ids: list[str], site_ids: list[str]
) -> Pairs:
    """Each pair once. One that comes with different costs is refused."""
    keys = pairs.demand_rows * len(site_ids) + pairs.site_rows
    order = np.argsort(keys, kind="stable")
    keys, costs = keys[order], pairs.costs[order]
    if len(torn := np.unique(keys[1:][(keys[1:] == keys[:-1]) & (costs[1:] != costs[:-1])])):
        ends = (divmod(int(key), len(site_ids)) for key in torn[:5])
        examples = [f"“{demand_ids[row]}” → “{site_ids[site]}”" for row, site in ends]
        raise QgsProcessingException(
            tr(
                "Matrix “{layer}” gives more than one cost for some pairs: {pairs}. Keep one row "
                "for each, for instance with “Statistics by categories”.",
                layer=matrix,
                pairs=listed(examples, len(torn)),
            )
        )
    first = run_starts(keys)[: len(keys)]
    demand_rows, site_rows = np.divmod(keys[first], len(site_ids))
    return replace(pairs, demand_rows=demand_rows, site_rows=site_rows, costs=costs[first])


def _with_own_sites(pairs: Pairs, own_sites: Ints) -> Pairs:
    """Add a trip of 0 from each place to itself, unless the matrix gives that trip a cost."""
    missing = own_sites != UNKNOWN
    missing[pairs.demand_rows[own_sites[pairs.demand_rows] == pairs.site_rows]] = False
    if not len(rows := np.flatnonzero(missing)):
        return pairs
    return replace(
        pairs,
        demand_rows=np.concatenate([pairs.demand_rows, rows]),
        site_rows=np.concatenate([pairs.site_rows, own_sites[rows]]),
        costs=np.concatenate([pairs.costs, np.zeros(len(rows))]),
    )


def _check_demand_order(
    matrix: str,
    entries: Entries,
    pairs: Pairs,
    demand: DemandLayer,
    feedback: QgsProcessingFeedback,
    progress: Progress,
) -> None:
    """If no id field was chosen, look for one that the matrix could have been made with."""
    if demand.id_column is not None:
        return
    source = demand.source
    # The key of a file is its features' own id.
    columns = [at for at in range(source.fields.count()) if at not in source.stored_keys]
    with closing(source.batches(columns, progress, fleeting=True)) as batches:
        features, written = chain.from_iterable(batches), entries.demand.written
        rivals = find_rival_id_fields(source.fields, columns, features, demand.identities, written)
    for field, reordered in rivals.items():
        rival = replace(pairs, demand_rows=reordered[pairs.demand_rows])
        check_id_order(pairs, rival, matrix, source.name, field, feedback)


def _check_site_order(
    matrix: str,
    entries: Entries,
    pairs: Pairs,
    layer: SiteLayer,
    rows: Ints,
    feedback: QgsProcessingFeedback,
) -> None:
    """If no name field was chosen, look for one that the matrix could have been made with."""
    if any(layer.names):
        return
    written, columns = entries.sites.written, range(layer.fields.count())
    rivals = find_rival_id_fields(layer.fields, columns, layer.features, layer.identities, written)
    for field, reordered in rivals.items():
        site_rows = np.arange(len(pairs.site_points))
        site_rows[rows] = np.where(reordered == UNKNOWN, UNKNOWN, rows[reordered])
        rival = replace(pairs, site_rows=site_rows[pairs.site_rows])
        check_id_order(pairs, rival, matrix, layer.layer_name, field, feedback)


def _check_open_centers(
    matrix: str,
    pairs: Pairs,
    sites: Sequence[SiteLayer],
    layer_rows: list[Ints],
    mentioned: Mask,
    own_sites: Ints,
) -> None:
    """Refuse a matrix that has forgotten a facility or a proposed center."""
    (fixed, _, proposed), (fixed_rows, _, proposed_rows) = sites, layer_rows
    for layer, rows in ((fixed, fixed_rows), (proposed, proposed_rows)):
        forgotten = find_forgotten(pairs, np.union1d(fixed_rows, rows), mentioned, own_sites)
        names = compress(layer.identities, np.isin(rows, forgotten))
        refuse_forgotten(matrix, layer.layer_name, list(names))
