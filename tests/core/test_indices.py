import numpy as np
import pytest
from sklearn.metrics import davies_bouldin_score, silhouette_score

from fckmeans.core.analysis.indices import SILHOUETTE_SAMPLE, indices
from fckmeans.core.model.options import Options, Search
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.tests.core import naive
from fckmeans.tests.core.problems import planar


def judged(points, fixed, weights=None, count=4):
    problem = planar(points, fixed, weights).asking(count)
    solution = solve(problem, Options(Search.NONE))
    return solution.labels, indices(problem, solution, 0, SILENT)


@pytest.mark.parametrize("seed", range(4))
def test_a_weight_counts_as_repeated_points_in_scikit_learn(seed):
    points, weights, fixed = naive.towns(seed)
    points[0], weights[:2] = (900, 900), (1, 0)  # a cluster of one, and a point that is not there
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


def test_one_cluster_has_neither_index():
    found = judged([(0, 0), (1, 0)], [(900, 0)], count=1)[1]
    assert (found.davies_bouldin, found.silhouette) == (None, None)
