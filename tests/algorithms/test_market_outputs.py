"""The raster, the styles, the groups and the report of “Win market share”."""

import numpy as np
import pytest
from qgis.core import QgsRasterLayer, QgsRenderContext, QgsVectorLayer

from fckmeans.tests.algorithms.market import (
    HOMES,
    PEOPLE,
    SITE_SIZES,
    SITES,
    SIZES,
    TODAY,
    compete,
    huff,
    with_sites,
)
from fckmeans.tests.geometries import boxes
from fckmeans.tests.helpers import ALL, NEW, layer
from fckmeans.tests.rasters import bands, geotiff
from fckmeans.tests.styles import symbols


def test_a_raster_gets_the_share_the_likeliest_store_and_the_share_today(tmp_path):
    people = geotiff(tmp_path / "p.tif", [[5, 0], [2, 7]], corner=(0, 6000), side=3000)
    demand = {"INPUT": None, "WEIGHT_FIELD": None, "INPUT_RASTER": people, "SPREAD": 1}
    answer = compete(**demand, **with_sites(), OUTPUT_RASTER=str(tmp_path / "out.tif"))
    cells, site = (
        [(1500, 4500), (1500, 1500), (4500, 1500)],
        int(answer.column("CENTER", NEW)[0][-1]),
    )
    after = huff(
        np.insert(TODAY, 6, SITES[site], 0), np.insert(SIZES, 6, SITE_SIZES[site]), homes=cells
    )
    before = huff(TODAY, SIZES, homes=cells)[:, :6].sum(axis=1)
    values = bands(answer["OUTPUT_RASTER"]).reshape(3, 4)
    expected = [after[:, :7].sum(axis=1), after.argmax(axis=1), before]
    np.testing.assert_allclose(values[:, [0, 2, 3]], expected, rtol=1e-6)
    assert np.isnan(values[:, 1]).all()
    styled = QgsRasterLayer(answer["OUTPUT_RASTER"])
    assert styled.renderer().legendSymbologyItems()[0][0] == "Share 0% to 5%"


def list_legend_entries(path):
    """The entry of the saved style that draws each feature."""
    opened, context = QgsVectorLayer(path), QgsRenderContext()
    renderer = opened.renderer().clone()
    titles = {item.ruleKey(): item.label() for item in renderer.legendSymbolItems()}
    context.expressionContext().appendScope(opened.createExpressionContextScope())
    renderer.startRender(context, opened.fields())
    entries = []
    for feature in opened.getFeatures():
        context.expressionContext().setFeature(feature)
        entries += [titles[key] for key in renderer.legendKeysForFeature(feature, context)]
    renderer.stopRender(context)
    return entries


def test_the_saved_styles_show_the_share_and_the_three_kinds_of_store(tmp_path):
    answer = compete(OUTPUT=str(tmp_path / "d.gpkg"), OUTPUT_ALL_CENTERS=str(tmp_path / "s.shp"))
    kinds = ["Own stores"] * 6 + ["New stores"] + ["Competitors"] * 5
    assert list_legend_entries(answer[ALL]) == kinds
    entries = list_legend_entries(answer["OUTPUT"])
    assert len(entries) == len(HOMES)
    for entry, share in zip(entries, answer.column("SHARE")):
        low, high = (float(word[:-1]) for word in entry.split()[1::2])
        assert low <= 100 * share <= high


def test_a_runs_stores_can_be_the_next_runs_without_piling_up_fields():
    first = compete(**with_sites())
    names = {"FIXED_NAME_FIELD": "CENTER", "FIXED_SIZE_FIELD": "STORE_SIZE"}
    second = compete(FIXED=first.layer(NEW), **names)
    assert second.layer(ALL).fields().names() == first.layer(ALL).fields().names()


def test_the_report_leads_with_the_share_before_and_after(tmp_path):
    answer = compete(NEW_COUNT=2, OUTPUT_HTML_FILE=str(tmp_path / "a.html"))
    before, after = (f"{100 * answer[name]:.3g}%" for name in ("SHARE_BEFORE", "SHARE"))
    page = answer.page
    assert f"rises from {before} to {after}.</h1>" in page
    assert f"rises from {before} to {after}." in answer.logged
    assert all(f"<title>{name}</title>" in page for name in answer.column("CENTER", ALL))


@pytest.mark.parametrize("by", ["field", "zones"])
def test_each_groups_share_is_that_of_its_homes(by, tmp_path):
    sides, report = np.where(HOMES[:, 0] < 3000, "west", "east"), tmp_path / "report.html"
    given = {"INPUT": layer(HOMES, people=PEOPLE.tolist(), side=sides.tolist())}
    if by == "field":
        given["GROUP_FIELD"] = "side"
    else:
        extents = [(left, 0, left + 3000, 6000) for left in (0, 3000, 7000)]
        zones = boxes(*extents, title=["west", "east", "sea"])
        given |= {"ZONES": zones, "ZONE_NAME_FIELD": "title"}
    groups = str(tmp_path / "groups.gpkg")
    answer = compete(**given, NEW_SIZE=90, OUTPUT_GROUPS=groups, OUTPUT_HTML_FILE=str(report))

    before = huff(TODAY, SIZES)[:, :6].sum(axis=1)
    after = huff(np.vstack([answer.xy(), TODAY]), np.append(90, SIZES))[:, :7].sum(axis=1)
    saved = QgsVectorLayer(groups)
    rows = {row["GROUP"]: row for row in saved.getFeatures()}
    for side in ("west", "east"):
        people = PEOPLE * (sides == side)
        expected = [people.sum(), *(np.average(each, weights=people) for each in (after, before))]
        found = [rows[side][field] for field in ("DEMAND", "SHARE", "SHARE_OLD")]
        assert found == pytest.approx(expected)
        assert f">{side}</td>" in answer.page
    assert sum(row["WON"] for row in rows.values()) == pytest.approx(answer["WON"])
    if by == "zones":
        drawn = {row["GROUP"] for row, symbol in symbols(saved) if symbol}
        assert drawn == {"west", "east"}
