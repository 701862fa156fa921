"""Regions, and the searches within one, against brute force."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from fckmeans.core.errors import TooFewPlaces
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.rings import Rings
from fckmeans.core.geometry.segments import SegmentIndex
from fckmeans.core.geometry.space import GROUND, PLANE, Region
from fckmeans.core.model.options import Method, Options, Search
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.coverage import CoveredDemand
from fckmeans.core.objectives.longest_trip import LongestDistance
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers.series import solve_series
from fckmeans.core.travel.straight import build_straight_problem
from fckmeans.tests.core.problems import OBJECTIVES

AIMS = [
    *OBJECTIVES,
    pytest.param(CoveredDemand(0.3), id="covered"),
    pytest.param(LongestDistance(), id="longest"),
]
SQUARE = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def star(rng, middle, radius, corners=9):
    angles = (np.arange(corners) + rng.random(corners)) * 2 * np.pi / corners
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.5, 1, (corners, 1))
    return middle + radius * np.vstack([ring, ring[0]])


def lakes(rng):
    """Four, one of which has an island."""
    middles = 0.25 + SQUARE[:4] / 2
    return [*(star(rng, middle, 0.25) for middle in middles), star(rng, middles[0], 0.05)]


def edges(rings):
    return np.vstack([ring[:-1] for ring in rings]), np.vstack([ring[1:] for ring in rings])


def enclosed(rings, points):
    (x, y), inside = points.T, np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(*edges(rings)):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def to_border(rings, points):
    starts, ends = edges(rings)
    along, offsets = ends - starts, points[:, None] - starts
    fractions = ((offsets * along).sum(axis=2) / (along**2).sum(axis=1)).clip(0, 1)
    return np.linalg.norm(offsets - fractions[..., None] * along, axis=2).min(axis=1)


def assert_allowed(rings, inverted, centers):
    assert ((enclosed(rings, centers) != inverted) | (to_border(rings, centers) < 1e-12)).all()


def allowed_spots(rings, inverted, across, along):
    """A grid, and spots all along the border."""
    grid = np.mgrid[0 : 1 : across * 1j, 0 : 1 : across * 1j].reshape(2, -1).T
    border = np.linspace(*edges(rings), along, endpoint=False).reshape(-1, 2)
    return np.vstack([grid[enclosed(rings, grid) != inverted], border])


def problem_in(rings, inverted, points, objective, fixed=()):
    space = replace(PLANE, region=Region.of(Rings.of(rings), PLANE, inverted=inverted))
    sites = Sites.of(np.reshape(fixed, (-1, 2)).astype(float))
    return build_straight_problem(Places.of(np.array(points, float), None, space), sites, objective)


def losses(objective, trips):
    """Along the first axis. Lower is better."""
    if isinstance(objective, CoveredDemand):
        return (trips > objective.distance + 1e-12).sum(axis=0)
    if isinstance(objective, LongestDistance):
        return trips.max(axis=0)
    return objective.cost(trips).sum(axis=0)


@pytest.mark.parametrize("seed", range(6))
def test_inside_and_nearest_agree_with_every_edge(seed):
    rng = np.random.default_rng(seed)
    rings = [*lakes(rng), star(rng, (0.5, 0.5), 9, 700), SQUARE / 2 + 1.5, SQUARE / 2 + 2]
    # Level with a vertex, a ray is easiest to miscount.
    level = np.column_stack([rng.uniform(-1, 3, 750), rng.choice(edges(rings)[0][:, 1], 750)])
    points = np.vstack([rng.normal(0.5, 4, (500, 2)), rng.random((500, 2)), level, [(1e30, -1e30)]])
    points = points[to_border(rings, points) > 1e-9]
    region = Region.of(Rings.of(rings), PLANE, inverted=bool(seed % 2))
    inside = enclosed(rings, points) != seed % 2
    assert np.array_equal(region.contains(points), inside)
    moves = np.linalg.norm(region.nearest(points) - points, axis=1)
    assert moves == pytest.approx(np.where(inside, 0, to_border(rings, points)), abs=1e-12)
    assert np.array_equal(region.border.starts, np.vstack([ring[:-1] for ring in rings]))


def test_on_the_ground_an_edge_follows_its_parallel():
    region = Region.of(Rings.of([SQUARE * (20, 5) + (0, 60)]), GROUND)
    spots = GROUND.to_degrees(
        region.nearest(GROUND.from_degrees(np.array([(10.0, 59.99), (7, 61)])))
    )
    assert spots == pytest.approx(np.array([(10, 60), (7, 61)]), abs=1e-6)


def test_cuts_are_where_segments_cross():
    rng = np.random.default_rng(0)
    (a, b), (c, d) = rng.random((2, 2, 30, 2))
    expected = []
    for row, other in np.ndindex(30, 30):
        ways = np.column_stack([b[row] - a[row], c[other] - d[other]])
        fractions = np.linalg.solve(ways, c[other] - a[row])
        if ((fractions > 0) & (fractions < 1)).all():
            expected.append((row, fractions[0]))
    found = np.column_stack(SegmentIndex.of(a, b).find_crossings(SegmentIndex.of(c, d), SILENT))
    assert found == pytest.approx(np.array(sorted(expected)))


@pytest.mark.parametrize("inverted", [False, True], ids=["allowed", "excluded"])
@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize("seed", range(4))
def test_one_or_two_centers_beat_every_choice_of_allowed_spots(seed, objective, inverted):
    rng = np.random.default_rng(seed)
    rings, fixed = lakes(rng), rng.random((seed % 2, 2))
    points = rng.normal(0.25, 0.1, (14, 2)) + rng.integers(2, size=(14, 1)) / 2
    problem = problem_in(rings, inverted, points, objective, fixed)
    today = cdist(points, fixed).min(axis=1, initial=np.inf)[:, None]
    fine, coarse = (
        np.minimum(cdist(points, allowed_spots(rings, inverted, *density)), today)
        for density in ((150, 200), (25, 8))
    )
    for count, trips in ((1, fine), (2, np.minimum(coarse[:, None], coarse[..., None]))):
        found = solve(problem.with_new_count(count))
        assert found.converged
        assert_allowed(rings, inverted, found.centers[len(fixed) :])
        assert losses(objective, found.distances) <= losses(objective, trips).min() * (1 + 1e-6)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_search_does_better_than_snapping_afterwards(objective):
    points = [(0.5, 0.5)] * 5 + [(0.5, 0.52)] * 5 + [(3, 0), (3.1, 0), (0, 3), (0, 3.1)]
    lake, fixed = [SQUARE * 2 - 0.5], [(1.51, 0.5)]
    found = solve(problem_in(lake, True, points, objective, fixed).with_new_count(2))
    assert found.centers[1:].max(axis=1).min() >= 3


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("seed", range(3))
def test_one_published_run_leaves_each_center_nearest_to_its_mean(method, seed):
    rng = np.random.default_rng(seed)
    rings, points = lakes(rng), rng.uniform(-1, 2, (200, 2))
    problem = problem_in(rings, False, points, SQUARED_DISTANCE, [(0.5, 0.5)]).with_new_count(9)
    found = solve(problem, Options(Search.NONE, seed, method=method))
    means = np.array([points[found.labels == row].mean(axis=0) for row in range(1, 10)])
    assert_allowed(rings, False, found.centers[1:])
    least = np.where(enclosed(rings, means), 0, to_border(rings, means))
    assert np.linalg.norm(found.centers[1:] - means, axis=1) == pytest.approx(least, abs=1e-12)


@pytest.mark.parametrize("objective", AIMS)
def test_a_series_keeps_inside_and_ends_when_no_spot_helps(objective):
    points = [(5, 5), (6, 4), (0.3, -2), (0.3, -3), (0.5, 0.5), (-9, 0.5)]
    problem = problem_in([SQUARE], False, points, objective, [(-8, 0)]).with_new_count(5)
    found = list(solve_series(problem, Options(), SILENT))
    assert [len(each.new) for each in found] == [0, 1, 2, 3]
    for each in found:
        assert_allowed([SQUARE], False, each.centers[1:])
    assert found[-1].distances == pytest.approx([32**0.5, 34**0.5, 2, 3, 0, 1.25**0.5])
    with pytest.raises(TooFewPlaces) as caught:
        solve(problem)
    assert caught.value.most == 3


def test_many_centers_keep_inside():
    rng = np.random.default_rng(0)
    rings = lakes(rng)
    found = solve(problem_in(rings, True, rng.random((900, 2)), TOTAL_DISTANCE).with_new_count(30))
    assert_allowed(rings, True, found.centers)
    assert len(set(found.labels)) == 30


@pytest.mark.parametrize("seed", range(4))
def test_with_a_capacity_it_beats_every_split_on_allowed_spots(seed):
    rng = np.random.default_rng(seed)
    rings, points = lakes(rng), rng.normal(0.3, 0.12, (8, 2))
    problem = problem_in(rings, True, points, SQUARED_DISTANCE)
    found = solve(replace(problem, sites=problem.sites.with_capacities(4, 4)).with_new_count(2))
    costs = cdist(points, allowed_spots(rings, True, 80, 60), "sqeuclidean")
    halves = (costs[list(half)].sum(axis=0) for half in combinations(range(8), 4))
    assert found.value <= min(half.min() + (costs.sum(axis=0) - half).min() for half in halves)
    assert_allowed(rings, True, found.centers)


def test_full_centers_share_the_only_useful_corner():
    problem = problem_in([SQUARE], False, [(5, 5), (6, 5), (5, 6)], TOTAL_DISTANCE, [(5, 5)])
    found = solve(replace(problem, sites=problem.sites.with_capacities(1, 1)).with_new_count(2))
    assert found.centers[1:] == pytest.approx(np.ones((2, 2)))
