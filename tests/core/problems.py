"""Problems from plain arrays, for the tests that go below the public functions."""

import numpy as np
import pytest

from fckmeans.core.geometry.places import Places
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.travel.costs import measure_table
from fckmeans.core.travel.roads.network import Roads, build_road_problem
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core import naive_roads

OBJECTIVES = [
    pytest.param(TOTAL_DISTANCE, id="total"),
    pytest.param(SQUARED_DISTANCE, id="squared"),
]


def planar(points, fixed=(), weights=None, objective=SQUARED_DISTANCE, candidates=None):
    points = np.asarray(points, float)
    sites = Sites.of(np.asarray(fixed, float).reshape(-1, points.shape[1]), candidates)
    return build_straight_problem(Places.of(points, weights), sites, objective)


def in_small_town(given, sites, objective, shrink=10):
    """A problem on the roads of a town 500 / `shrink` wide, and its table of rows by sites."""
    roads = [(shape / shrink, *paces) for shape, *paces in naive_roads.town(0)]
    used = Roads(naive_roads.graph(roads), 2000, to_center=True)
    problem = build_road_problem(given, sites, objective, used)
    every, unlimited = np.arange(len(problem.sites.points)), np.full(len(given), np.inf)
    return problem, measure_table(problem.travel, given, every, unlimited, SILENT)
