"""The published methods: the checks on paper, and agreement with the naive versions."""

from collections import Counter
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from fckmeans.core import Search, fc_kmeans, fc_kmeans2, kmeans
from fckmeans.core.arrays import NO_CENTER
from fckmeans.core.model.options import Method, Options
from fckmeans.core.progress import SILENT
from fckmeans.core.solvers.kmeans.fc_kmeans import run_lloyd, start_centers
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar

GROUPS = np.array([(-11, 0), (10, 0), (0, 3)], float)
THREE_GROUPS = np.vstack([GROUPS + step for step in [(0.01, 0), (-0.01, 0), (0, 0.01), (0, -0.01)]])
TWO_FIXED = [(-10, 0), (10, 0)]


def run_from(problem, centers, limit=300):
    """All centers, each row's label, the SSE, and whether Lloyd's algorithm converged."""
    new, labels, converged = run_lloyd(problem.demand, np.array(centers, float), limit, SILENT)
    fixed = problem.required_points
    labels = np.where(labels == NO_CENTER, problem.nearest_required, labels + len(fixed))
    return SimpleNamespace(
        centers=np.vstack([fixed, new]),
        labels=labels[problem.place_of_row],
        sse=problem.demand.total(new),
        converged=converged,
    )


def test_kmeans_on_paper():
    result = run_from(planar([(2, 3), (4, 5), (6, 7), (8, 9), (1, 2)]), [(2, 3), (8, 9)])
    np.testing.assert_allclose(result.centers, [(7 / 3, 10 / 3), (7, 8)])


@pytest.mark.parametrize("seed", range(5))
def test_published_fc_kmeans_goes_next_door_and_the_search_does_not(seed):
    published = fc_kmeans(THREE_GROUPS, TWO_FIXED, 1, seed=seed, search=Search.NONE)
    np.testing.assert_allclose(published.centers[2], (-11, 0), atol=1e-9)
    for method in (fc_kmeans, fc_kmeans2):
        searched = method(THREE_GROUPS, TWO_FIXED, 1, seed=seed)
        np.testing.assert_allclose(searched.centers[2], (0, 3), atol=1e-9)


@pytest.mark.parametrize(
    ("seed", "size", "dimensions", "count", "limit"),
    [
        *((seed, 300, 2, 5, 300) for seed in range(4)),
        (1, 300, 5, 4, 300),
        (2, 20_000, 2, 9, 300),  # Whole blocks of points are assigned at once.
        (3, 20_000, 3, 9, 4),
        (0, 6000, 2, 140, 10),  # A k-d tree finds the nearest center.
    ],
)
def test_iteration_agrees_with_the_naive_one(seed, size, dimensions, count, limit):
    points, weights, fixed = naive.towns(seed, size, dimensions)
    centers, labels, history = naive.lloyd(points, weights, fixed, points[:count], limit)
    result = run_from(planar(points, fixed, weights), points[:count], limit)
    np.testing.assert_array_equal(result.labels, labels)
    np.testing.assert_allclose(result.centers, centers, rtol=1e-11)
    assert result.sse == pytest.approx(history[-1], rel=1e-11)
    assert result.converged == (len(history) <= limit)


@pytest.mark.parametrize("method", [fc_kmeans, fc_kmeans2])
def test_both_methods_end_where_their_two_phases_do_and_as_often(method):
    """Every start that K-means++ can draw is followed to its end by the naive versions."""
    points, weights = np.array([[0.0], [1.1], [4.3], [6.9], [12.2]]), np.array([3.0, 1, 2, 4, 1])
    fixed, expected, runs = np.array([[3.4]]), Counter(), 1000
    drawn, after = (3, fixed[:0]) if method is fc_kmeans else (2, fixed)
    for rows in permutations(range(5), drawn):
        new = points[list(rows)]
        if method is fc_kmeans:
            new = naive.farthest(naive.lloyd(points, weights, after, new)[0], fixed, 2)
        sse = round(naive.lloyd(points, weights, fixed, new)[2][-1], 6)
        expected[sse] += runs * naive.plus_plus_chance(points, weights, after, rows)
    seen = Counter(
        round(method(points, fixed, 2, weights=weights, seed=seed, search=Search.NONE).sse, 6)
        for seed in range(runs)
    )
    assert len(seen) > 1
    assert set(seen) <= set(expected)
    for sse, count in expected.items():
        assert abs(seen[sse] - count) < 4 * np.sqrt(count) + 2


@pytest.mark.parametrize(
    ("method", "fixed"),
    [(Method.KMEANS, []), (Method.KMEANS_PLUS_PLUS, []), (Method.FC_KMEANS2, [(2.0,)])],
)
def test_starts_are_drawn_with_the_published_odds(method, fixed):
    points, weights = np.array([[0.0], [1.0], [5.0], [6.0]]), np.array([1.0, 3, 2, 1])
    problem, rng, draws = planar(points, fixed, weights), np.random.default_rng(0), 3000
    options, fixed = Options(method=method), problem.required_points
    seen = Counter(
        tuple(start_centers(problem.demand, fixed, 3, options, rng, SILENT)[:, 0])
        for _ in range(draws)
    )
    for rows in permutations(range(4), 3):
        chance = naive.plus_plus_chance(points, weights, fixed, rows)
        if method is Method.KMEANS:
            left = [np.delete(weights, rows[:done]).sum() for done in range(3)]
            chance = np.prod(weights[list(rows)] / left)
        expected = draws * chance
        assert abs(seen[tuple(points[list(rows), 0])] - expected) < 4 * np.sqrt(expected) + 2


def test_many_starts_in_batches_spread_as_well_as_those_drawn_one_by_one():
    points, weights, fixed = naive.towns(1, 1500)
    demand, rng = planar(points, fixed, weights).demand, np.random.default_rng(0)
    squares, found, expected = naive.table(points, points) ** 2, [], []
    for _ in range(10):
        paid = naive.table(points, fixed).min(axis=1) ** 2
        for _ in range(700):
            paid = np.minimum(paid, squares[rng.choice(1500, p=weights * paid / (weights @ paid))])
        expected.append(weights @ paid)
        centers = start_centers(demand, fixed, 700, Options(), rng, SILENT)
        assert len(np.unique(centers, axis=0)) == 700
        found.append(weights @ naive.table(points, np.vstack([fixed, centers])).min(axis=1) ** 2)
    assert np.mean(found) == pytest.approx(np.mean(expected), rel=0.04)


def test_a_center_without_demand_is_placed_again():
    result = run_from(planar([(0, 0), (1, 0), (10, 0), (11, 0)], [(0.5, 0)]), [(99, 99)])
    np.testing.assert_allclose(result.centers[1], (10.5, 0))


def test_a_tie_goes_to_the_lower_id():
    assert fc_kmeans([(0, 0)], [(1, 0), (-1, 0), (1, 0)], 0).labels.tolist() == [0]
    grid = np.stack(np.meshgrid(np.arange(15.0), np.arange(15.0)), axis=-1).reshape(-1, 2)
    fixed = np.random.default_rng(0).permutation(np.vstack([grid, grid]))
    expected = naive.table(grid + 0.5, fixed).argmin(axis=1)
    np.testing.assert_array_equal(fc_kmeans(grid + 0.5, fixed, 0).labels, expected)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"points": []}, "shape"),
        ({"points": [(0, np.nan)]}, "finite"),
        ({"fixed": [(0, 0, 0)]}, "shape"),
        ({"weights": [1]}, "one number"),
        ({"weights": [1, -1]}, "negative"),
        ({"weights": [0, 0]}, "all zero"),
        ({"new_count": -1}, "negative"),
        ({"new_count": 2}, "at most 1"),
        ({"fixed": [], "new_count": 0}, "at least one"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        fc_kmeans(**{"points": [(0, 0), (1, 1)], "fixed": [(0, 0)], "new_count": 1, **arguments})


def test_false_is_not_taken_for_the_standard_search():
    with pytest.raises(TypeError, match=r"Search\.NONE"):
        kmeans([(0, 0)], 1, search=False)
