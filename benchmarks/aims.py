"""Covering, the longest trip, opening costs and closures."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pulp
from scipy.spatial.distance import cdist
from spopt.locate import MCLP

from fckmeans.core import CostMatrix, CoveredDemand, LongestDistance, locate
from fckmeans.core.analysis.counts import list_counts_reaching, pick_cheapest_count, solve_counts
from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.places import Places
from fckmeans.core.model.options import Options
from fckmeans.core.model.problem import Problem, prepare_problem
from fckmeans.core.model.sites import Sites, Status
from fckmeans.core.objectives.base import Objective
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.objectives.visits import Visits
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.travel.matrix import Matrix

from . import datasets
from .measure import Row, timed
from .yardstick import yardstick

SPHERE = 6_378_100  # The covering cases were published for a sphere of this many metres.
SPOPT_SECONDS = 600


def published(data: Path) -> Iterator[Row]:
    """The four optima that spopt's documentation gives for San Francisco's road matrix."""
    costs, weights = datasets.road_costs(data)
    covering = _on_matrix(costs, weights, CoveredDemand(5000))
    series = solve_counts(covering.with_new_count(16), Options(), 5000, SILENT)
    fewest = list_counts_reaching(series, 1)[0]
    found = {
        "LSCP": fewest.count if fewest else np.nan,
        "MCLP": solve(covering.with_new_count(4)).value,
        "p-median": solve(_on_matrix(costs, weights, TOTAL_DISTANCE).with_new_count(4)).value,
        "p-center": solve(_on_matrix(costs, weights, LongestDistance()).with_new_count(4)).value,
    }
    for row in datasets.table(data / "san_francisco/optima.csv"):
        target, value = (f"{each:,.2f}" for each in (float(row["published"]), found[row["model"]]))
        yield Row(f"San Francisco's road matrix, {row['model']}", target, value, target == value)


def cover(data: Path) -> Iterator[Row]:
    """Census blocks, each also a site."""
    shortfalls, gaps, times = [], [], []
    for row in datasets.table(data / "benchmarks/cover/optima.csv"):
        points, people, radius = _blocks(data, row)
        aim, count = CoveredDemand(radius), int(row["p"])
        job = partial(locate, points, (), count, candidates=points, objective=aim, weights=people)
        found, seconds = timed(job)
        covered = people[cdist(points, found.centers).min(axis=1) <= radius].sum()
        shortfalls.append(1 - covered / float(row["covered"]))
        gaps.append(found.gap or 0)
        times.append(seconds)
    mean, worst, slowest = np.mean(shortfalls), max(shortfalls), max(times) / yardstick(data)
    yield Row(
        f"Manhattan and the Bronx, most people covered, {len(times)} cases",
        "on average within 0.3% of the best known, none over 1%; each at most 2 Y",
        f"mean {mean:.2%}, worst {worst:.2%}; `GAP` at most {max(gaps):.2%}; "
        f"{slowest:.2f} Y ({max(times):.1f} s, Y = {yardstick(data):.1f} s)",
        bool(mean <= 3e-3 and worst <= 0.01 and slowest <= 2),
    )


def cover_spopt(data: Path) -> Iterator[Row]:
    """The middle Manhattan case by spopt with HiGHS, which is stopped after ten minutes."""
    row = datasets.table(data / "benchmarks/cover/optima.csv")[2]
    (points, people, radius), count = _blocks(data, row), int(row["p"])
    aim, costs = CoveredDemand(radius), cdist(points, points)
    job = partial(locate, points, (), count, candidates=points, objective=aim, weights=people)
    ours, our_time = timed(job)
    model, building = timed(partial(MCLP.from_cost_matrix, costs, people, radius, count))
    solving = timed(partial(model.problem.solve, pulp.HiGHS(msg=False, timeLimit=SPOPT_SECONDS)))[1]
    chosen = np.array([(site.value() or 0) > 0.5 for site in model.fac_vars])
    peer = people[(costs[:, chosen] <= radius).any(axis=1)].sum()
    yield Row(
        f"Manhattan, {count} centers, against spopt with HiGHS",
        "timed, and stopped at ten minutes",
        f"{people[ours.distances <= radius].sum():,.0f} people in {our_time:.1f} s; spopt "
        f"{peer:,.0f} in {building:.0f} s to build and {solving:.0f} s to solve",
        chosen.sum() == count,
    )


def p_center(data: Path) -> Iterator[Row]:
    """The longest trip, with every point a site."""
    points = datasets.planar(data, "u1060")
    excesses: dict[str, list[float]] = {"pmed": [], "u1060": []}
    times: dict[str, list[float]] = {"pmed": [], "u1060": []}
    for row in datasets.table(data / "benchmarks/p_center.csv"):
        name = row["instance"]
        family = "u1060" if name == "u1060" else "pmed"
        costs = cdist(points, points) if name == "u1060" else datasets.pmed_costs(data, name)
        job = partial(locate, CostMatrix(costs), (), int(row["p"]), objective=LongestDistance())
        found, seconds = timed(job)
        longest = costs[:, found.sites].min(axis=1).max()
        excesses[family].append(round(longest, 2) / float(row["radius"]) - 1)
        times[family].append(seconds)
    slowest = {name: max(each) / yardstick(data) for name, each in times.items()}
    hits, mean, worst = (
        excesses["pmed"].count(0),
        np.mean(excesses["u1060"]),
        max(excesses["u1060"]),
    )
    yield Row(
        "pmed1 to 40, shortest longest trip",
        "at least 38 optimal; each at most 2 Y",
        f"{hits} optimal; {slowest['pmed']:.2f} Y ({max(times['pmed']):.1f} s)",
        hits >= 38 and slowest["pmed"] <= 2,
    )
    yield Row(
        "u1060, shortest longest trip, 10 to 150 centers",
        "on average within 1% of the best known, none over 3%; each at most 2 Y",
        f"mean {mean:+.2%}, worst {worst:+.2%}; "
        f"{slowest['u1060']:.2f} Y ({max(times['u1060']):.1f} s)",
        bool(mean <= 0.01 and worst <= 0.03 and slowest["u1060"] <= 2),
    )


def opening(data: Path) -> Iterator[Row]:
    """Uncapacitated facility location, as the cheapest of a series of counts."""
    excesses = []
    for row in datasets.table(data / "benchmarks/opening/optima.csv"):
        words = (data / f"benchmarks/opening/{row['instance']}.txt").read_text().split()
        count = int(words[0])
        money = np.array(words[3 : 2 + 2 * count : 2], float)
        costs = np.array(words[2 + 2 * count :], float).reshape(-1, count + 1)[:, 1:]
        problem = _on_matrix(costs, np.ones(len(costs)), TOTAL_DISTANCE).with_new_count(count)
        problem = replace(problem, sites=problem.sites.with_opening_costs(money))
        sites = pick_cheapest_count(solve_counts(problem, Options(), None, SILENT)).sites
        total = money[sites].sum() + costs[:, sites].min(axis=1).sum()
        excesses.append(total / float(row["optimum"]) - 1)
    hits = sum(abs(excess) < 1e-8 for excess in excesses)
    measured = f"{hits} optimal, worst {max(excesses):+.4%}"
    work = f"OR-Library, opening costs, {len(excesses)} cases"
    yield Row(work, "all optimal", measured, hits == len(excesses))


def closing(data: Path) -> Iterator[Row]:
    """San Francisco's 16 sites by road. To move, each half in turn exists and the rest are free."""
    (costs, weights), equal = datasets.road_costs(data), []
    aims = (TOTAL_DISTANCE, SQUARED_DISTANCE, CoveredDemand(3000), LongestDistance(), Visits(5000))
    cases = [(costs, 16, close, 0) for close in (1, 2, 3)]
    cases += [(each, 8, move, move) for each, move in product((costs, costs[:, ::-1]), (1, 2))]
    for objective, (table, existing, close, new) in product(aims, cases):
        problem = (
            _on_matrix(table, weights, objective, existing)
            .with_new_count(new)
            .with_close_count(close)
        )
        choices = product(
            combinations(range(existing), existing - close), combinations(range(existing, 16), new)
        )
        best, found = (
            min(objective.score(weights, t, objective.value(weights, t, 0), np.inf) for t in trips)
            for trips in (
                (table[:, kept + added].min(axis=1) for kept, added in choices),
                [table[:, solve(problem).sites].min(axis=1)],
            )
        )
        equal.append(found == best)
    yield Row(
        "San Francisco, closing 1 to 3 and moving 1 or 2, every objective",
        "equal to enumeration",
        f"{sum(equal)} of {len(equal)} equal, ties included",
        all(equal),
    )


def _blocks(data: Path, case: dict[str, str]) -> tuple[Floats, Floats, float]:
    """A case's blocks on the sphere, their people, and the chord of its radius."""
    table = datasets.blocks(data, case["instance"])
    lon, lat = np.radians(table[:, :2].T)
    unit = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    return SPHERE * unit, table[:, 2], 2 * SPHERE * np.sin(float(case["radius_m"]) / SPHERE / 2)


def _on_matrix(costs: Floats, weights: Floats, objective: Objective, closable: int = 0) -> Problem:
    """The first columns exist and may close. The others are candidates."""
    sites = Sites.of(costs.T[:0, :0], costs.T[:, :0]).with_status(
        np.arange(closable), Status.CLOSABLE
    )
    rows, columns = np.nonzero(np.isfinite(costs))
    travel = Matrix.of(rows, columns, costs[rows, columns], (len(costs), costs.shape[1]))
    return prepare_problem(Places.of(costs[:, :0], weights), sites, objective, travel)
