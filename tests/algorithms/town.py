"""A random town in which every aim is worked out by plain arithmetic."""

import numpy as np
from scipy.spatial.distance import cdist

from fckmeans.tests.geometries import roads
from fckmeans.tests.helpers import (
    COVERAGE,
    LONGEST_TRIP,
    MOST_VISITS,
    ORIGIN,
    SQUARED_DISTANCE,
    TOTAL_DISTANCE,
    depots,
    layer,
)
from fckmeans.tests.rasters import WALK, write_raster

REACH, BACKUP = 900, 1800
# Each aim's parameters, and its value for the people and their sorted trips. More is better.
AIMS = {
    "total": ({"OBJECTIVE": TOTAL_DISTANCE}, lambda people, trips: -people @ trips[:, 0]),
    "squared": ({"OBJECTIVE": SQUARED_DISTANCE}, lambda people, trips: -people @ trips[:, 0] ** 2),
    "coverage": ({"OBJECTIVE": COVERAGE}, lambda people, trips: people @ (trips[:, 0] <= REACH)),
    "longest": ({"OBJECTIVE": LONGEST_TRIP}, lambda _, trips: -trips[:, 0].max()),
    "visits": (
        {"OBJECTIVE": MOST_VISITS},
        lambda people, trips: people @ (1 - trips[:, 0] / REACH).clip(0),
    ),
    "backup": (
        {"OBJECTIVE": COVERAGE, "BACKUP_DISTANCE": BACKUP},
        lambda people, trips: people @ ((trips[:, 0] <= REACH) + 0.5 * (trips[:, 1] <= BACKUP)),
    ),
}


class Town:
    """Homes in a square of 6 km, and two facilities in its south."""

    def __init__(self, aim, count):
        rng = np.random.default_rng(0)
        self.homes, self.people = rng.uniform(0, 6000, (count, 2)), rng.uniform(1, 9, count)
        self.fixed = np.array([(1000, 1000), (4500, 1500)])
        terms, self._judge = AIMS[aim]
        self.terms = {
            "INPUT": layer(self.homes, people=self.people.tolist()),
            "WEIGHT_FIELD": "people",
            "FIXED": depots(self.fixed),
            "SERVICE_DISTANCE": REACH,
            "MEASURE": 1,
            **terms,
        }

    def value(self, centers):
        return self._judge(self.people, np.sort(cdist(self.homes, centers), axis=1))

    def gains(self, centers, spots):
        return np.array([self.value([*centers, spot]) for spot in spots]) - self.value(centers)


def streets(block=500):
    """A grid of streets over the town."""
    marks = range(0, 6001, block)
    lines = [[(x, y) for x in marks] for y in marks] + [[(x, y) for y in marks] for x in marks]
    return roads(*lines)


def spots(answer, name="OUTPUT"):
    """Where a map of gains tried a center, as offsets from ORIGIN."""
    return np.column_stack([answer.column("X", name), answer.column("Y", name)]) - ORIGIN


def hills(folder):
    """A raster of random friction over the town."""
    friction = np.random.default_rng(0).uniform(WALK, 3 * WALK, (70, 70))
    return write_raster(folder / "hills.tif", friction, corner=(-500, -500))
