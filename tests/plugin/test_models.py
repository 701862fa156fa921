"""Saved models. Those in saved_by_1.0.0 stay as that release saved them."""

from fckmeans.tests.helpers import COVERAGE, ROOT, SAMPLE, depots, layer, run
from fckmeans.tests.plugin.models import open_model

EXAMPLE = ROOT / "examples/suggest_and_place.model3"
SAVED = ROOT / "tests/plugin/saved_by_1.0.0"


def run_model(path, **parameters):
    model = open_model(path)
    outputs = {each.description(): each.name() for each in model.destinationParameterDefinitions()}
    answer = run(model, **parameters, **dict.fromkeys(outputs.values(), "memory:"))
    return answer, outputs["centers"]


def test_one_runs_centers_are_the_next_runs_facilities(project):
    demand = layer([(0, 0), (1000, 0), (1010, 0), (9000, 0)])
    answer, centers = run_model(SAVED / "two_rounds.model3", demand=demand, facilities=depots())
    assert answer.xy(centers).tolist() == [[0, 0], [9000, 0], [1005, 0]]
    assert answer.column("CENTER", centers) == ["Fixed 1", "New 1", "New 2"]
    assert answer.column("IS_FIXED", centers) == [1, 1, 0]


def test_a_model_of_1_0_0_places_the_suggested_number(project):
    given = dict(zip(("demand", "weight", "facilities", "names"), SAMPLE.values()))
    answer, centers = run_model(SAVED / "suggest_and_place.model3", **given)
    assert answer.xy(centers).tolist() == run("fckmeans", **SAMPLE, NEW_COUNT=4).xy().tolist()


def test_the_example_has_every_value_that_the_designer_of_3_22_asks_for(project):
    assert open_model(EXAMPLE).validate() == (True, [])


def test_the_example_places_the_fewest_that_cover(project):
    given = dict(zip(("demand", "weight", "facilities", "names"), SAMPLE.values()))
    answer, centers = run_model(EXAMPLE, **given, distance=3000)
    covering = {**SAMPLE, "OBJECTIVE": COVERAGE, "SERVICE_DISTANCE": 3000}
    count = answer.column("IS_FIXED", centers).count(0)
    placed = run(
        "evaluate", **{**covering, "FIXED": answer.layer(centers), "FIXED_NAME_FIELD": None}
    )
    assert placed["COVERED"] >= 0.95 > run("locate", **covering, NEW_COUNT=count - 1)["COVERED"]
