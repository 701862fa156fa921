"""How close the search comes to the best known placements."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from bkmeans import BKMeans

from fckmeans.core import Search, kmeans
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.options import Method, Options
from fckmeans.core.model.sites import Sites
from fckmeans.core.solve import solve

from . import datasets
from .measure import Row

SEEDS = range(5)


def best_known(data: Path) -> Iterator[Row]:
    """Both methods on the Uber sample."""
    points = GROUND.from_degrees(datasets.pickup_sample(data))
    depots = GROUND.from_degrees(datasets.depots(data))
    excesses, beaten = [], []
    for fixed, new, best in datasets.columns(data / "uber/best_known.csv", "fixed", "new", "sse"):
        problem = datasets.on_the_ground(points, Sites.of(depots[: int(fixed)])).with_new_count(
            int(new)
        )
        found = [
            solve(problem, Options(seed=seed, method=method)).value
            for method, seed in product((Method.FC_KMEANS, Method.FC_KMEANS2), SEEDS)
        ]
        excesses += [sse / best - 1 for sse in found]
        if min(found) < best * (1 - 1e-5):
            beaten.append(f"{fixed:.0f}+{new:.0f}: {min(found):.7e}")
    mean, worst = np.mean(excesses), max(excesses)
    yield Row(
        "60,000 pickups, 30 settings, both methods, 5 seeds",
        "mean within 0.05% of best known, none over 0.5%",
        f"mean {mean:+.4%}, worst {worst:+.3%}; "
        f"beaten (fixed+new: m²) {', '.join(beaten) or 'none'}",
        bool(mean <= 5e-4 and worst <= 5e-3),
    )


def proven(data: Path) -> Iterator[Row]:
    """K-means on the instances whose optimum is proven."""
    for search, share in ((Search.STANDARD, 0.9), (Search.THOROUGH, 1.0)):
        excesses = [
            kmeans(datasets.planar(data, name), k, seed=seed, search=search).sse / optimum - 1
            for (name, k, optimum), seed in product(datasets.optima(data, "gr202", "rus"), SEEDS)
        ]
        hits = sum(excess <= 2e-5 for excess in excesses)
        yield Row(
            f"21 proven optima (gr202, Ruspini), 5 seeds, {search.name.lower()}",
            f"{share:.0%} hit, none over 0.1%",
            f"{hits} of {len(excesses)} hit, worst {max(excesses):+.4%}",
            hits >= share * len(excesses) and max(excesses) <= 1e-3,
        )


def breathing(data: Path) -> Iterator[Row]:
    """K-means against breathing k-means, seed by seed."""
    for name in ("u1060", "pcb3038"):
        points = datasets.planar(data, name)
        excesses = {
            k: max(
                kmeans(points, k, seed=seed).sse
                / BKMeans(n_clusters=k, random_state=seed).fit(points).inertia_
                - 1
                for seed in SEEDS
            )
            for k in (10, 50, 100)
        }
        yield Row(
            f"{name}, k = 10, 50, 100, worst of 5 seeds",
            "SSE no higher than `bkmeans`",
            ", ".join(f"{excess:+.3%}" for excess in excesses.values()),
            max(excesses.values()) <= 1e-12,
        )
