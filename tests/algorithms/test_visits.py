"""The aim “Most visits”, against sums done by hand and against trying every plan."""

from itertools import combinations, product

import numpy as np
import pytest

from fckmeans.tests.algorithms.street import LIBRARY_REACH, TRAVELS, library_case, on_street
from fckmeans.tests.helpers import COVERAGE, MOST_VISITS, depots, layer, refusal_of, run


def count_visits(homes, people, centers):
    trips = [min(abs(home - center) for center in centers) for home in homes]
    return sum(weight * max(1 - trip / LIBRARY_REACH, 0) for weight, trip in zip(people, trips))


def random_street(seed):
    """Ten homes, their people, three libraries and five sites."""
    rng = np.random.default_rng(seed)
    xs = (rng.permutation(300)[:18] * 10).tolist()
    return xs[:10], rng.integers(1, 100, 10).tolist(), xs[10:13], xs[13:]


@pytest.mark.parametrize("travel", TRAVELS)
def test_locate_gives_the_visits_and_each_centers_gain(travel):
    answer = run("locate", **library_case(travel), NEW_COUNT=2)
    assert (answer["VISITS_BEFORE"], answer["VISITS"]) == pytest.approx((130, 330))
    names, ranks, gains = (
        answer.column(field, "OUTPUT_NEW_CENTERS") for field in ("CENTER", "RANK", "GAIN")
    )
    assert (names, ranks) == (["at 1000", "at 3000"], [1, 2])
    assert gains == pytest.approx([110, 90])
    assert "Visits: 130 before, 330 after." in answer.log.lines


@pytest.mark.parametrize("travel", TRAVELS)
def test_the_first_center_of_all_gains_its_visits(travel):
    answer = run("locate", **library_case(travel, fixed=()), NEW_COUNT=1)
    assert answer["VISITS_BEFORE"] is None
    assert answer.column("GAIN", "OUTPUT_NEW_CENTERS") == pytest.approx([110])


@pytest.mark.parametrize("travel", TRAVELS)
def test_how_many_goes_by_the_gains_in_visits(travel):
    answer = run("howmany", **library_case(travel), MAX_NEW_COUNT=3, TARGET_SHARE=10)
    # The third site only brings the 60 people from 200 to 100 away, which adds 15 visits.
    assert answer.column("VISITS") == pytest.approx([130, 240, 330, 345])
    assert answer.column("GAIN") == pytest.approx([None, 110, 90, 15])
    assert answer["SUGGESTED_COUNT"] == 2
    assert (answer["VISITS_BEFORE"], answer["VISITS"]) == pytest.approx((130, 330))
    assert answer.log.lines[-1] == "Suggested: 2 new centers, for 330 visits in all."


@pytest.mark.parametrize("travel", TRAVELS)
def test_a_closure_harms_in_visits(travel):
    case = library_case(travel, fixed=(0, 1000, 3000), sites=())
    answer = run("reorganize", **case, CLOSE_COUNT=1, OUTPUT_CLOSED="memory:")
    assert (answer["VISITS_BEFORE"], answer["VISITS"]) == pytest.approx((330, 240))
    assert answer.column("CENTER", "OUTPUT_CLOSED") == ["at 3000"]
    assert answer.column("HARM", "OUTPUT_CLOSED") == pytest.approx([90])
    assert "Closing it loses 90 visits." in answer.logged


@pytest.mark.parametrize("travel", TRAVELS)
def test_a_proposal_is_set_beside_the_plan_with_most_visits(travel):
    answer = run("evaluate", **library_case(travel, proposed=[1100]))
    found = [answer[name] for name in ("VISITS_BEFORE", "VISITS", "VISITS_BEST")]
    assert found == pytest.approx([130, 235, 240])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("travel", "anywhere"),
    [*product(TRAVELS, [False]), *product(["straight", "roads"], [True])],
)
def test_every_algorithm_finds_the_best_of_all_plans(travel, anywhere, seed):
    homes, people, libraries, sites = random_street(seed)
    case = library_case(
        travel, homes=homes, people=people, fixed=libraries, sites=() if anywhere else sites
    )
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
    judged = run("evaluate", **case, PROPOSED=on_street(sites[:2]), PROPOSED_NAME_FIELD="title")
    assert judged["VISITS"] == pytest.approx(count_visits(homes, people, libraries + sites[:2]))
    assert judged["VISITS_BEST"] == pytest.approx(best[2])


def test_visits_on_the_ground_are_in_metres():
    # A thousandth of a degree along the equator is 111.319 m.
    homes = layer([(0.001, 0), (1, 0)], "EPSG:4326")
    given = {"OBJECTIVE": MOST_VISITS, "SERVICE_DISTANCE": LIBRARY_REACH}
    answer = run("locate", INPUT=homes, FIXED=depots([(0, 0)], "EPSG:4326"), **given)
    assert answer["VISITS_BEFORE"] == pytest.approx(1 - 111.319 / LIBRARY_REACH, abs=1e-5)
    assert answer["VISITS"] == pytest.approx(answer["VISITS_BEFORE"] + 1)


def test_the_report_leads_with_visits_and_says_what_they_are(report):
    _, page = report("locate", run, **library_case("straight"), NEW_COUNT=2)
    assert "<h1>With 2 new centers, the number of visits goes from 130 to 330." in page
    assert "and none from 400 m on." in page
    assert page.index(">110 visits gained<") < page.index(">90 visits gained<")


def test_other_aims_give_no_visits():
    answer = run("locate", **library_case("straight", OBJECTIVE=COVERAGE))
    assert (answer["VISITS"], answer["VISITS_BEFORE"]) == (None, None)
    assert "visits" not in answer.logged.lower()


@pytest.mark.parametrize("distance", [None, 0])
@pytest.mark.parametrize("name", ["locate", "howmany", "reorganize", "evaluate"])
def test_it_needs_a_service_distance(name, distance):
    message = refusal_of(name, **library_case("straight", SERVICE_DISTANCE=distance))
    assert "“Most visits” needs a service distance above 0" in message


@pytest.mark.parametrize("name", ["locate", "howmany", "reorganize", "evaluate"])
def test_a_capacity_is_refused_by_name(name):
    message = refusal_of(name, **library_case("straight"), CAPACITY=1000)
    assert "“Most visits” does not work with a capacity" in message
