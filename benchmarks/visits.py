"""Most visits, against an exact solver and from seed to seed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.spatial.distance import cdist

from fckmeans.core import Visits, locate
from fckmeans.core.arrays import Floats

from . import datasets
from .measure import Row, timed
from .yardstick import yardstick

SETTINGS = ((500, 20), (1000, 10), (3000, 5))  # Each is a service distance and a count.


def visits(data: Path) -> Iterator[Row]:
    """São Paulo's hexagons with every fifth as a site, and then with free centers."""
    hexagons = datasets.hexagons(data)
    points, people = datasets.metres(hexagons[:, :2]), hexagons[:, 2]
    shortfalls = []
    for distance, count in SETTINGS:
        aim, sites = Visits(distance), points[::5]
        found = locate(points, (), count, candidates=sites, objective=aim, weights=people)
        best = _most_visits(people[:, None] * _rate(cdist(points, sites), distance), count)
        shortfalls.append(1 - people @ _rate(found.distances, distance) / best)
    yield Row(
        f"São Paulo, most visits among {len(sites)} sites, {len(SETTINGS)} cases",
        "equal to HiGHS's optimum",
        f"at worst {max(shortfalls):.4%} short",
        bool(max(shortfalls) < 1e-6),
    )
    pickups = datasets.metres(datasets.pickup_sample(data))
    for name, demand, weights in (("São Paulo", points, people), ("Pickups", pickups, None)):
        spreads, times = [], []
        for distance, count in SETTINGS:
            job = partial(locate, demand, (), count, objective=Visits(distance), weights=weights)
            runs = [timed(partial(job, seed=seed)) for seed in range(3)]
            rates = [np.average(_rate(run.distances, distance), weights=weights) for run, _ in runs]
            spreads.append(1 - min(rates) / max(rates))
            times += [seconds for _, seconds in runs]
        slowest = max(times) / yardstick(data)
        yield Row(
            f"{name}, most visits anywhere, {len(SETTINGS)} cases, 3 seeds",
            "seeds within 0.5%; each at most 2 Y",
            f"{max(spreads):.3%}; {slowest:.2f} Y ({max(times):.1f} s)",
            bool(max(spreads) <= 5e-3 and slowest <= 2),
        )


def _rate(trips: Floats, distance: float) -> Floats:
    return np.maximum(1 - trips / distance, 0)


def _most_visits(made: Floats, count: int) -> float:
    """Solve the integer program, with a variable for each useful pair and one for each site."""
    rows, sites = np.nonzero(made)
    pairs, width = len(rows), made.shape[1]
    each, ones = np.arange(pairs), np.ones(pairs)
    once = sparse.coo_matrix((ones, (rows, each)), (len(made), pairs + width))
    needs = sparse.coo_matrix((ones, (each, sites)), (pairs, width))
    is_site = np.append(np.zeros(pairs), np.ones(width))
    constraints = [
        LinearConstraint(once, ub=1),
        LinearConstraint(sparse.hstack([sparse.identity(pairs), -needs]), ub=0),
        LinearConstraint(is_site, count, count),
    ]
    gains = np.append(made[rows, sites], np.zeros(width))
    exactly = {"mip_rel_gap": 0}
    found = milp(
        -gains, constraints=constraints, integrality=is_site, bounds=Bounds(0, 1), options=exactly
    )
    return -found.fun
