"""Centers that fill up, with coverage, the longest trip, and a series of counts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.spatial.distance import cdist

from fckmeans.core import Capacity, CoveredDemand, LongestDistance, locate
from fckmeans.core.analysis.capacity import measure_occupancy
from fckmeans.core.analysis.counts import pick_cheapest_count, rebuild_solution, solve_counts
from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import Problem, prepare_problem
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.travel.matrix import Matrix
from fckmeans.core.travel.straight import build_straight_problem

from . import datasets
from .capacity import Setting
from .measure import Row, timed
from .yardstick import yardstick

BOUND_SECONDS = 30  # HiGHS's bound holds whenever it is stopped.


class City(NamedTuple):
    """Real demand. The facilities and the candidates stand on a random sample of its places."""

    name: str
    points: Floats
    weights: Floats
    fixed: int
    candidates: int
    new: int
    radius: float
    full: float

    def __str__(self) -> str:
        return (
            f"{len(self.points):,} {self.name}, {self.fixed} fixed, {self.new} new among "
            f"{self.candidates}, {self.radius:,.0f} m, {self.full:.0%} full"
        )

    def problem(self) -> Problem:
        """With one capacity for all centers."""
        drawn = np.random.default_rng(0).permutation(self.points)
        sites = Sites.of(drawn[: self.fixed], drawn[self.fixed :][: self.candidates])
        limit = np.ceil(self.weights.sum() / (self.fixed + self.new) / self.full)
        given, objective = Places.of(self.points, self.weights), CoveredDemand(self.radius)
        problem = build_straight_problem(given, sites.with_capacities(limit, limit), objective)
        return problem.with_new_count(self.new)


def few_with_capacity(data: Path) -> Iterator[Row]:
    """Up to 12 weighted points, against every choice of sites and every allocation to them."""
    for objective in (CoveredDemand(0.35), LongestDistance()):
        equal = 0
        for seed in range(20):
            rng, size = np.random.default_rng(seed), 8 + seed % 5
            points, sites = rng.random((size, 2)), rng.random((6, 2))
            weights = rng.integers(1, 20, size).astype(float)
            holds = np.ceil(weights.sum() * rng.uniform(0.35, 0.65, 6))
            limits = Capacity(new=holds, shortfall=True)
            found = locate(
                points,
                (),
                2,
                candidates=sites,
                capacity=limits,
                objective=objective,
                weights=weights,
            )
            labels, table = np.array(list(product(range(3), repeat=size))), cdist(points, sites)
            held = np.column_stack([(labels == center) @ weights for center in range(2)])
            ranks = []
            for pair in map(list, combinations(range(6), 2)):
                fitting = labels[(held <= holds[pair]).all(axis=1)]
                trips = np.column_stack([table[:, pair], np.full(size, np.inf)])
                ranks.append(_best_rank(trips[range(size), fitting], weights, objective.radius))
            ours = _best_rank(found.distances[None], weights, objective.radius)
            equal += np.allclose(ours, min(ranks))
        name = f"20 cases of 8 to 12 points with capacity, {objective.NAME}"
        yield Row(name, "equal to enumeration", f"{equal} equal", equal == 20)


def coverage_with_capacity(data: Path) -> Iterator[Row]:
    """Five cities, against HiGHS's bound for demand that may be divided."""
    for city in list_cities(data):
        problem = city.problem()
        found, seconds = timed(partial(solve, problem), 3)
        full, share = measure_occupancy(problem, found), seconds / yardstick(data)
        covered = 100 * city.weights[found.distances <= city.radius].sum() / city.weights.sum()
        bound = 100 * bound_coverage(city, problem.sites)
        fair = city.weights.max() <= full.capacity.min() / 10 and (full.load <= full.capacity).all()
        yield Row(
            str(city),
            "within 0.5 points of the bound, at most 0.6 Y",
            f"{covered:.2f}% against {bound:.2f}%; {share:.2f} Y ({seconds:.1f} s)",
            bool(fair and bound - covered <= 0.5 and share <= 0.6),
        )


def sized(data: Path) -> Iterator[Row]:
    """Holmberg's capacitated location cases, each as the cheapest of all counts."""
    folder, excesses, longest = data / "benchmarks/sized", [], 0.0
    for case in datasets.table(folder / "optima.csv"):
        problem = read_sized(folder / f"{case['instance']}.txt")
        results, seconds = timed(partial(solve_counts, problem, Options(), None, SILENT))
        best = pick_cheapest_count(results)
        plan = rebuild_solution(problem, best, SILENT)
        full = measure_occupancy(problem, plan)
        fits = plan.served.all() and (full.load <= full.capacity).all()
        excesses.append(best.money.total / float(case["value"]) - 1 if fits else np.inf)
        longest = max(longest, seconds)
    mean, worst, share = float(np.mean(excesses)), max(excesses), longest / yardstick(data)
    yield Row(
        f"Holmberg's {len(excesses)} capacitated location cases, as the cheapest count",
        "on average within 0.3%, none over 1%, each at most 2 Y",
        f"{excesses.count(0)} optimal, mean {mean:+.3%}, worst {worst:+.2%}; at most {share:.2f} Y",
        mean <= 3e-3 and worst <= 0.01 and share <= 2,
    )


def counts_with_capacity(data: Path) -> Iterator[Row]:
    """Every count up to ten, against one run with ten."""
    pickups = datasets.metres(datasets.pickup_sample(data))
    settings = (
        Setting(20_000, 10, 0.8, weighted=True, fixed=4),
        Setting(2000, 10, 0.7, weighted=True, fixed=10, candidates=100),
    )
    cases = {str(each): each.problem(pickups) for each in settings}
    covering = replace(cases[str(settings[1])], objective=CoveredDemand(2000))
    for name, problem in {**cases, f"{settings[1]}, covered within 2 km": covering}.items():
        single, once = timed(partial(solve, problem), 3)
        results, seconds = timed(partial(solve_counts, problem, Options(), None, SILENT), 3)
        difference = results[-1].value / single.value - 1
        yield Row(
            f"Ten counts: {name}",
            "at most 4 × one run with ten",
            f"{seconds / once:.1f} × ({seconds:.1f} s); the value differs by {difference:+.2%}",
            seconds <= 4 * once,
        )


def list_cities(data: Path) -> list[City]:
    """The settings for coverage."""
    hexagons = datasets.hexagons(data)
    leeds = datasets.leeds_areas(data)
    blocks = datasets.blocks(data, "manhattan")
    bronx = datasets.blocks(data, "bronx")[::3]
    pickups = datasets.metres(datasets.pickup_sample(data))[:3000]

    def on_plane(table: Floats) -> tuple[Floats, Floats]:
        return datasets.metres(table[:, :2]), table[:, 2]

    return [
        City("hexagons of São Paulo", *on_plane(hexagons), 3, 100, 5, 1100, 0.95),
        City("areas of Leeds", leeds[:, :2], leeds[:, 2], 12, 60, 6, 3500, 0.85),
        City("blocks of Manhattan", *on_plane(blocks), 8, 60, 8, 1400, 1.0),
        City("blocks of the Bronx", *on_plane(bronx), 0, 50, 4, 2500, 1.1),
        City("pickups", pickups, np.ones(3000), 10, 60, 10, 1500, 0.9),
    ]


def bound_coverage(city: City, sites: Sites) -> float:
    """No choice of sites covers a larger share. Points that the same sites reach are merged."""
    within = cdist(city.points, sites.points) <= city.radius
    reach, groups = np.unique(within, return_inverse=True, axis=0)
    shares = np.bincount(groups.ravel(), city.weights) / city.weights.sum()
    rows, columns = np.nonzero(reach)
    pairs, count, ones = np.arange(len(rows)), len(sites.points), np.ones(len(rows))
    by_row = sparse.csr_array((ones, (rows, pairs)), (len(reach), len(rows)))
    by_site = sparse.csr_array((ones, (columns, pairs)), (count, len(rows)))
    holds = sparse.diags_array(sites.capacities / city.weights.sum())
    # The variables are the share of each pair's row that goes to its site, and then the open sites.
    blocks = [
        [by_row, None],
        [by_site * shares[rows], -holds],
        [sparse.eye_array(len(rows)), -by_site.T],
        [None, sparse.csr_array(np.ones((1, count)))],
    ]
    limits = np.concatenate([np.ones(len(reach)), np.zeros(count + len(rows))])
    found = milp(
        np.append(-100 * shares[rows], np.zeros(count)),
        constraints=LinearConstraint(
            sparse.bmat(blocks), ub=np.append(limits, city.fixed + city.new)
        ),
        integrality=np.append(0 * ones, np.ones(count)),
        bounds=Bounds(np.append(0 * ones, np.arange(count) < city.fixed), 1),
        options={"time_limit": BOUND_SECONDS, "mip_rel_gap": 1e-3},
    )
    return float(-found.mip_dual_bound / 100)


def read_sized(path: Path) -> Problem:
    """A case of Holmberg's, whose costs are for a whole customer and so have no weight."""
    numbers = np.array(path.read_text(encoding="utf-8").split(), float)
    count, size = int(numbers[0]), int(numbers[1])
    holds, fees, loads, costs = np.split(numbers[2:], np.cumsum([count, count, size]))
    sites = Sites.of(np.empty((0, 0)), np.empty((count, 0)))
    sites = sites.with_capacities(np.inf, holds).with_opening_costs(fees)
    rows, columns = np.divmod(np.arange(size * count), count)
    travel = Matrix.of(rows, columns, costs, (size, count))
    problem = prepare_problem(Places.of(np.empty((size, 0)), None), sites, TOTAL_DISTANCE, travel)
    return replace(problem, new_count=count, row_loads=loads)


def _best_rank(trips: Floats, weights: Floats, radius: float) -> tuple[float, ...]:
    """The best of these allocations. An infinite `radius` stands for the longest trip."""
    served = np.where(np.isfinite(trips), trips, 0)
    unserved, travel = np.isinf(trips) @ weights, served @ weights
    keys = (
        (unserved, served.max(axis=1))
        if np.isinf(radius)
        else ((trips > radius) @ weights, unserved)
    )
    best = np.lexsort((travel, *keys[::-1]))[0]
    return (*(float(key[best]) for key in keys), float(travel[best]))
