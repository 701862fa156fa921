"""Parameters that are too large, text, expressions or NumPy numbers."""

import numpy as np
import pytest
from qgis.core import QgsProperty

from fckmeans.tests.helpers import PLACING, refusal, run_base_case


@pytest.mark.parametrize(
    ("name", "parameter"), [*((each, "NEW_COUNT") for each in PLACING), ("kmeans", "CLUSTERS")]
)
def test_too_many_new_centers_are_refused_with_the_limit(name, parameter):
    assert "to 5,000, not 5001" in refusal(name, **{parameter: 5001})


@pytest.mark.parametrize("text", ["2km", "1,500", "nan"])
@pytest.mark.parametrize(
    ("name", "parameter"),
    [("howmany", "SERVICE_DISTANCE"), ("locate", "CAPACITY"), ("locate", "NEW_COUNT")],
)
def test_text_is_not_taken_for_a_number(name, parameter, text):
    assert f"({parameter}) must be a number" in refusal(name, **{parameter: text})


@pytest.mark.parametrize(
    ("parameter", "expression"),
    [("NEW_COUNT", "NULL"), ("NEW_COUNT", "@unset"), ("OBJECTIVE", "NULL"), ("CAPACITY", "2 *")],
)
def test_an_expression_without_a_value_is_refused(parameter, expression):
    message = refusal("locate", **{parameter: QgsProperty.fromExpression(expression)})
    assert f"({parameter}) gives no value" in message


def test_expressions_that_can_be_followed():
    count, capacity = map(QgsProperty.fromExpression, ("1 + 1", "NULL"))
    assert len(run_base_case("locate", NEW_COUNT=count, CAPACITY=capacity).xy()) == 2


def test_numbers_may_be_numpys():
    answer = run_base_case("locate", SERVICE_DISTANCE=np.float64(15))
    assert answer["COVERED"] == 1
