"""The graph search without any roads, against Floyd and Warshall's on a grid of random costs."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import floyd_warshall

from fckmeans.core.progress import SILENT
from fckmeans.core.travel.hierarchy import Hierarchies, Hierarchy, Terminals, contract
from fckmeans.core.travel.shortest_paths import (
    search_from_all,
    search_from_each,
    search_second_nearest,
)

SIDE = 14


def make_grid(rng, missing=1 / 3):
    """Join each cell to its eight neighbours, but leave out a share of the arcs."""
    cells = np.argwhere(np.ones((SIDE, SIDE)))
    touching = np.abs(cells[:, None] - cells).max(axis=2) == 1
    kept = touching & (rng.random(touching.shape) > missing)
    return sparse.csr_matrix(kept * rng.uniform(1, 3, kept.shape))


def make_terminals(rng, links, count):
    return Terminals(rng.integers(SIDE**2, size=(links, count)), rng.random((links, count)))


def to_every_node(graph, origins):
    return (floyd_warshall(graph)[origins.nodes] + origins.costs[..., None]).min(axis=0)


@pytest.mark.parametrize("links", [1, 3])
def test_every_node_gets_its_nearest_origin(links):
    rng = np.random.default_rng(links)
    graph, origins = make_grid(rng), make_terminals(rng, links, 9)
    expected, forest = to_every_node(graph, origins), search_from_all(graph, origins)
    np.testing.assert_allclose(forest.distances, expected.min(axis=0))
    reached = np.isfinite(forest.distances)
    np.testing.assert_array_equal(forest.labels[reached], expected.argmin(axis=0)[reached])


@pytest.mark.parametrize("missing", [0.3, 0.75])
@pytest.mark.parametrize("links", [1, 3])
def test_every_node_gets_its_second_nearest_origin(links, missing):
    rng = np.random.default_rng(links)
    graph, origins = make_grid(rng, missing), make_terminals(rng, links, 25)
    found = search_second_nearest(graph, origins, search_from_all(graph, origins))
    np.testing.assert_allclose(found, np.sort(to_every_node(graph, origins), axis=0)[1])


@pytest.mark.parametrize("contracted", [False, True])
@pytest.mark.parametrize("missing", [0.3, 0.75, 1])
@pytest.mark.parametrize("radius", [2, 6, np.inf])
@pytest.mark.parametrize("links", [1, 3])
def test_blocks_hold_every_pair_within_the_radii(links, radius, missing, contracted):
    rng = np.random.default_rng(links)
    graph = make_grid(rng, missing)
    flat = Hierarchies(Hierarchy(graph), Hierarchy(graph.T.tocsr()))
    prepared = contract(graph, SILENT) if contracted else flat
    origins, targets = make_terminals(rng, links, 110), make_terminals(rng, links, 40)
    expected = (to_every_node(graph, origins)[:, targets.nodes] + targets.costs).min(axis=1)
    radii = rng.random(110), radius * rng.uniform(0.5, 1, 40)
    found, blocks_of_origin = np.full(expected.shape, np.inf), np.zeros(110)
    for rows, columns, table in search_from_each(prepared, origins, targets, radii, 1e-9, SILENT):
        found[np.ix_(rows, columns)] = table
        blocks_of_origin[rows] += 1
    wanted = expected <= radii[0][:, None] + radii[1]
    assert wanted.any()
    assert (blocks_of_origin == 1).all()
    np.testing.assert_allclose(found[wanted], expected[wanted])
    assert (found >= expected - 1e-9).all()
