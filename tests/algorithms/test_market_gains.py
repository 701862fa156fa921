"""The map of gains and the alternatives of “Win market share”, against Huff's formula."""

import numpy as np
import pytest

from fckmeans.tests.algorithms.market import (
    OWN,
    PEOPLE,
    SITE_SIZES,
    SITES,
    SIZES,
    TODAY,
    compete,
    huff,
    with_sites,
)
from fckmeans.tests.algorithms.town import spots
from fckmeans.tests.helpers import ORIGIN


def won(stores, sizes):
    shares = huff(np.vstack([stores, TODAY]), np.append(sizes, SIZES))
    return PEOPLE @ shares[:, : len(stores) + len(OWN)].sum(axis=1)


def test_a_market_has_the_same_map():
    answer = compete(NEW_COUNT=0, NEW_SIZE=70, OUTPUT_GAINS="memory:", CELL_SIZE=500)
    expected = [won([spot], [70]) - won(SITES[:0], []) for spot in spots(answer, "OUTPUT_GAINS")]
    assert answer.column("GAIN", "OUTPUT_GAINS") == pytest.approx(expected)


def test_a_markets_sites_count_with_their_own_sizes():
    answer = compete(**with_sites(), OUTPUT_GAINS="memory:", OUTPUT_ALTERNATIVES="memory:")
    gains = [won([site], [size]) - won(SITES[:0], []) for site, size in zip(SITES, SITE_SIZES)]
    gains = np.sort(gains)[::-1]
    assert answer.column("GAIN", "OUTPUT_GAINS") == pytest.approx(gains)
    assert answer.column("KEPT", "OUTPUT_ALTERNATIVES") == pytest.approx(gains[1:6] / gains[0])


def test_a_new_stores_contours_are_in_the_layer_the_log_and_the_report(tmp_path):
    page = tmp_path / "report.html"
    answer = compete(
        NEW_COUNT=2, NEW_SIZE=70, OUTPUT_ALTERNATIVES="memory:", OUTPUT_HTML_FILE=str(page)
    )
    stores = dict(zip(answer.column("CENTER", "OUTPUT_NEW_CENTERS"), answer.xy()))
    contours = list(answer.layer("OUTPUT_ALTERNATIVES").getFeatures())
    assert {contour["CENTER"] for contour in contours} == set(stores)
    for contour in contours:
        others = [xy for name, xy in stores.items() if name != contour["CENTER"]]
        spot = [*contour.geometry().pointOnSurface().asPoint()] - ORIGIN
        there, here = (won([xy, *others], [70, 70]) for xy in (spot, stores[contour["CENTER"]]))
        without = won(others, [70])
        assert (there - without) / (here - without) >= contour["KEPT"] - 0.01
    assert answer.log.lines[-1].startswith("New 2: ")
    assert "What else is nearly as good" in answer.page
