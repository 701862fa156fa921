"""Centers that fill up."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pulp
from k_means_constrained import KMeansConstrained
from scipy.spatial.distance import cdist
from spopt.locate import PMedian

from fckmeans.core import Capacity, CostMatrix, locate
from fckmeans.core.analysis.capacity import measure_occupancy
from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import Problem
from fckmeans.core.model.sites import Sites
from fckmeans.core.model.solution import Solution
from fckmeans.core.objectives.base import Objective
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve, solve_existing
from fckmeans.core.travel.straight import build_straight_problem

from . import datasets
from .measure import Row, timed
from .yardstick import yardstick

OBJECTIVES = (TOTAL_DISTANCE, SQUARED_DISTANCE)


class Setting(NamedTuple):
    """The first pickups as demand. The last are the facilities, and then the candidates."""

    size: int
    new: int
    full: float
    weighted: bool = False
    fixed: int = 0
    candidates: int = 0
    objective: Objective = TOTAL_DISTANCE

    def __str__(self) -> str:
        words = [
            f"{self.size:,} {'weighted ' * self.weighted}pickups",
            self.fixed and f"{self.fixed} fixed",
            self.candidates and f"{self.candidates} candidates",
            f"{self.new} new, {self.full:.0%} full",
            self.objective == SQUARED_DISTANCE and "squared",
        ]
        return ", ".join(each for each in words if isinstance(each, str))

    def problem(self, pickups: Floats) -> Problem:
        """With weights from 1 to 199, if any."""
        weights = np.random.default_rng(0).integers(1, 200 if self.weighted else 2, self.size)
        fixed, others = np.split(pickups[::-1], [self.fixed])
        sites = Sites.of(fixed, others[: self.candidates] if self.candidates else None)
        limit = np.ceil(weights.sum() / (self.fixed + self.new) / self.full)
        given = Places.of(pickups[: self.size], weights.astype(float))
        return build_straight_problem(
            given, sites.with_capacities(limit, limit), self.objective
        ).with_new_count(self.new)


# On these a plain search stalls, or its seeds differ by a tenth.
HARD = (
    Setting(2000, 100, 0.9, weighted=True),
    Setting(100, 10, 0.97, weighted=True, candidates=50),
    Setting(2000, 20, 0.9, candidates=200),
    Setting(5000, 20, 0.95, fixed=5, objective=SQUARED_DISTANCE),
)
VARIED = (
    Setting(20_000, 8, 0.8, weighted=True, fixed=4),
    Setting(10_000, 15, 0.99, objective=SQUARED_DISTANCE),
    Setting(1200, 10, 0.85, weighted=True, fixed=30, candidates=150, objective=SQUARED_DISTANCE),
    Setting(600, 12, 0.99, weighted=True, candidates=60),
)


def capacity(data: Path) -> Iterator[Row]:
    """Equal capacities on the Uber sample."""
    points = datasets.metres(datasets.pickup_sample(data))
    ours, our_time = timed(
        lambda: locate(points, (), 10, capacity=7200, objective=SQUARED_DISTANCE), 3
    )
    model = KMeansConstrained(10, size_max=7200, n_init=1, random_state=0)
    peer, peer_time = timed(partial(model.fit, points))
    fullest = np.bincount(ours.labels).max()
    yield Row(
        "60,000 pickups, 10 centers, capacity 7,200, squared",
        "SSE no higher than `k-means-constrained`, 5 × as fast",
        f"SSE {ours.sse:.4e} against {peer.inertia_:.4e} m², fullest {fullest}; "
        f"{peer_time / our_time:.1f} × ({our_time:.1f} s, {peer_time:.1f} s)",
        ours.sse <= peer.inertia_ and fullest <= 7200 and peer_time >= 5 * our_time,
    )


def tight(data: Path) -> Iterator[Row]:
    """Weighted points, candidates and little spare capacity, against a model written apart."""
    excesses = []
    for seed, (size, site_count, new) in enumerate([(30, 8, 3), (60, 12, 4), (120, 15, 5)] * 8):
        rng = np.random.default_rng(seed)
        points, sites, fixed = (rng.random((n, 2)) for n in (size, site_count, seed % 2))
        weights, objective = rng.integers(1, 60, size).astype(float), OBJECTIVES[seed // 2 % 2]
        limit = np.ceil(weights.sum() / (new + len(fixed)) * rng.uniform(1.0, 1.15))
        costs = weights[:, None] * objective.cost(cdist(points, np.vstack([fixed, sites])))
        optimum = _exact(costs, weights, limit, len(fixed), new)
        found = locate(
            points,
            fixed,
            new,
            candidates=sites,
            capacity=limit,
            objective=objective,
            weights=weights,
        )
        fits = np.bincount(found.labels, weights).max() <= limit
        total = (weights * objective.cost(found.distances)).sum()
        excesses.append(total / optimum - 1 if fits else np.inf)
    yield Row(
        f"{len(excesses)} weighted cases of 30 to 120 points, with capacity and candidates",
        "within 1% of an exact MILP, none refused",
        f"worst {max(excesses):+.2%}, none refused",  # A refusal would have raised.
        max(excesses) <= 0.01,
    )


def full_cases(data: Path) -> Iterator[Row]:
    """Nearly full centers, from arrays to the answer and its "before"."""
    pickups, weights = datasets.metres(datasets.pickup_sample(data)), np.ones(60_000)
    weights[:10] = 3599
    heavy = _capped(pickups, weights, pickups[-20:], 6000)
    cases = {
        **{
            f"60,000 pickups, ten very heavy, 20 fixed, {new} new": heavy.with_new_count(new)
            for new in (0, 3)
        },
        **_tracts(data),
        **{str(setting): setting.problem(pickups) for setting in HARD},
    }
    for name, problem in cases.items():
        answers, seconds = timed(partial(_after_and_before, problem), 3)
        sound, share = all(_sound(problem, each) for each in answers), seconds / yardstick(data)
        yield Row(
            name,
            "answered in at most Y, “before” included",
            f"{share:.2f} Y ({seconds:.1f} s)",
            sound and share <= 1,
        )


def capacity_optima(data: Path) -> Iterator[Row]:
    """OR-Library's capacitated p-median instances, whose distances are not weighted by load."""
    folder, excesses, longest = data / "benchmarks/capacity", [], 0.0
    for case in datasets.table(folder / "optima.csv"):
        x_y, limit, loads = np.hsplit(
            np.loadtxt(folder / f"{case['instance']}.txt", skiprows=1), [2, 3]
        )
        costs, limits = CostMatrix(np.floor(cdist(x_y, x_y))), Capacity(new=limit, loads=loads)
        found, seconds = timed(partial(locate, costs, (), int(case["p"]), capacity=limits))
        fits = np.bincount(found.labels, loads[:, 0]).max() <= limit.min()
        excesses.append(found.distances.sum() / float(case["optimum"]) - 1 if fits else np.inf)
        longest = max(longest, seconds)
    mean, worst = float(np.mean(excesses)), max(excesses)
    yield Row(
        f"OR-Library's {len(excesses)} capacitated p-median optima",
        "on average within 0.2%, none over 1%",
        f"{excesses.count(0)} optimal, mean {mean:+.3%}, worst {worst:+.2%}; "
        f"at most {longest:.1f} s",
        mean <= 2e-3 and worst <= 0.01,
    )


def capacity_seeds(data: Path) -> Iterator[Row]:
    """Ten settings, each on five seeds."""
    pickups = datasets.metres(datasets.pickup_sample(data))
    cases = {**{str(each): each.problem(pickups) for each in HARD + VARIED}, **_tracts(data)}
    for name, problem in cases.items():
        answers = [solve(problem, Options(seed=seed)) for seed in range(5)]
        values = [each.value if _sound(problem, each) else np.inf for each in answers]
        spread = max(values) / min(values) - 1
        yield Row(name, "five seeds within 1%", f"{spread:.2%}", spread <= 0.01)


def uneven_sites(data: Path) -> Iterator[Row]:
    """Sites that differ in capacity, on a matrix that is cut short, so some demand has no route."""
    pickups, spreads = datasets.metres(datasets.pickup_sample(data)), []
    for case, (new, shortfall) in enumerate(product((3, 5, 8), (False, True))):
        rng, points = np.random.default_rng(case), pickups[2000 * case :]
        weights, trips = rng.integers(1, 200, 1500), cdist(points[:1500], points[1500:1540])
        costs = CostMatrix(np.where(trips <= 4000, trips, np.inf))
        holds = weights.sum() / new * rng.uniform(0.5, 1.5, 40)
        values = []
        for seed in range(5):
            limits = Capacity(new=holds, shortfall=shortfall)
            found = locate(costs, (), new, capacity=limits, weights=weights, seed=seed)
            values.append(weights @ np.minimum(found.distances, found.unserved_cost or np.inf))
        spreads.append(float(max(values) / min(values) - 1))
    yield Row(
        f"{len(spreads)} cases of 3 to 8 among 40 sites that differ in capacity and reach",
        "five seeds within 1%",
        f"at most {max(spreads):.2%}",
        max(spreads) <= 0.01,
    )


def many_full(data: Path) -> Iterator[Row]:
    """As many centers as the annealing takes at once, and as many as a capacity allows."""
    pickups = datasets.metres(datasets.pickup_sample(data))
    for count, most in ((200, 6), (1000, 8)):
        setting = Setting(60_000, count, 0.9, weighted=True)
        problem = setting.problem(pickups)
        found, seconds = timed(partial(solve, problem))
        share, mean = seconds / yardstick(data), found.value / problem.given.weights.sum()
        measured = f"{share:.1f} Y ({seconds:.0f} s), mean trip {mean:.1f} m"
        met = _sound(problem, found) and share <= most
        yield Row(str(setting), f"at most {most} Y", measured, met)


def _tracts(data: Path) -> dict[str, Problem]:
    """San Francisco, with every seventh tract as a facility. Those alone are 99% full."""
    tracts = datasets.tracts(data)
    points = datasets.metres(tracts[:, :2])
    problem = _capped(points, tracts[:, 2], points[::7], 32_159)
    return {
        f"205 tracts, 30 fixed that are 99% full, {new} new": problem.with_new_count(new)
        for new in (0, 10)
    }


def _capped(points: Floats, weights: Floats, fixed: Floats, limit: float) -> Problem:
    sites = Sites.of(fixed).with_capacities(limit, limit)
    return build_straight_problem(Places.of(points, weights), sites, TOTAL_DISTANCE)


def _after_and_before(problem: Problem) -> list[Solution]:
    before = solve_existing(problem, Options(), SILENT) if problem.new_count else None
    return [solve(problem), *([before] if before else [])]


def _sound(problem: Problem, solution: Solution) -> bool:
    """Whether no center is overfull, and all are served or else nearly all capacity is used."""
    full = measure_occupancy(problem, solution)
    served = solution.served.all() or full.capacity.sum() < min(
        problem.loads.sum(), 1.01 * full.load.sum()
    )
    return bool(served and (full.load <= full.capacity).all())


def _exact(costs: Floats, weights: Floats, limit: float, fixed: int, new: int) -> float:
    """The optimum by spopt's model, whose first `fixed` columns are always open."""
    model = PMedian.from_cost_matrix(
        costs / weights[:, None],
        weights,
        fixed + new,
        predefined_facilities_arr=(np.arange(costs.shape[1]) < fixed) * 1 if fixed else None,
        facility_capacities=np.full(costs.shape[1], limit),
    )
    return float(model.solve(pulp.HiGHS(msg=False), results=False).problem.objective.value())
