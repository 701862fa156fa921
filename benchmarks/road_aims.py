"""Covering by road, on a city's homes."""

from __future__ import annotations

import resource
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import shapely

from fckmeans.algorithms.questions import Mode
from fckmeans.algorithms.reading import osm
from fckmeans.core.analysis.service import covered
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.objectives import TOTAL_DISTANCE, CoveredDemand, Objective
from fckmeans.core.model.problem import Problem
from fckmeans.core.model.sites import Sites
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.travel.roads.graph import graph_of
from fckmeans.core.travel.roads.lines import Lines, Paces
from fckmeans.core.travel.roads.network import Roads, road_problem

from . import datasets, road_data
from .measure import Row, timed

MINUTES = 10


def porto_cover(data: Path) -> Iterator[Row]:
    """100,000 homes and 12 depots. Only the solving is timed, since the reading is the same."""
    runs = []
    for objective in (TOTAL_DISTANCE, CoveredDemand(MINUTES)):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            runs.append(pool.submit(_solved, data, objective).result())
    (least_share, least_time, _), (share, seconds, peak) = runs
    yield Row(
        "Porto by road, 100,000 homes, 10 new, most covered within 10 minutes",
        "at most 3 × the least-travel solve, under 2 GB, covering no fewer",
        f"{seconds / least_time:.1f} × ({seconds:.1f} s, {least_time:.1f} s), {peak / 1e9:.2f} GB; "
        f"{share:.2%} covered against {least_share:.2%}",
        seconds <= 3 * least_time and peak < 2e9 and share >= least_share,
    )


def _solved(data: Path, objective: Objective) -> tuple[float, float, int]:
    """The share that is covered, the seconds, and the process's peak bytes."""
    problem = _driving(data, objective).asking(10)
    solution, seconds = timed(partial(solve, problem))
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return covered(problem, solution, MINUTES), seconds, peak


def _driving(data: Path, objective: Objective) -> Problem:
    """Every drivable way both ways, at the speed of its class."""
    ways = road_data.drivable(data / "porto/roads.gpkg.zip")
    tags = ways.reindex(columns=osm.KEYS).astype(object).fillna("").to_dict("records")
    paces = 60 / 1000 / np.array([osm.class_speed(each, Mode.DRIVING) for each in tags])
    legs = np.where([osm.has_frontage(each) for each in tags], paces, np.inf)
    degrees, owners = shapely.get_coordinates(ways.geometry.values, return_index=True)
    lines = Lines(GROUND.from_degrees(degrees), owners, Paces(paces, paces, legs))
    roads = Roads(graph_of(lines, GROUND, 0.1, 1, SILENT), 2000, to_center=True)
    homes, depots = (
        GROUND.from_degrees(datasets.columns(data / f"porto/{name}.csv", "lon", "lat"))
        for name in ("homes", "depots")
    )
    return road_problem(Places.of(homes, None, GROUND), Sites.of(depots), objective, roads)
