"""The aim “Most visits”, against sums done by hand and against trying every plan."""

from itertools import combinations, product

import numpy as np
import pytest

from fckmeans.tests.helpers import COVERAGE, ORIGIN, depots, layer, refusal_of, run

MOST_VISITS, REACH = 4, 400
TRAVELS = ["straight", "roads", "matrix"]

# Everything is on one street. The library at 0 draws 100 + 0.75 × 40 = 130 visits.
HOMES, PEOPLE = [0, 100, 1000, 1200, 3000], [100, 40, 80, 60, 90]
# A site at 1000 adds 80 + 0.5 × 60 = 110, one at 1100 adds 0.75 × 140 = 105, and 3000 adds 90.
SITES = [1000, 1100, 3000]


def on_street(xs, name, **columns):
    return layer([(x, 0) for x in xs], name=name, id=[f"{name} {x}" for x in xs], **columns)


def street_case(travel, homes=HOMES, people=PEOPLE, libraries=(0,), sites=SITES):
    """Parameters under which a trip is the distance along the street, however it is measured."""
    given = {
        "INPUT": on_street(homes, "home", people=list(people)),
        "WEIGHT_FIELD": "people",
        "MEASURE": 1,
        "OBJECTIVE": MOST_VISITS,
        "SERVICE_DISTANCE": REACH,
    }
    if libraries:
        given |= {"FIXED": on_street(libraries, "site"), "FIXED_NAME_FIELD": "id"}
    if sites:
        given |= {"CANDIDATES": on_street(sites, "site"), "CANDIDATE_NAME_FIELD": "id"}
    if travel == "roads":
        x, y = ORIGIN
        given["NETWORK"] = layer([f"LineString({x} {y}, {x + 3000} {y})"], kind="LineString")
    if travel == "matrix":
        pairs = list(product(homes, [*libraries, *sites]))
        given["INPUT_ID_FIELD"] = "id"
        given["MATRIX"] = layer(
            [None] * len(pairs),
            None,
            kind="None",
            FROM_ID=[f"home {home}" for home, _ in pairs],
            TO_ID=[f"site {site}" for _, site in pairs],
            COST=[float(abs(home - site)) for home, site in pairs],
        )
    return given


def count_visits(homes, people, centers):
    trips = [min(abs(home - center) for center in centers) for home in homes]
    return sum(weight * max(1 - trip / REACH, 0) for weight, trip in zip(people, trips))


def random_street(seed):
    """Ten homes, their people, three libraries and five sites."""
    rng = np.random.default_rng(seed)
    xs = (rng.permutation(300)[:18] * 10).tolist()
    return xs[:10], rng.integers(1, 100, 10).tolist(), xs[10:13], xs[13:]


@pytest.mark.parametrize("travel", TRAVELS)
def test_locate_gives_the_visits_and_each_centers_gain(travel):
    answer = run("locate", **street_case(travel), NEW_COUNT=2)
    assert (answer["VISITS_BEFORE"], answer["VISITS"]) == pytest.approx((130, 330))
    names, ranks, gains = (
        answer.column(field, "OUTPUT_NEW_CENTERS") for field in ("CENTER", "RANK", "GAIN")
    )
    assert (names, ranks) == (["site 1000", "site 3000"], [1, 2])
    assert gains == pytest.approx([110, 90])
    assert "Visits: 130 before, 330 after." in answer.log.lines


@pytest.mark.parametrize("travel", TRAVELS)
def test_the_first_center_of_all_gains_its_visits(travel):
    answer = run("locate", **street_case(travel, libraries=()), NEW_COUNT=1)
    assert answer["VISITS_BEFORE"] is None
    assert answer.column("GAIN", "OUTPUT_NEW_CENTERS") == pytest.approx([110])


@pytest.mark.parametrize("travel", TRAVELS)
def test_how_many_goes_by_the_gains_in_visits(travel):
    answer = run("howmany", **street_case(travel), MAX_NEW_COUNT=3, TARGET_SHARE=10)
    # The third site only brings the 60 people from 200 to 100 away, which adds 15 visits.
    assert answer.column("VISITS") == pytest.approx([130, 240, 330, 345])
    assert answer.column("GAIN") == pytest.approx([None, 110, 90, 15])
    assert answer["SUGGESTED_COUNT"] == 2
    assert (answer["VISITS_BEFORE"], answer["VISITS"]) == pytest.approx((130, 330))
    assert answer.log.lines[-1] == "Suggested: 2 new centers, for 330 visits in all."


@pytest.mark.parametrize("travel", TRAVELS)
def test_a_closure_harms_in_visits(travel):
    case = street_case(travel, libraries=(0, 1000, 3000), sites=())
    answer = run("reorganize", **case, CLOSE_COUNT=1, OUTPUT_CLOSED="memory:")
    assert (answer["VISITS_BEFORE"], answer["VISITS"]) == pytest.approx((330, 240))
    assert answer.column("CENTER", "OUTPUT_CLOSED") == ["site 3000"]
    assert answer.column("HARM", "OUTPUT_CLOSED") == pytest.approx([90])
    assert "Closing it loses 90 visits." in " ".join(answer.log.lines)


@pytest.mark.parametrize("travel", TRAVELS)
def test_a_proposal_is_set_beside_the_plan_with_most_visits(travel):
    proposal = {"PROPOSED": on_street([1100], "site"), "PROPOSED_NAME_FIELD": "id"}
    answer = run("evaluate", **street_case(travel), **proposal)
    found = [answer[name] for name in ("VISITS_BEFORE", "VISITS", "VISITS_BEST")]
    assert found == pytest.approx([130, 235, 240])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("travel", "anywhere"),
    [*product(TRAVELS, [False]), *product(["straight", "roads"], [True])],
)
def test_every_algorithm_finds_the_best_of_all_plans(travel, anywhere, seed):
    homes, people, libraries, sites = random_street(seed)
    case = street_case(travel, homes, people, libraries, () if anywhere else sites)
    # Along one street, a weighted median is at a home. So some best plan has its centers at homes.
    places = homes if anywhere else sites

    def find_most_visits(new, closed=0):
        plans = product(combinations(libraries, 3 - closed), combinations(places, new))
        return max(count_visits(homes, people, kept + added) for kept, added in plans)

    best = [find_most_visits(count) for count in range(4)]
    assert run("locate", **case, NEW_COUNT=2)["VISITS"] == pytest.approx(best[2])
    assert run("howmany", **case, MAX_NEW_COUNT=3).column("VISITS") == pytest.approx(best)
    moved = run("reorganize", **case, NEW_COUNT=1, CLOSE_COUNT=2)
    assert moved["VISITS"] == pytest.approx(find_most_visits(1, closed=2))
    judged = run(
        "evaluate", **case, PROPOSED=on_street(sites[:2], "site"), PROPOSED_NAME_FIELD="id"
    )
    assert judged["VISITS"] == pytest.approx(count_visits(homes, people, libraries + sites[:2]))
    assert judged["VISITS_BEST"] == pytest.approx(best[2])


def test_visits_on_the_ground_are_in_metres():
    # A thousandth of a degree along the equator is 111.319 m.
    homes = layer([(0.001, 0), (1, 0)], "EPSG:4326")
    given = {"OBJECTIVE": MOST_VISITS, "SERVICE_DISTANCE": REACH}
    answer = run("locate", INPUT=homes, FIXED=depots([(0, 0)], "EPSG:4326"), **given)
    assert answer["VISITS_BEFORE"] == pytest.approx(1 - 111.319 / REACH, abs=1e-5)
    assert answer["VISITS"] == pytest.approx(answer["VISITS_BEFORE"] + 1)


def test_the_report_leads_with_visits_and_says_what_they_are(tmp_path):
    path = tmp_path / "report.html"
    run("locate", **street_case("straight"), NEW_COUNT=2, OUTPUT_HTML_FILE=str(path))
    page = path.read_text(encoding="utf-8")
    assert "<h1>With 2 new centers, the number of visits goes from 130 to 330." in page
    assert "and none from 400 m on." in page
    assert page.index(">110 visits gained<") < page.index(">90 visits gained<")


def test_other_aims_give_no_visits():
    answer = run("locate", **{**street_case("straight"), "OBJECTIVE": COVERAGE})
    assert (answer["VISITS"], answer["VISITS_BEFORE"]) == (None, None)
    assert "isits" not in " ".join(answer.log.lines)


@pytest.mark.parametrize("distance", [None, 0])
@pytest.mark.parametrize("name", ["locate", "howmany", "reorganize", "evaluate"])
def test_it_needs_a_service_distance(name, distance):
    message = refusal_of(name, **{**street_case("straight"), "SERVICE_DISTANCE": distance})
    assert "“Most visits” needs a service distance above 0" in message


@pytest.mark.parametrize("name", ["locate", "reorganize", "evaluate"])
def test_a_capacity_is_refused_by_name(name):
    message = refusal_of(name, **street_case("straight"), CAPACITY=1000)
    assert "“Most visits” does not work with a capacity" in message
