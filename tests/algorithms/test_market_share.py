"""“Win market share”, against Huff's formula."""

from itertools import combinations

import numpy as np
import pytest

from fckmeans.tests.algorithms.market import (
    DECAYS,
    HALVING,
    HOMES,
    NEAREST,
    OWN,
    OWN_SIZES,
    PEOPLE,
    POWER,
    RIVAL_SIZES,
    RIVALS,
    SITE_SIZES,
    SITES,
    SIZES,
    TODAY,
    compete,
    huff,
    measure,
    stores,
    with_sites,
)
from fckmeans.tests.algorithms.road_layers import STREET, points, write_geojson
from fckmeans.tests.geometries import boxes
from fckmeans.tests.helpers import ALL, NEW, AtStage, layer, matrix_of, refusal_by, run
from fckmeans.tests.rasters import geotiff


def enumerate_shares(count, decay=DECAYS[POWER]):
    """The chain's share with each choice of so many sites."""
    shares = {}
    for chosen in map(list, combinations(range(len(SITES)), count)):
        table = huff(np.vstack([TODAY, SITES[chosen]]), np.append(SIZES, SITE_SIZES[chosen]), decay)
        shares[tuple(chosen)] = 1 - np.average(table[:, 6:11].sum(axis=1), weights=PEOPLE)
    return shares


@pytest.mark.parametrize("kind", DECAYS)
def test_every_figure_of_the_best_two_sites(kind):
    half = {"HALF_DISTANCE": 700} if kind == HALVING else {}
    answer = compete(**with_sites(), NEW_COUNT=2, DECAY=kind, **half)
    assert not answer.warnings
    assert answer["SHARE"] == pytest.approx(max(enumerate_shares(2, DECAYS[kind]).values()))
    chosen = [int(name[-1]) for name in answer.column("CENTER", NEW)]
    sizes = np.concatenate([OWN_SIZES, SITE_SIZES[chosen], RIVAL_SIZES])
    after = huff(np.vstack([OWN, SITES[chosen], RIVALS]), sizes, DECAYS[kind])
    before = np.insert(huff(TODAY, SIZES, DECAYS[kind]), [6, 6], 0, axis=1)
    old_share, names = before[:, :6].sum(axis=1), np.array(answer.column("CENTER", ALL))
    assert answer["SHARE_BEFORE"] == pytest.approx(np.average(old_share, weights=PEOPLE))
    assert answer.column("SHARE") == pytest.approx(after[:, :8].sum(axis=1))
    assert answer.column("SHARE_OLD") == pytest.approx(old_share)
    assert answer.column("CENTER") == names[after.argmax(axis=1)].tolist()
    assert answer.column("CENTER_OLD") == names[before.argmax(axis=1)].tolist()
    assert answer.column("IS_OWN") == (after.argmax(axis=1) < 8).tolist()

    assert answer.column("IS_OWN", ALL) == [1] * 8 + [0] * 5
    assert answer.column("IS_FIXED", ALL) == [1] * 6 + [0] * 2 + [1] * 5
    assert answer.column("DEMAND", ALL) == pytest.approx(PEOPLE @ after)
    assert answer.column("DEMAND_OLD", ALL) == pytest.approx(PEOPLE @ before)
    assert answer.column("TAKEN", NEW) == pytest.approx((PEOPLE * old_share) @ after[:, 6:8])
    assert answer.column("WON", NEW) == pytest.approx((PEOPLE * (1 - old_share)) @ after[:, 6:8])
    gained = (answer["SHARE"] - answer["SHARE_BEFORE"]) * PEOPLE.sum()
    assert (sum(answer.column("GAIN", NEW)), answer["WON"]) == pytest.approx((gained, gained))
    assert sorted(answer.column("RANK", NEW)) == [1, 2]
    assert (answer["NEW_COUNT"], answer["HALF_DISTANCE"]) == (2, half.get("HALF_DISTANCE"))
    assert answer["DECAY_POWER"] == (2 if kind == POWER else None)
    # The user's own fields come along.
    assert answer.column("size", ALL) == answer.column("STORE_SIZE", ALL) == sizes.tolist()
    assert answer.column("brand", ALL) == [None] * 8 + [*"ababa"]
    assert "brand" not in answer.layer(NEW).fields().names()


def test_free_stores_have_the_median_size_and_are_numbered_in_their_build_order():
    answer = compete(NEW_COUNT=3)
    table = huff(np.vstack([TODAY, answer.xy()]), np.append(SIZES, [np.median(SIZES)] * 3))
    assert answer.column("DEMAND", NEW) == pytest.approx(PEOPLE @ table[:, 11:])
    assert answer.column("CENTER", NEW) == [f"New {rank}" for rank in answer.column("RANK", NEW)]
    assert "the median size of all stores today" in answer.logged


def test_new_stores_keep_out_of_an_excluded_area():
    ((x, y),) = compete().xy()
    park = boxes((x - 900, y - 900, x + 900, y + 900))
    assert np.abs(compete(EXCLUDED_AREA=park).xy() - (x, y)).max() >= 900


@pytest.mark.parametrize("has_stores", [True, False])
def test_no_new_store_describes_today(has_stores, tmp_path):
    none = {} if has_stores else {"FIXED": None, "FIXED_SIZE_FIELD": None}
    answer = compete(NEW_COUNT=0, OUTPUT_HTML_FILE=str(tmp_path / "a.html"), **none)
    share = np.average(huff(TODAY, SIZES)[:, :6].sum(axis=1), weights=PEOPLE) * has_stores
    assert answer["SHARE"] == answer["SHARE_BEFORE"] == pytest.approx(share)
    assert answer.column("DEMAND", ALL) == answer.column("DEMAND_OLD", ALL)
    assert not answer.column("CENTER", NEW)
    assert f"has {100 * share:.3g}% of the market today.</h1>" in answer.page


def test_a_target_opens_the_fewest_stores_or_says_that_none_do(tmp_path):
    best = [100 * float(max(enumerate_shares(count).values())) for count in range(4)]
    for target, count, reached, words in (
        (best[0] - 1, 0, 1, "no new store is needed"),
        (best[1] + 0.01, 2, 1, "the fewest that reach the target"),
        (best[3] + 0.01, 3, 0, "No number tried reaches"),
    ):
        page = tmp_path / "a.html"
        answer = compete(
            **with_sites(), NEW_COUNT=3, TARGET_SHARE=target, OUTPUT_HTML_FILE=str(page)
        )
        assert (answer["NEW_COUNT"], answer["TARGET_REACHED"]) == (count, reached)
        assert 100 * answer["SHARE"] == pytest.approx(best[count])
        assert words in answer.logged
        assert words in answer.page
        assert "TARGET_SHARE" in answer.page
        assert ("not reached" in answer.warnings) != reached


def test_a_size_of_null_is_the_median_and_one_of_0_draws_nothing():
    answer = compete(FIXED=stores("own", OWN, [None, 0, *OWN_SIZES[2:]]), NEW_COUNT=0)
    sizes = np.append([np.median(SIZES[2:]), 0], SIZES[2:])
    assert answer.column("DEMAND", ALL) == pytest.approx(PEOPLE @ huff(TODAY, sizes))
    assert "without a size: 1" in answer.warnings
    assert "with a size of 0: 1" in answer.warnings


def test_a_site_without_a_size_has_the_general_one_and_one_of_size_0_is_not_used():
    sites = with_sites([None, 90, *[0] * 5])
    answer = compete(**sites, NEW_SIZE=70, NEW_COUNT=2)
    assert sorted(answer.column("STORE_SIZE", NEW)) == [70, 90]
    assert "at most 2" in refusal_by(compete, **sites, NEW_COUNT=3)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (lambda: {"NEW_SIZE": 1}, "in one unit"),
        (lambda: {"COMPETITOR_SIZE_FIELD": None}, "“rival” without a size: 5"),
        (lambda: {"COMPETITORS": stores("all", TODAY, SIZES)}, "compete with themselves"),
        (lambda: {"COMPETITORS": stores("far", RIVALS + 3e5, RIVAL_SIZES)}, "“far” draw only"),
        (lambda: {"DECAY": HALVING, "HALF_DISTANCE": 5}, "Check its unit"),
        (lambda: {"HALF_DISTANCE": 500}, "is not used"),
        (lambda: {"INPUT": layer([*HOMES, None], people=[1] * 61)}, "without a location"),
    ],
)
def test_a_likely_mistake_is_warned_of(changes, words):
    assert words in compete(**changes()).warnings


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (lambda: {"COMPETITORS": None}, "Most visits"),
        (lambda: {"COMPETITORS": stores("shut", RIVALS, [0] * 5)}, "Most visits"),
        (
            lambda: {
                "COMPETITORS": layer([]),
                **dict.fromkeys(("COMPETITOR_NAME_FIELD", "COMPETITOR_SIZE_FIELD")),
            },
            "Most visits",
        ),
        (lambda: {"COMPETITORS": stores("bad", RIVALS, [-1] * 5)}, "numbers of 0 or more"),
        (lambda: {"COMPETITORS": stores("lost", [None], [1])}, "without a location"),
        (lambda: {"COMPETITORS": stores("all", [(0, 0)] * 5001, [1] * 5001)}, "5,000"),
        (lambda: {"DECAY": HALVING}, "HALF_DISTANCE"),
        (lambda: {"DECAY": NEAREST, "FIXED_SALES_FIELD": "size"}, "nothing to fit"),
        (lambda: {"NEW_SIZE": 0}, "would draw nothing"),
        (lambda: with_sites([0] * 7), "too few usable sites"),
        (lambda: {"INPUT": layer([], name="demand"), "WEIGHT_FIELD": None}, "no features"),
    ],
)
def test_a_run_without_an_answer_is_refused(changes, words):
    assert words in refusal_by(compete, **changes())


def test_a_store_on_a_customer_is_100_m_away():
    places = {"INPUT": layer([(0, 0)]), "FIXED": layer([(0, 0)]), "COMPETITORS": layer([(200, 0)])}
    answer = run("compete", **places, MEASURE=1, NEW_COUNT=0)
    assert answer["SHARE"] == pytest.approx(4 / 5)
    assert answer.column("CENTER", ALL) == ["Fixed 1", "Rival 1"]


@pytest.mark.parametrize(("fastest", "floor"), [(0, "100 m"), (1, "1 min")])
def test_by_road_the_floor_is_in_the_trips_unit(fastest, floor, tmp_path):
    # The rival is 300 m off, but 2 km along the road, which takes two minutes.
    road = write_geojson(tmp_path, ([(0, 0), (850, 0), (850, 300), (0, 300)], STREET | {"kmh": 60}))
    places = {
        "INPUT": points([(0, 0)]),
        "FIXED": points([(0, 0)]),
        "COMPETITORS": points([(0, 300)]),
    }
    answer = run(
        "compete", **places, NETWORK=road, SPEED_FIELD="kmh", STRATEGY=fastest, NEW_COUNT=0
    )
    pull = 1 / 4 if fastest else 1 / 400
    assert answer["SHARE_BEFORE"] == pytest.approx(1 / (1 + pull), rel=1e-3)
    assert f"at least {floor}" in answer.logged


def test_over_terrain_a_customer_who_reaches_no_store_stays_in_the_market(tmp_path):
    friction = geotiff(tmp_path / "f.tif", [[0.01] * 7 + [-1, 0.01]], nodata=-1)
    homes, own, rival = ([(x, -50) for x in xs] for xs in ((250, 850), (50,), (650,)))
    places = {"INPUT": layer(homes), "FIXED": layer(own), "COMPETITORS": layer(rival)}
    answer = run("compete", **places, FRICTION=friction, MEASURE=1, NEW_COUNT=0)
    assert answer.column("SHARE") == pytest.approx([4 / 5, 0])
    assert answer.column("CENTER") == ["Fixed 1", None]
    assert (answer["SHARE"], answer["UNSERVED"]) == pytest.approx((2 / 5, 1))
    assert "cannot reach any center: 1" in answer.warnings
    answer = run("compete", **places, FRICTION=friction, MEASURE=1)
    assert (answer["SHARE"], answer["WON"], answer["UNSERVED"]) == pytest.approx((0.9, 1, 0))
    assert "1 that reached no store before" in answer.logged


def matrix_without(missing=""):
    layers = {"own": OWN, "rival": RIVALS, "site": SITES}
    rows = [
        (str(home + 1), f"{name} {store}", float(cost))
        for name, places in layers.items()
        for (home, store), cost in np.ndenumerate(measure(HOMES, places) ** 0.5)
        if f"{name} {store}" != missing
    ]
    return matrix_of(rows)


def test_a_matrix_names_the_competitors_too():
    answer = compete(**with_sites(), MATRIX=matrix_without(), NEW_COUNT=2)
    assert answer["SHARE"] == pytest.approx(max(enumerate_shares(2, np.reciprocal).values()))
    forgotten = refusal_by(compete, **with_sites(), MATRIX=matrix_without("rival 2"))
    assert "no trips to “rival 2”" in forgotten
    unnamed = dict.fromkeys(("FIXED_NAME_FIELD", "COMPETITOR_NAME_FIELD"))
    assert "Some competitors" in refusal_by(
        compete, MATRIX=matrix_without(), NEW_COUNT=0, **unnamed
    )


def test_a_polygons_share_is_the_mean_over_it():
    answer = compete(INPUT=boxes((0, 0, 6000, 6000)), WEIGHT_FIELD=None, NEW_COUNT=0)
    fine = np.mgrid[15:6000:30, 15:6000:30].reshape(2, -1).T
    share = huff(TODAY, SIZES, homes=fine)[:, :6].sum(axis=1).mean()
    assert answer.column("SHARE") == pytest.approx([share], abs=0.01)


@pytest.mark.parametrize("stage", ["Reading", "Placing", "Writing"])
def test_a_cancel_is_never_a_success(stage):
    assert "Canceled" in refusal_by(compete, AtStage(stage))
