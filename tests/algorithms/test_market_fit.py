"""Fitting the decay to the sales of the chain's stores."""

import numpy as np
import pytest

from fckmeans.tests.algorithms.market import (
    DECAYS,
    HALVING,
    OWN,
    OWN_SIZES,
    PEOPLE,
    POWER,
    SIZES,
    TODAY,
    compete,
    huff,
    stores,
)
from fckmeans.tests.helpers import ALL, refusal_by


def with_sales(sales):
    return {"FIXED": stores("own", OWN, OWN_SIZES, sales=list(sales)), "FIXED_SALES_FIELD": "sales"}


@pytest.mark.parametrize(
    ("kind", "result", "value", "decay"),
    [
        (POWER, "DECAY_POWER", 1.3, lambda trips: np.maximum(trips, 100) ** -1.3),
        (HALVING, "HALF_DISTANCE", 700, DECAYS[HALVING]),
    ],
)
def test_the_decay_is_fitted_to_sales_in_another_unit(kind, result, value, decay, tmp_path):
    sales, page = (40 * PEOPLE @ huff(TODAY, SIZES, decay)[:, :6]).tolist(), tmp_path / "a.html"
    known = with_sales([None, *sales[1:]])
    answer = compete(**known, DECAY=kind, NEW_COUNT=0, OUTPUT_HTML_FILE=str(page))
    assert (answer[result], answer["FIT_R2"]) == pytest.approx((value, 1), rel=1e-3)
    assert answer.column("EST_SALES", ALL)[:6] == pytest.approx(sales, rel=1e-3)
    assert "fitted to the sales of 5 own stores" in answer.logged
    assert type(answer["FIT_R2"]) is float  # A model cannot pass on NumPy's numbers.
    assert "How well the model fits" in answer.page


@pytest.mark.parametrize(("noise", "is_wide"), [(0.01, False), (0.06, True)])
def test_a_fit_gives_its_margin_and_says_if_that_is_wide(noise, is_wide, tmp_path):
    drawn = PEOPLE @ huff(TODAY, SIZES, lambda trips: np.maximum(trips, 100) ** -1.3)[:, :6]
    sales, page = drawn * (1 + noise * np.array([1, -1, 1, -1, 1, -1])), tmp_path / "a.html"
    answer = compete(**with_sales(sales.tolist()), NEW_COUNT=0, OUTPUT_HTML_FILE=str(page))
    for text in (answer.logged, answer.page):
        margin = float(text.split("margin of error is ±")[1].split("%")[0]) / 100
        assert abs(answer["DECAY_POWER"] - 1.3) <= margin * answer["DECAY_POWER"]
        assert ("hardly pin the decay down" in text) == (margin > 0.3) == is_wide


@pytest.mark.parametrize(
    ("sales", "words"),
    [([1.0, 2.0, *[None] * 4], "Too few stores"), (OWN_SIZES.tolist(), "no better than size")],
)
def test_sales_that_tell_nothing_leave_the_decay_as_given(sales, words):
    answer = compete(**with_sales(sales), DECAY_POWER=1.5, NEW_COUNT=0)
    assert answer["DECAY_POWER"] == 1.5
    assert words in answer.warnings
    assert "EST_SALES" not in answer.layer(ALL).fields().names()
    assert words in refusal_by(compete, **with_sales(sales), DECAY=HALVING)
