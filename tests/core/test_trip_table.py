"""The table of each row's shortest trips, against a full table from the naive searches."""

import numpy as np
import pytest

from fckmeans.core.errors import TooManyPairs
from fckmeans.core.progress import SILENT
from fckmeans.core.travel.pairs import build_trip_table
from fckmeans.tests.core import naive, naive_roads, terrain_problems
from fckmeans.tests.core.naive_terrain import draw_cells, make_friction
from fckmeans.tests.core.problems import planar


def scatter():
    """60 points, of which two coincide, and 30 sites."""
    points = np.random.default_rng(3).uniform((-900, -900), (5500, 3600), (90, 2))
    points[1] = points[0]
    return points[:60], points[60:]


def in_straight_lines():
    return planar(*scatter()), naive.table(*scatter())


def in_pairs_far_apart():
    """Each point lies beside its own site, so that every guessed radius is too short."""
    sites = scatter()[1]
    return planar(sites + 1, sites), naive.table(sites + 1, sites)


def by_road_and_on_foot():
    roads = naive_roads.countryside(3)
    problem = naive_roads.problem(roads, *scatter(), walking=3)
    return problem, naive_roads.table(roads, *scatter(), walking=3)


def over_terrain_with_an_island():
    friction = make_friction(3, 20, 30)
    friction[:, 26] = np.nan
    homes, sites = draw_cells(friction, 60, 1), draw_cells(friction, 30, 2)
    return (
        terrain_problems.pose(friction, homes, sites),
        terrain_problems.measure(friction, homes, sites),
    )


@pytest.mark.parametrize(
    "pose",
    [in_straight_lines, in_pairs_far_apart, by_road_and_on_foot, over_terrain_with_an_island],
)
def test_each_row_gets_its_shortest_trips_up_to_the_cutoff(pose):
    problem, table = pose()
    short = 1.001 * np.quantile(table[np.isfinite(table)], 0.1)
    for cutoff, count in [(np.inf, None), (short, None), (np.inf, 8), (short, 2), (0, 1)]:
        expected = [
            (row, site)
            for row, trips in enumerate(table)
            for site in np.argsort(trips)[:count]
            if np.isfinite(trips[site]) and trips[site] <= cutoff
        ]
        found = build_trip_table(problem, cutoff, count, len(expected), SILENT)
        assert list(zip(found.rows, found.sites)) == expected
        np.testing.assert_allclose(found.distances, table[found.rows, found.sites], atol=1e-9)
        if expected:
            with pytest.raises(TooManyPairs):
                build_trip_table(problem, cutoff, count, len(expected) - 1, SILENT)
