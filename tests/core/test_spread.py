"""Sampling shapes, and features that go whole to a center."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.sampling import LINE, POINTS, POLYGON, Outlines, sample_shapes
from fckmeans.core.model.sites import Sites
from fckmeans.core.model.spread import Spread
from fckmeans.core.model.travel import Trips
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.spreading import BUDGET, PER_CENTER, plan_sampling, sample_demand
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core.problems import OBJECTIVES, planar


def flat(xy, owners):
    return xy


def outlines(shapes, dimension=POLYGON):
    """Each shape is a list of chains of vertices."""
    chains = [(n, np.array(chain, float)) for n, shape in enumerate(shapes) for chain in shape]
    return Outlines(
        np.vstack([chain[:-1] for _, chain in chains]),
        np.vstack([chain[1:] for _, chain in chains]),
        np.concatenate([np.full(len(chain) - 1, n) for n, chain in chains]),
        np.full(len(shapes), dimension),
    )


def star(rng, least, most):
    angles = np.arange(12) * np.pi / 6 + rng.uniform(0, 0.4, 12)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(least, most, (12, 1))
    return np.vstack([ring, ring[:1]])


def box(x, y, side):
    return [[(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]]


def moments(rings):
    """Area and first moments by the shoelace formula."""
    found = np.zeros(3)
    for ring in rings:
        cross = ring[:-1, 0] * ring[1:, 1] - ring[1:, 0] * ring[:-1, 1]
        found += [cross.sum() / 2, *(cross @ (ring[:-1] + ring[1:]) / 6)]
    return found


@pytest.mark.parametrize("seed", range(20))
def test_samples_have_each_polygons_exact_area_and_centroid(seed):
    rng = np.random.default_rng(seed)
    shapes = [[star(rng, 5, 10), star(rng, 1, 3)[::-1], star(rng, 1, 2) + 30] for _ in range(4)]
    found = sample_shapes(outlines(shapes), rng.uniform(0.1, 9, (4, 2)), flat)
    for owner, rings in enumerate(shapes):
        xy, sizes = found.xy[found.owners == owner], 16 * found.sizes[found.owners == owner]
        np.testing.assert_allclose([sizes.sum(), *(sizes @ xy)], moments(rings), rtol=1e-7)


def test_edges_on_the_grid_give_whole_cells_and_none_in_a_hole():
    ring = [*box(0, 0, 3), box(1, 1, 1)[0][::-1]]
    found = sample_shapes(outlines([ring]), np.ones((1, 2)), flat)
    cells = {(x + 0.5, y + 0.5) for x, y in product(range(3), repeat=2)} - {(1.5, 1.5)}
    assert sorted(map(tuple, found.xy.round(9).tolist())) == sorted(cells)
    np.testing.assert_allclose(found.sizes, found.sizes[0])


@pytest.mark.parametrize("seed", range(5))
def test_samples_have_a_lines_exact_length_and_centroid(seed):
    line = np.vstack(
        [np.random.default_rng(seed).normal(size=(30, 2)).cumsum(axis=0), [(0, 9)] * 2]
    )
    found = sample_shapes(outlines([[line], [[(4, 0), (4, 6)]]], LINE), np.full((2, 2), 0.3), flat)
    lengths, own = np.hypot(*np.diff(line, axis=0).T), found.owners == 0
    np.testing.assert_allclose(found.sizes[own].sum(), lengths.sum())
    np.testing.assert_allclose(
        found.sizes[own] @ found.xy[own], lengths @ (line[1:] + line[:-1]) / 2
    )
    np.testing.assert_allclose(found.xy[~own], [(4, 0.15 + 0.3 * n) for n in range(20)])


def test_each_part_of_a_multipoint_is_a_sample():
    found = sample_shapes(
        outlines([[[(0, 0)] * 2, [(1, 0)] * 2]], POINTS), np.full((1, 2), 9.0), flat
    )
    assert (found.xy.tolist(), found.sizes.tolist()) == ([[0, 0], [1, 0]], [1, 1])


def test_the_budget_is_kept_and_goes_to_the_heavy_and_the_large():
    sliver = [[(0, 0), (900, 900), (900, 901), (0, 0)]]
    shapes = [box(0, 0, 100), box(100, 0, 100), box(200, 0, 400), sliver]
    middles, sides = [(50, 50), (150, 50), (400, 200), (600, 600)], np.array([100, 100, 400, 900])
    problem = planar(middles, weights=np.array([1.0, 16, 1, 1])).with_new_count(4)
    needs = plan_sampling(problem, sides * 2**0.5, SILENT)
    counts = np.bincount(sample_demand(needs, outlines(shapes), np.ones((4, 2)), flat, None).owners)
    assert counts.sum() == pytest.approx(BUDGET + 4 * PER_CENTER, rel=0.05)
    assert counts[1:3] / counts[0] == pytest.approx([4, 2], rel=0.05)


def test_only_shapes_near_a_center_or_heavy_are_spread_among_many_small_ones():
    points, weights = np.random.default_rng(0).uniform(0, 10_000, (20_000, 2)), np.ones(20_000)
    points[7], weights[7] = (2000, 2000), 500
    problem = planar(points, [(5000, 5000)], weights).with_new_count(3)
    spread = plan_sampling(problem, np.full(len(points), 15.0), SILENT).features
    near = np.flatnonzero(cdist(points, [(5000, 5000)])[:, 0] < 90)
    assert len(near)
    assert spread.tolist() == sorted([7, *near])


def clouds(rng, count):
    """Features of 30 samples each, as wide as they are apart."""
    middles, owners = rng.uniform(0, 100, (count, 2)), np.repeat(np.arange(count), 30)
    points = (
        middles[owners]
        + rng.normal(size=(len(owners), 2)) * rng.uniform(2, 30, count)[owners, None]
    )
    features = Places.of(middles, rng.integers(1, 9, count).astype(float))
    return Spread.of(features, None, points, rng.uniform(1, 2, len(owners)), owners)


def test_shares_add_up_to_a_whole_weight_exactly_and_the_largest_names_the_center():
    spread = clouds(np.random.default_rng(0), 9)
    assert np.array_equal(
        np.bincount(spread.owners, spread.samples.weights), spread.features.weights
    )
    points, sizes = np.zeros((3, 2)), np.array([2.0, 1, 5])
    spread = Spread.of(Places.of(points[:2]), None, points, sizes, np.zeros(3, int))
    found = spread.by_feature(Trips(np.array([4, 1, -1, -1]), np.array([3, 6, np.inf, np.inf])))
    assert (found.labels.tolist(), found.distances.tolist()) == ([4, -1], [4, np.inf])


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("seed", range(2))
def test_a_capacity_shares_a_shape_among_centers_as_a_linear_program_does(objective, seed):
    rng = np.random.default_rng(seed)
    spread, sites = clouds(rng, 3), rng.uniform(0, 100, (4, 2))
    weights = spread.samples.weights
    capacity = 0.26 * weights.sum()  # This is less than the heaviest shape.
    problem = build_straight_problem(
        spread.samples, Sites.of(sites).with_capacities(capacity, 0), objective
    )
    found = solve(replace(problem, spread=spread))
    costs = objective.cost(cdist(spread.samples.points, sites)) * weights[:, None]
    least = linprog(
        costs.ravel() / costs.mean(),
        A_ub=np.kron(weights, np.eye(4)),
        b_ub=np.full(4, capacity),
        A_eq=np.kron(np.eye(len(weights)), np.ones(4)),
        b_eq=np.ones(len(weights)),
    )
    assert np.bincount(found.labels, weights).max() <= capacity
    assert found.value == pytest.approx(least.fun * costs.mean(), rel=0.02)
