"""Problems from plain arrays, for the tests that go below the public functions."""

import numpy as np
import pytest

from fckmeans.core.geometry.places import Places
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.travel.straight import build_straight_problem

OBJECTIVES = [
    pytest.param(TOTAL_DISTANCE, id="total"),
    pytest.param(SQUARED_DISTANCE, id="squared"),
]


def planar(points, fixed=(), weights=None, objective=SQUARED_DISTANCE, candidates=None):
    points = np.asarray(points, float)
    sites = Sites.of(np.asarray(fixed, float).reshape(-1, points.shape[1]), candidates)
    return build_straight_problem(Places.of(points, weights), sites, objective)
