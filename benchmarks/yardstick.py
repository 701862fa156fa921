"""The unit of the time targets, which makes them independent of the machine."""

from __future__ import annotations

from functools import cache, partial
from pathlib import Path

from sklearn.cluster import KMeans

from . import datasets
from .measure import timed


@cache
def yardstick(data: Path) -> float:
    """Y: the seconds of scikit-learn's ten restarts at k = 50 on the April pickups."""
    points = datasets.metres(datasets.all_pickups(data))
    return timed(partial(KMeans(50, n_init=10, random_state=0).fit, points))[1]
