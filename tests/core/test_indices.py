"""The Davies-Bouldin index and the silhouette, against scikit-learn's."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import davies_bouldin_score, silhouette_score

from fckmeans.core.analysis.indices import (
    SILHOUETTE_SAMPLE,
    Clusters,
    compute_davies_bouldin,
    compute_indices,
    compute_silhouette,
)
from fckmeans.core.model.options import Options, Search
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar


def judged(points, fixed, weights=None, count=4):
    problem = planar(points, fixed, weights).with_new_count(count)
    solution = solve(problem, Options(Search.NONE))
    return solution.labels, compute_indices(problem, solution, 0, SILENT)


@pytest.mark.parametrize("seed", range(4))
def test_a_weight_counts_as_repeated_points_in_scikit_learn(seed):
    points, weights, fixed = naive.towns(seed)
    # The first point is a cluster of its own, and the second has no weight.
    points[0], weights[:2] = (900, 900), (1, 0)
    for each in (np.ones(len(points)), weights):
        labels, found = judged(points, fixed, each)
        rows = np.repeat(np.arange(len(points)), each.astype(int))
        assert found.davies_bouldin == pytest.approx(
            davies_bouldin_score(points[rows], labels[rows])
        )
        assert found.silhouette == pytest.approx(silhouette_score(points[rows], labels[rows]))
        assert not found.sampled


def test_a_large_layer_is_sampled_closely_and_repeatably():
    points, _, fixed = naive.towns(2, 2 * SILHOUETTE_SAMPLE)
    labels, found = judged(points, fixed)
    assert found.sampled
    assert found.silhouette == pytest.approx(silhouette_score(points, labels), abs=0.01)
    assert found == judged(points[::-1], fixed)[1]


def uneven_clusters(seed, dimensions):
    """Hundreds, with spreads from 0 to the whole map's, some of them about one mean."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(2, 500))
    means = rng.integers(0, 40, (count, dimensions)) ** 2.0
    spreads = 10 ** rng.uniform(-3, seed % 4, count) * (rng.random(count) < seed / 10)
    labels = np.repeat(np.arange(count), rng.integers(1, 6, count))
    offsets = rng.normal(size=(len(labels), dimensions)) * spreads[labels, None]
    return means[labels] + offsets, labels


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("seed", range(12))
def test_passing_over_distant_clusters_changes_neither_index(seed, dimensions):
    points, labels = uneven_clusters(seed, dimensions)
    clusters = Clusters(points, np.arange(len(points)), np.ones(len(points)), labels)
    groups = [points[labels == label] - points[0] for label in range(labels.max() + 1)]
    means = np.array([(group * (1 / len(group))).sum(axis=0) for group in groups])
    spreads = np.array([cdist(group, [mean]).mean() for group, mean in zip(groups, means)])
    apart = cdist(means, means)
    ratios = (spreads[:, None] + spreads) / np.where(apart > 0, apart, np.inf)
    assert compute_davies_bouldin(clusters, SILENT) == pytest.approx(
        ratios.max(axis=1).mean(), rel=1e-9
    )
    expected = silhouette_score(cdist(points, points), labels, metric="precomputed")
    assert compute_silhouette(clusters, None, SILENT) == pytest.approx(expected, abs=1e-9)


def test_one_cluster_has_neither_index():
    found = judged([(0, 0), (1, 0)], [(900, 0)], count=1)[1]
    assert (found.davies_bouldin, found.silhouette) == (None, None)
