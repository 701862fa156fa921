"""Locating facilities: total distance and candidate sites."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pulp
from osgeo import ogr
from pyproj import Geod
from scipy.optimize import minimize
from spopt.locate import PMedian

from fckmeans.core import locate
from fckmeans.core.arrays import Floats, group_sums
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import Problem
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers.p_median.selection import select
from fckmeans.core.solvers.series import solve_series

from . import datasets
from .measure import Row, timed

OBJECTIVES = (TOTAL_DISTANCE, SQUARED_DISTANCE)
STARTS = 40


def medians(data: Path) -> Iterator[Row]:
    """Total distance with free centers."""
    points = datasets.planar(data, "p654")
    worst = max(
        locate(points, (), k, seed=seed).distances.sum() / best - 1
        for (_, k, best), seed in product(datasets.optima(data, "p654"), range(3))
    )
    work = "p654, total distance, 21 values, 3 seeds"
    yield Row(work, "all within 0.05%", f"worst {worst:+.4%}", worst <= 5e-4)


def pmed(data: Path) -> Iterator[Row]:
    """The selection on OR-Library's graphs."""
    excesses, bounds, races = [], [], []
    for name, count, optimum in datasets.optima(data, "pmed"):
        costs = datasets.pmed_costs(data, name)
        found, seconds = timed(partial(select, costs, count))
        excesses.append(costs[:, found.sites].min(axis=1).sum() / optimum - 1)
        bounds.append(found.bound / optimum - 1)
        if name in ("pmed6", "pmed11"):
            peer = timed(partial(_spopt, costs, count))[1]
            measured = f"{peer / seconds:.0f} × ({seconds:.2f} s, {peer:.0f} s)"
            races.append(
                Row(name, "20 × as fast as spopt with HiGHS", measured, peer >= 20 * seconds)
            )
    hits = excesses.count(0)
    yield Row(
        "OR-Library pmed1 to 40",
        "36 optimal, none over 0.2%; the bound never past the optimum",
        f"{hits} optimal, worst {max(excesses):+.3%}; "
        f"bounds {min(bounds):+.2%} to {max(bounds):+.2%}",
        hits >= 36 and max(excesses) <= 2e-3 and max(bounds) <= 1e-12,
    )
    yield from races


def enumeration(data: Path) -> Iterator[Row]:
    """San Francisco against every possible choice of sites."""
    folder = data / "san_francisco"
    tracts = datasets.tracts(data)
    points, weights = GROUND.from_degrees(tracts[:, :2]), tracts[:, 2]
    sites = GROUND.from_degrees(
        datasets.columns(folder / "SF_store_site_16_longlat.csv", "long", "lat")
    )
    equal = []
    for objective, fixed, new in product(OBJECTIVES, (0, 2, 5), range(1, 8)):
        costs = weights[:, None] * objective.cost(GROUND.distance(points[:, None], sites))
        best = min(
            costs[:, [*range(fixed), *choice]].min(axis=1).sum()
            for choice in combinations(range(fixed, len(sites)), new)
        )
        problem = datasets.on_the_ground(
            points, Sites.of(*np.split(sites, [fixed])), weights, objective
        )
        found = solve(problem.with_new_count(new))
        equal.append(abs((weights * objective.cost(found.distances)).sum() / best - 1) < 1e-12)
    yield Row(
        "San Francisco, 0, 2 or 5 fixed, 1 to 7 new, both objectives",
        "equal to enumeration",
        f"{sum(equal)} of {len(equal)} equal",
        all(equal),
    )


def site_counts(data: Path) -> Iterator[Row]:
    """A series of counts among candidates, against solving each count on its own."""
    points = GROUND.from_degrees(datasets.pickup_sample(data))
    sites = Sites.of(points[:0], points[-300:])
    for objective, name in zip(OBJECTIVES, ("total", "squared")):
        problem = datasets.on_the_ground(points[:1500], sites, None, objective).with_new_count(40)
        values, seconds = timed(partial(_values, problem), 3)
        single = timed(partial(solve, problem), 3)[1]
        alone = [solve(problem.with_new_count(count)).value for count in range(1, 41)]
        falls = bool((np.diff(values) < 0).all())
        yield Row(
            f"40 counts, 1,500 pickups, 300 candidates, {name} distance",
            "at most 5 × one run with 40; never rising",
            f"{seconds / single:.1f} × ({seconds:.1f} s, {single:.2f} s); "
            f"at most {max(np.divide(values, alone)) - 1:+.3%} against single runs",
            seconds <= 5 * single and falls,
        )


def world(data: Path) -> Iterator[Row]:
    """Trips of thousands of kilometres, against BFGS on a sphere. PROJ measures both."""
    file = ogr.Open(str(data / "world/cities.gpkg"))
    cities = np.array([(*each.geometry().GetPoint_2D(), each["pop_max"]) for each in file[0]])
    degrees, weights = np.split(cities[cities[:, 2] > 0], [2], axis=1)
    points, weights, excesses = GROUND.from_degrees(degrees), weights.ravel(), []
    for (power, objective), count in product(enumerate(OBJECTIVES, 1), (1, 2, 3, 5, 8)):
        problem = datasets.on_the_ground(points, Sites.of(points[:0]), weights, objective)
        ours, peers = (
            weights @ _geodesics(points, centers) ** power
            for centers in (
                solve(problem.with_new_count(count)).centers,
                _on_a_sphere(points, weights / weights.sum(), count, power),
            )
        )
        excesses.append(ours / peers - 1)
    yield Row(
        "The world's cities, 1 to 8 centers, both objectives",
        f"within 0.01% of the best of {STARTS} runs of BFGS, by geodesics",
        f"worst {max(excesses):+.4%}",
        max(excesses) <= 1e-4,
    )


def _on_a_sphere(points: Floats, shares: Floats, count: int, power: int) -> Floats:
    units, rng = points / np.linalg.norm(points, axis=1, keepdims=True), np.random.default_rng(0)

    def cost_and_slope(flat: Floats) -> tuple[float, Floats]:
        lengths = np.linalg.norm(flat.reshape(-1, 3), axis=1, keepdims=True)
        centers = flat.reshape(-1, 3) / lengths
        table = units @ centers.T
        angles = np.arccos(table.max(axis=1).clip(1e-14 - 1, 1 - 1e-14))
        pulls = shares * power * angles ** (power - 1) / np.sin(angles)
        slopes = -group_sums(table.argmax(axis=1), pulls[:, None] * units, count)
        slopes -= centers * (slopes * centers).sum(axis=1, keepdims=True)
        return float(shares @ angles**power), (slopes / lengths).ravel()

    starts = (rng.choice(units, count, p=shares).ravel() + 1e-3 for _ in range(STARTS))
    runs = (minimize(cost_and_slope, start, jac=True) for start in starts)
    return GROUND.from_degrees(
        GROUND.to_degrees(min(runs, key=lambda run: run.fun).x.reshape(-1, 3))
    )


def _geodesics(points: Floats, centers: Floats) -> Floats:
    ends = centers[GROUND.table(points, centers).argmin(axis=1)]
    return Geod(ellps="WGS84").inv(*GROUND.to_degrees(points).T, *GROUND.to_degrees(ends).T)[2]


def _values(problem: Problem) -> list[float]:
    return [solution.value for solution in solve_series(problem, Options(), SILENT)]


def _spopt(costs: Floats, count: int) -> None:
    PMedian.from_cost_matrix(costs, np.ones(len(costs)), count).solve(pulp.HiGHS(msg=False))
