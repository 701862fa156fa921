"""A second center in reach, against plain arithmetic on the positions."""

from itertools import combinations

import numpy as np
import pytest
from qgis.core import QgsVectorLayer

from fckmeans.tests.helpers import COVERAGE, TOTAL_DISTANCE, depots, layer, refusal_by, run
from fckmeans.tests.rasters import bands, geotiff
from fckmeans.tests.styles import symbols

SERVICE, BACKUP = 300, 450


class FireDistrict:
    """Homes, three stations and eight sites at random."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.homes, self.stations, self.sites = (rng.uniform(0, 1000, (n, 2)) for n in (60, 3, 8))
        self.people = rng.integers(1, 20, 60)

    def run(self, name="locate", **changes):
        given = {
            "INPUT": layer(self.homes.tolist(), people=self.people.tolist()),
            "WEIGHT_FIELD": "people",
            "FIXED": depots(self.stations.tolist()),
            "CANDIDATES": layer(self.sites.tolist(), name="sites"),
            "OBJECTIVE": COVERAGE,
            "SERVICE_DISTANCE": SERVICE,
            "BACKUP_DISTANCE": BACKUP,
            "MEASURE": 1,
        }
        return run(name, **{**given, **changes})

    def trips(self, centers):
        """The trips to the nearest and to the second-nearest center."""
        return np.sort(np.linalg.norm(self.homes[:, None] - centers, axis=2), axis=1).T[:2]

    def shares(self, centers):
        """The shares that are covered, backed up, and both."""
        covered, backed_up = self.trips(centers) <= [[SERVICE], [BACKUP]]
        return np.average([covered, backed_up, covered & backed_up], axis=1, weights=self.people)

    def plans(self, new, closed=0):
        for kept in combinations(self.stations, 3 - closed):
            for added in combinations(self.sites, new):
                yield np.array([*kept, *added])


@pytest.mark.parametrize("worth", [0.5, 0.1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_coverage_pursues_the_backup(seed, worth):
    district = FireDistrict(seed)
    for name, changes, closed in (("locate", {}, 0), ("reorganize", {"CLOSE_COUNT": 1}, 1)):
        answer = district.run(name, NEW_COUNT=2, BACKUP_WORTH=worth, **changes)
        best = max(district.shares(plan) @ [1, worth, 0] for plan in district.plans(2, closed))
        assert answer["COVERED"] + worth * answer["BACKED_UP"] == pytest.approx(best)


def test_evaluate_sets_a_proposal_beside_the_best_plan():
    district = FireDistrict(0)
    answer = district.run("evaluate", PROPOSED=layer(district.sites[:2].tolist(), name="proposal"))
    proposed = district.shares(np.vstack([district.stations, district.sites[:2]]))
    assert answer["BACKED_UP"] == pytest.approx(proposed[1])
    best = max(district.shares(plan) @ [1, 0.5, 0] for plan in district.plans(2))
    assert answer["COVERED_BEST"] + answer["BACKED_UP_BEST"] / 2 == pytest.approx(best)


def test_another_aim_only_reports_it():
    district = FireDistrict(1)
    answer = district.run(OBJECTIVE=TOTAL_DISTANCE, NEW_COUNT=2)
    plain = district.run(OBJECTIVE=TOTAL_DISTANCE, NEW_COUNT=2, BACKUP_DISTANCE=None)
    centers = answer.xy("OUTPUT_ALL_CENTERS")
    assert centers == pytest.approx(plain.xy("OUTPUT_ALL_CENTERS"))
    assert answer.column("DIST_2ND") == pytest.approx(district.trips(centers)[1])
    assert answer["BACKED_UP"] == pytest.approx(district.shares(centers)[1])
    assert answer["BACKED_UP_BEFORE"] == pytest.approx(district.shares(district.stations)[1])
    assert plain["BACKED_UP"] is None
    assert "DIST_2ND" not in plain.layer().fields().names()


def test_one_center_backs_nobody_up_and_two_on_one_spot_do():
    district = FireDistrict(0)
    one, twins = (district.run(FIXED=depots([(500, 500)] * n), NEW_COUNT=0) for n in (1, 2))
    assert (one["BACKED_UP"], set(one.column("DIST_2ND"))) == (0, {None})
    assert twins.column("DIST_2ND") == twins.column("DISTANCE")


def test_the_target_of_how_many_is_both_covered_and_backed_up():
    district = FireDistrict(2)
    answer = district.run("howmany", MAX_NEW_COUNT=6, TARGET_SHARE=80)
    counts, new = np.array(answer.column("NEW_COUNT", "OUTPUT_NEW_CENTERS")), answer.xy()
    shares = np.array(
        [district.shares(np.vstack([district.stations, new[counts == n]])) for n in range(7)]
    )
    for field, column in zip(("COVERED", "BACKED_UP", "COV_BACKED"), shares.T):
        assert answer.column(field) == pytest.approx(column)
    first_covered, first_with_both = (shares[:, at] >= 0.8 for at in (0, 2))
    assert answer["SUGGESTED_COUNT"] == first_with_both.argmax() > first_covered.argmax()
    assert "within 300 m of a center and 450 m of a second one" in answer.log.lines[-1]


def test_how_many_knows_when_no_second_site_is_in_reach():
    given = {"INPUT": layer([(0, 0), (5000, 0)]), "FIXED": depots(), "WEIGHT_FIELD": None}
    answer = FireDistrict(0).run(
        "howmany", **given, CANDIDATES=layer([(10, 0), (5000, 0)], name="sites")
    )
    assert "can reach the target: with every site open, 50%" in answer.logged


def test_the_map_marks_who_has_no_backup(tmp_path):
    district, target = FireDistrict(1), str(tmp_path / "homes.gpkg")
    district.run(NEW_COUNT=0, OUTPUT=target, OUTPUT_HTML_FILE=str(tmp_path / "report.html"))
    drawn = symbols(QgsVectorLayer(target))
    shapes = [symbol.symbolLayer(0).properties()["name"] for _, symbol in drawn]
    first, second = district.trips(district.stations)
    lacking = (first <= SERVICE) & (second > BACKUP)
    assert lacking.any()
    assert [shape == "triangle" for shape in shapes] == lacking.tolist()
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "No second center within 450 m</li>" in page
    assert "The share with a second center within 450 m is" in page


def test_a_raster_gets_a_band_for_the_second_trip(tmp_path):
    given = {"INPUT": None, "WEIGHT_FIELD": None, "SPREAD": 1, "NEW_COUNT": 0}
    answer = FireDistrict(0).run(
        **given,
        INPUT_RASTER=geotiff(tmp_path / "people.tif", [[1, 1, 1]], (-50, 50)),
        FIXED=depots([(0, 0), (300, 0)]),
        OUTPUT_RASTER=str(tmp_path / "out.tif"),
    )
    assert bands(answer["OUTPUT_RASTER"])[3, 0] == pytest.approx([300, 200, 200])


@pytest.mark.parametrize("name", ["locate", "howmany", "reorganize", "evaluate"])
def test_a_capacity_is_refused_by_name(name):
    message = refusal_by(FireDistrict(0).run, name, CAPACITY=1000, OBJECTIVE=TOTAL_DISTANCE)
    assert "(BACKUP_DISTANCE) does not work with a capacity" in message
