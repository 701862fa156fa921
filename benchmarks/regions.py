"""Allowed and excluded areas."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from fckmeans.core.arrays import Floats, Mask
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.rings import Rings
from fckmeans.core.geometry.space import GROUND, Region
from fckmeans.core.model.sites import Sites
from fckmeans.core.model.solution import Solution
from fckmeans.core.objectives.base import Objective
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.solve import solve
from fckmeans.core.travel.straight import build_straight_problem

from . import datasets
from .measure import Row, timed

NEW = 10
SQUARES = (0.01, 0.04)  # In degrees, these are about 1 km and the width of a center's area.
GRID = 0.002  # Candidates are this many degrees apart, so some are on every corner and edge.
BLOCK = 20  # Wherever there is demand, there is a block with so many candidates to a side.
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def checkerboard(data: Path) -> Iterator[Row]:
    """Half the ground excluded, against a grid of allowed candidates and against no limit."""
    degrees = datasets.pickup_sample(data)
    points = GROUND.from_degrees(degrees)
    for side, objective in product(SQUARES, (TOTAL_DISTANCE, SQUARED_DISTANCE)):
        squares = _black_squares(degrees, side)
        found, seconds = timed(partial(_placed, points, objective, squares), 5)
        free = timed(partial(_placed, points, objective, None), 5)[1]
        sites = Sites.of(points[:0], GROUND.from_degrees(_white_grid(degrees, side)))
        on_grid = solve(datasets.on_the_ground(points, sites, None, objective).with_new_count(NEW))
        allowed = _white(GROUND.to_degrees(found.centers), side).all()
        yield Row(
            f"60,000 pickups, {NEW} new, {objective.NAME}, every other {side}° square excluded",
            f"no worse than {len(sites.points):,} allowed candidates; at most 3 × no limit",
            f"{found.value / on_grid.value - 1:+.3%}; "
            f"{seconds / free:.1f} × ({seconds:.2f} s, {free:.2f} s)",
            bool(allowed) and found.value <= on_grid.value and seconds <= 3 * free,
        )


def _placed(points: Floats, objective: Objective, excluded: Rings | None) -> Solution:
    region = Region.of(excluded, GROUND, inverted=True) if excluded else None
    given = Places.of(points, None, replace(GROUND, region=region))
    return solve(build_straight_problem(given, Sites.of(points[:0]), objective).with_new_count(NEW))


def _black_squares(degrees: Floats, side: float) -> Rings:
    """Over all the demand."""
    low, high = (each // side for each in (degrees.min(axis=0), degrees.max(axis=0)))
    cells = product(*map(np.arange, low, high + 1))
    return Rings.of([(CORNERS + cell) * side for cell in cells if sum(cell) % 2])


def _white_grid(degrees: Floats, side: float) -> Floats:
    blocks = np.unique(degrees // (BLOCK * GRID), axis=0)
    grid = (BLOCK * blocks[:, None] + np.array([*np.ndindex(BLOCK, BLOCK)])).reshape(-1, 2) * GRID
    return grid[_white(grid, side)]


def _white(degrees: Floats, side: float) -> Mask:
    """Within a centimetre of an allowed square."""
    nudged = degrees + 2e-7 * (CORNERS[:4, None] - 0.5)
    return ((nudged // side).sum(axis=2) % 2 == 0).any(axis=0)
