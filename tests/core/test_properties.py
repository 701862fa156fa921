"""What holds for every method, search and seed."""

import os
import subprocess
import sys
import tracemalloc
from dataclasses import FrozenInstanceError
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from fckmeans.core import Canceled, Search, fc_kmeans, fc_kmeans2, kmeans
from fckmeans.core.progress import SILENT
from fckmeans.core.solvers.kmeans.fc_kmeans import run_lloyd
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar

METHODS = [fc_kmeans, fc_kmeans2]


@pytest.mark.parametrize("search", [Search.STANDARD, Search.NONE])
@pytest.mark.parametrize(
    ("seed", "size", "count"), [(1, 40, 3), (2, 300, 6), (3, 60, 17), (4, 9000, 4)]
)
@pytest.mark.parametrize("method", METHODS)
def test_fixed_stay_labels_are_nearest_and_new_centers_are_means(method, seed, size, count, search):
    points, weights, fixed = naive.towns(seed, size)
    points, fixed = points + 5e6, fixed + 5e6
    result = method(points, fixed, count, weights=weights, seed=seed, search=search)
    assert result.converged
    assert result.centers[: len(fixed)].tobytes() == fixed.tobytes()
    distances = naive.table(points, result.centers)
    np.testing.assert_array_equal(result.labels, distances.argmin(axis=1))
    assert result.sse == pytest.approx((weights * distances.min(axis=1) ** 2).sum())
    for center in range(len(fixed), len(fixed) + count):
        mine = result.labels == center
        mean = np.average(points[mine], axis=0, weights=weights[mine])
        np.testing.assert_allclose(result.centers[center], mean, rtol=1e-14)
    assert (np.diff(np.bincount(result.labels, weights)[len(fixed) :]) <= 0).all()


@pytest.mark.parametrize("seed", range(4))
def test_sse_never_rises(seed):
    points, weights, fixed = naive.towns(seed)
    demand = planar(points, fixed, weights).demand
    totals = [demand.total(run_lloyd(demand, points[:6], n, SILENT).centers) for n in range(15)]
    assert (np.diff(totals) <= 0).all()
    assert totals[-1] < totals[0]
    searches = (Search.NONE, Search.STANDARD, Search.THOROUGH)
    sses = [fc_kmeans(points, fixed, 6, weights=weights, seed=seed, search=s).sse for s in searches]
    assert (np.diff(sses) <= 1e-9).all()


@pytest.mark.parametrize("search", [Search.STANDARD, Search.NONE])
@pytest.mark.parametrize("method", METHODS)
def test_an_integer_weight_equals_repeated_rows_in_any_order(method, search):
    points, weights, fixed = naive.towns(2, 2000)
    rows = np.random.default_rng(0).permutation(np.repeat(np.arange(2000), weights.astype(int)))
    weighted = method(points, fixed, 4, weights=weights, search=search)
    repeated = method(points[rows], fixed, 4, search=search)
    np.testing.assert_array_equal(repeated.centers, weighted.centers)
    np.testing.assert_array_equal(repeated.labels, weighted.labels[rows])


def test_a_far_outlier_does_not_disturb_the_order_of_close_points():
    points = np.vstack([naive.towns(0, 2000)[0], [(1e13, 1e13)]])
    shuffled = np.random.default_rng(0).permutation(points)
    np.testing.assert_array_equal(kmeans(points, 5).centers, kmeans(shuffled, 5).centers)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_finds_the_optimum_on_a_line(seed):
    x = np.sort(np.random.default_rng(seed).lognormal(size=18))
    best = min(
        sum(part.var() * len(part) for part in np.split(x, cuts))
        for cuts in combinations(range(1, 18), 3)
    )
    assert kmeans(x[:, None], 4, seed=seed).sse == pytest.approx(best)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_gives_each_of_many_uneven_towns_a_center(seed):
    rng = np.random.default_rng(9)
    middles = 100.0 * np.stack(np.meshgrid(range(6), range(5)), axis=-1).reshape(-1, 2)
    town = np.repeat(np.arange(30), rng.integers(5, 60, 30))
    result = kmeans(middles[town] + rng.normal(0, 7, (len(town), 2)), 30, seed=seed)
    assert len(set(zip(town, result.labels))) == 30


def test_the_number_of_threads_changes_nothing():
    code = (
        "from core import kmeans; import numpy, sys;"
        "print(kmeans(numpy.random.default_rng(0).random((30000, 3)), 16).centers.tobytes().hex());"
        "assert not any('qgis' in name for name in sys.modules)"
    )
    answers = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "OMP_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": threads},
        )
        for threads in ("1", "4")
    }
    assert len(answers) == 1


def test_memory_does_not_grow_as_points_times_centers():
    rng = np.random.default_rng(0)
    points, fixed = rng.random((40_000, 2)), rng.random((2000, 2))
    tracemalloc.start()
    fc_kmeans(points, fixed, 100, search=Search.NONE)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(points) * len(fixed) * 8 / 30


def test_progress_only_advances_and_can_cancel():
    points, _, fixed = naive.towns(3)
    heard = []
    fc_kmeans(points, fixed, 3, progress=heard.append)
    assert (np.diff(heard) > -1e-12).all()
    assert 0 <= heard[0] < 0.9 < heard[-1] <= 1
    with pytest.raises(Canceled):
        fc_kmeans(points, fixed, 3, progress=lambda done: done > 0.5)


def test_the_result_is_frozen():
    result = kmeans([(0, 0), (1, 1)], 1)
    with pytest.raises(FrozenInstanceError):
        result.sse = 0
    with pytest.raises(ValueError, match="read-only"):
        result.centers[0] = 0


def test_the_search_is_as_good_on_a_summary_of_many_points():
    """With 32-bit Morton codes, the summary's cells mix far-apart towns."""
    rng = np.random.default_rng(1)
    middles = 1000.0 * np.stack(np.meshgrid(range(8), range(5)), axis=-1).reshape(-1, 2)
    town = np.repeat(np.arange(40), rng.integers(100, 1500, 40))
    offsets = rng.normal(0, 60, (len(town), 2))
    assert kmeans(middles[town] + offsets, 40).sse <= (offsets**2).sum()
