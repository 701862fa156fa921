"""The core's speed, as a ratio to a peer or to itself in the same run."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2, vq
from sklearn.cluster import KMeans

from fckmeans.core import fc_kmeans, fc_kmeans2, kmeans
from fckmeans.core.arrays import Floats, Ints
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solvers.kmeans.fc_kmeans import run_lloyd
from fckmeans.core.travel.straight import build_straight_problem

from . import datasets
from .measure import Row, timed

STEPS = 100


def restarts(data: Path) -> Iterator[Row]:
    """The default search against scikit-learn's ten restarts."""
    points = datasets.metres(datasets.all_pickups(data))
    for k in (10, 50):
        peer, peer_time = timed(partial(KMeans(k, n_init=10, random_state=0).fit, points), 3)
        ours, our_time = timed(partial(kmeans, points, k), 3)
        yield Row(
            f"`core.kmeans`, 564,516 pickups, k = {k}",
            "SSE no higher than `KMeans(n_init=10)`, 10 × as fast",
            f"SSE {ours.sse / peer.inertia_ - 1:+.2%}; {peer_time / our_time:.1f} × "
            f"({our_time:.2f} s, {peer_time:.2f} s)",
            ours.sse <= peer.inertia_ and peer_time >= 10 * our_time,
        )


def iterations(data: Path) -> Iterator[Row]:
    """Plain iterations from one start, the preparation included."""
    sets = {
        "scattered pickups": datasets.metres(datasets.scattered(datasets.all_pickups(data), 10**6)),
        "uniform points": np.random.default_rng(0).random((10**6, 2)),
    }
    for name, points in sets.items():
        labels, our_time = timed(partial(_iterated, points), 3)
        peer = KMeans(50, init=points[:50], n_init=1, max_iter=STEPS, tol=0)
        peer_time = timed(partial(peer.fit, points), 3)[1]
        naive = vq(points, kmeans2(points, points[:50], STEPS, minit="matrix")[0])[0]
        differing = np.count_nonzero(labels != naive)
        yield Row(
            f"{STEPS} plain iterations, 1 million {name}, k = 50",
            "the naive labels, faster than scikit-learn",
            f"{differing} labels differ; {peer_time / our_time:.1f} × "
            f"({our_time:.2f} s, {peer_time:.2f} s)",
            not differing and our_time < peer_time,
        )


def many_centers(data: Path) -> Iterator[Row]:
    """Very many new or fixed centers against k = 50."""
    points = datasets.metres(datasets.all_pickups(data))
    fixed = np.random.default_rng(0).permutation(np.unique(points, axis=0))[:10_000]
    base = timed(partial(kmeans, points, 50), 3)[1]
    for work, job in {
        "1,000 new centers": partial(kmeans, points, 1000),
        "10,000 fixed and 10 new, FC-Kmeans": partial(fc_kmeans, points, fixed, 10),
        "10,000 fixed and 10 new, FC-Kmeans 2": partial(fc_kmeans2, points, fixed, 10),
    }.items():
        seconds = timed(job)[1]
        yield Row(
            f"564,516 pickups, {work}",
            "at most 20 × the k = 50 solve",
            f"{seconds / base:.1f} × ({seconds:.1f} s, {base:.2f} s)",
            seconds <= 20 * base,
        )


def _iterated(points: Floats) -> Ints:
    problem = build_straight_problem(Places.of(points), Sites.of(points[:0]), SQUARED_DISTANCE)
    return run_lloyd(problem.demand, points[:50], STEPS, SILENT).labels[problem.place_of_row]
