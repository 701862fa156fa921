"""A question, checked and prepared once so that it can be solved many times."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Floats, Ints
from .demand import Demand, Objective
from .nearest import nearest
from .places import merge
from .progress import SILENT, Progress
from .space import PLANE, Space

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Problem:
    """The caller's rows, and the places that the solvers work on."""

    points: Floats  # (n, d)
    weights: Floats  # (n,)
    fixed: Floats  # (m, d)
    demand: Demand  # the distinct positions of the rows with a positive weight
    codes: Ints  # the places' positions on the curve that orders them
    place_of_row: Ints  # (n,) -1 for a row without weight
    nearest_fixed: Ints  # for each place

    @property
    def room(self) -> int:
        """How many new centers could each have demand of their own."""
        return int(np.count_nonzero(self.demand.ceiling > self.resolution))

    @property
    def resolution(self) -> float:
        """Closer than this to a fixed center is on it."""
        return self.demand.space.resolution(self.fixed)


def prepare(
    points: ArrayLike,
    fixed: ArrayLike = (),
    weights: ArrayLike | None = None,
    space: Space = PLANE,
    objective: Objective = Objective.SQUARED,
    progress: Progress = SILENT,
) -> Problem:
    """Validate the arrays, merge coincident points and measure them to the fixed centers."""
    rows = positions(points, "points")
    if not len(rows):
        raise ValueError("points is empty")
    centers = positions(fixed, "fixed", rows.shape[1])
    amounts = np.ones(len(rows)) if weights is None else np.asarray(weights, float)
    if amounts.shape != (len(rows),):
        raise ValueError("weights must hold one number for each point")
    if not (np.isfinite(amounts).all() and amounts.min() >= 0 and amounts.any()):
        raise ValueError("weights must be finite, not negative, and not all zero")

    counted = slice(None) if amounts.all() else amounts > 0
    places = merge(rows[counted], amounts[counted], progress.part(0, 0.7))
    place_of_row = np.full(len(rows), -1, np.int32)
    place_of_row[counted] = places.of_row
    if len(centers):
        nearest_fixed, ceiling = nearest(places.points, centers, progress.part(0.7, 1))
    else:
        nearest_fixed = np.zeros(len(places.points), np.int32)
        ceiling = np.full(len(places.points), np.inf)
    demand = Demand(places.points, places.weights, ceiling, space, Objective(objective))
    return Problem(rows, amounts, centers, demand, places.codes, place_of_row, nearest_fixed)


def positions(values: ArrayLike, name: str, dimensions: int | None = None) -> Floats:
    """`values` as an (n, d) array of finite numbers."""
    array = np.ascontiguousarray(values, float)
    if dimensions and not array.size:
        return array.reshape(0, dimensions)
    if array.ndim != 2 or not array.shape[1] or dimensions not in (None, array.shape[1]):
        raise ValueError(f"{name} must have the shape (n, {dimensions or 'd'}), not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array
