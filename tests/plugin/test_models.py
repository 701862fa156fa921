"""Saved models. Those in this folder stay as 1.0.0 saved them, to show that they still run."""

from qgis.core import QgsProcessingModelAlgorithm

from fckmeans.tests.helpers import ROOT, SAMPLE, depots, layer, run


def run_model(path, **parameters):
    model = QgsProcessingModelAlgorithm()
    assert model.fromFile(str(ROOT / path))
    outputs = {each.description(): each.name() for each in model.destinationParameterDefinitions()}
    answer = run(model, **parameters, **dict.fromkeys(outputs.values(), "memory:"))
    return answer, outputs["centers"]


def test_one_runs_centers_are_the_next_runs_facilities(project):
    demand = layer([(0, 0), (1000, 0), (1010, 0), (9000, 0)])
    answer, centers = run_model(
        "tests/plugin/two_rounds.model3", demand=demand, facilities=depots()
    )
    assert answer.xy(centers).tolist() == [[0, 0], [9000, 0], [1005, 0]]
    assert answer.column("CENTER", centers) == ["Fixed 1", "New 1", "New 2"]
    assert answer.column("IS_FIXED", centers) == [1, 1, 0]


def test_a_model_of_1_0_0_places_the_suggested_number(project):
    given = dict(zip(("demand", "weight", "facilities", "names"), SAMPLE.values()))
    answer, centers = run_model("tests/plugin/suggest_and_place_1.0.0.model3", **given)
    assert answer.xy(centers).tolist() == run("fckmeans", **SAMPLE, NEW_COUNT=4).xy().tolist()


def test_the_example_places_the_fewest_that_cover(project):
    given = dict(zip(("demand", "weight", "facilities", "names"), SAMPLE.values()))
    answer, centers = run_model("examples/suggest_and_place.model3", **given, distance=3000)
    covering = {**SAMPLE, "OBJECTIVE": 2, "SERVICE_DISTANCE": 3000}
    count = len(answer.xy(centers))
    enough, fewer = (run("locate", **covering, NEW_COUNT=each) for each in (count, count - 1))
    assert answer.xy(centers).tolist() == enough.xy().tolist()
    assert enough["COVERED"] >= 0.95 > fewer["COVERED"]
