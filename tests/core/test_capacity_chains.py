"""Ejection chains fit in rows for which no center has room."""

import numpy as np
import pytest

from fckmeans.core.progress import SILENT
from fckmeans.core.solvers.capacity.allocation.chains import serve_by_chains
from fckmeans.core.solvers.capacity.allocation.repair import fill_room
from fckmeans.core.solvers.capacity.allocation.shortlists import with_dummy
from fckmeans.core.solvers.capacity.allocation.transportation import Amounts


def transport_of(reaches, loads, capacities):
    loads, costs = np.array(loads, float), np.where(reaches, 1.0, np.inf)
    return with_dummy(costs, Amounts(loads, loads), np.array(capacities, float), 0)


def test_a_chain_gathers_the_room_of_several_centers():
    # Only the first center reaches the last row. The others have 1 and 2 of the 3 that it needs.
    reaches = [[1, 1, 1, 0, 0, 1], [1, 1, 1, 1, 1, 0], [0, 0, 0, 1, 1, 0]]
    transport = transport_of(reaches, [7, 3, 4, 5, 3, 3], [10, 10, 5])
    found = serve_by_chains(transport, np.array([0, 0, 1, 1, 2, 3]), SILENT)
    assert found.tolist() == [1, 0, 0, 2, 1, 0]


@pytest.mark.filterwarnings("error")
def test_a_chain_may_end_at_a_center_without_a_limit():
    transport = transport_of([[1, 1, 1], [1, 0, 0], [0, 1, 0]], [2, 6, 5], [10, np.inf, np.inf])
    found = serve_by_chains(transport, np.array([0, 0, 3]), SILENT)
    assert found.tolist() == [0, 2, 0]


def test_a_row_without_a_chain_stays_out():
    transport = transport_of(np.ones((2, 3)), [6, 6, 6], [10, 10])
    assert serve_by_chains(transport, np.array([0, 1, 2]), SILENT).tolist() == [0, 1, 2]


@pytest.mark.parametrize("seed", range(5))
def test_chains_serve_more_and_keep_to_capacities_and_routes(seed):
    rng = np.random.default_rng(seed)
    loads, reaches = rng.integers(1, 60, 200), rng.random((25, 200)) < 0.15
    planted = rng.integers(25, size=200)
    reaches[planted, np.arange(200)] = True
    capacities = np.bincount(planted, loads, 25) + 3
    transport = transport_of(reaches, loads, capacities)
    greedy = fill_room(transport, np.full(200, 25), SILENT)
    found = serve_by_chains(transport, greedy, SILENT)
    served = np.flatnonzero(found < 25)
    assert (found[greedy < 25] < 25).all()
    assert len(served) > (greedy < 25).sum()
    assert reaches[found[served], served].all()
    assert (np.bincount(found[served], loads[served], 25) <= capacities).all()
