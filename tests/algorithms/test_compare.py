"""“Compare methods”, against single runs of each method."""

from statistics import mean, stdev

import pytest

from fckmeans.tests.helpers import SAMPLE, refusal, run, run_base_case

SAME_AS = {
    "K-means": ("kmeans", {"CLUSTERS": 5, "INIT": 1, "SEARCH": 2}),
    "K-means++": ("kmeans", {"CLUSTERS": 5, "INIT": 0, "SEARCH": 2}),
    "FC-Kmeans": ("fckmeans", {"NEW_COUNT": 2, "SEARCH": 2}),
    "FC-Kmeans 2": ("fckmeans2", {"NEW_COUNT": 2, "SEARCH": 2}),
    "Default search": ("fckmeans", {"NEW_COUNT": 2}),
}


def test_each_row_sums_up_single_runs():
    answer = run("compare", **SAMPLE, NEW_COUNTS="2", RUNS=2, SEED=5)
    rows = list(answer.layer().getFeatures())
    assert [row["METHOD"] for row in rows] == list(SAME_AS)
    for row, (name, given) in zip(rows, SAME_AS.values()):
        assert (row["NEW_COUNT"], row["K"], row["FIXED_RATIO"]) == (2, 5, 0.6)
        assert row["SECS_MEAN"] > 0
        runs = [run(name, **SAMPLE, **given, SEED=seed) for seed in (5, 6)]
        for field, number in (("SSE", "SSE"), ("DB", "DAVIES_BOULDIN"), ("SIL", "SILHOUETTE")):
            assert row[f"{field}_MEAN"] == pytest.approx(mean(each[number] for each in runs))
            assert row[f"{field}_SD"] == pytest.approx(stdev(each[number] for each in runs))


def test_counts_as_people_type_them():
    answer = run_base_case("compare", NEW_COUNTS=" 2; 1, 2,")
    assert answer.column("NEW_COUNT") == [1] * 5 + [2] * 5
    assert answer.column("SSE_SD") == [None] * 10


@pytest.mark.parametrize("text", ["1-4", "two", "0", "1.5", "5001", ","])
def test_a_bad_list_is_refused(text):
    assert "such as 1,2,4,7" in refusal("compare", NEW_COUNTS=text)
