"""The methods as plain functions of arrays, for use without QGIS."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from .problem import prepare
from .progress import Callback, Progress
from .result import Result
from .solver import Search, Settings, solve
from .starts import Method

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def fc_kmeans(
    points: ArrayLike,
    fixed: ArrayLike,
    new_count: int,
    *,
    weights: ArrayLike | None = None,
    seed: int = 0,
    search: Search | int = Search.STANDARD,
    progress: Callback | None = None,
) -> Result:
    """FC-Kmeans: cluster with all centers free, keep the farthest from `fixed`, and iterate.

    After Ay et al., Expert Systems with Applications 211 (2023) 118656.

    Args:
        points: (n, d) demand, in planar coordinates.
        fixed: (m, d) centers that stay where they are. May be empty.
        new_count: centers to add. 0 only assigns the points.
        weights: (n,) demand at each point, 1 by default.
        seed: the same seed gives the same result.
        search: how hard to improve on the method. `Search.NONE` is one run as published.
        progress: called with the fraction done. Returning true raises `Canceled`.

    Raises:
        TooFewPlaces: some new center would have no demand of its own.
        ValueError: an argument has the wrong shape or a value that is not allowed.
    """
    return _run(Method.FC_KMEANS, points, fixed, new_count, weights, seed, search, progress)


def fc_kmeans2(
    points: ArrayLike,
    fixed: ArrayLike,
    new_count: int,
    *,
    weights: ArrayLike | None = None,
    seed: int = 0,
    search: Search | int = Search.STANDARD,
    progress: Callback | None = None,
) -> Result:
    """FC-Kmeans 2: draw the new centers by K-means++ after `fixed`, and iterate.

    The arguments are those of `fc_kmeans`.
    """
    return _run(Method.FC_KMEANS2, points, fixed, new_count, weights, seed, search, progress)


def kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int = 0,
    search: Search | int = Search.STANDARD,
    progress: Callback | None = None,
) -> Result:
    """K-means with `k` free centers, started by K-means++.

    The other arguments are those of `fc_kmeans`.
    """
    return _run(Method.KMEANS_PLUS_PLUS, points, (), k, weights, seed, search, progress)


def _run(
    method: Method,
    points: ArrayLike,
    fixed: ArrayLike,
    count: int,
    weights: ArrayLike | None,
    seed: int,
    search: Search | int,
    callback: Callback | None,
) -> Result:
    if operator.index(count) < 0:
        raise ValueError("the number of centers must not be negative")
    if isinstance(search, bool):  # False would pass for 0, the standard search
        raise TypeError("search must be Search.STANDARD, Search.THOROUGH or Search.NONE")
    settings, progress = Settings(Search(search), seed), Progress(callback)
    problem = prepare(points, fixed, weights, progress=progress.part(0, 0.1))
    return solve(problem, count, method, settings, progress.part(0.1, 1))
