"""CSV files and spreadsheets with longitudes and latitudes, as people save them."""

import pytest
from osgeo import ogr
from qgis.core import (
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingUtils,
    QgsVectorLayer,
)
from qgis.gui import QgsProcessingMapLayerComboBox

from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    ORIGIN,
    PLACING,
    UTM,
    layer,
    refusal,
    run,
    run_case,
)

ROWS = [("Çarşı", -73.98, 40.75, 1350), ("B", -73.9, 40.7, 2.5), ("C", -73.5, 40.25, 7)]
HEADER = ("name", "lon", "lat", "people")
POINTS = [[lon, lat] for _, lon, lat, _ in ROWS]


def csv(header=HEADER, separator=",", mark=".", end="\n", rows=ROWS):
    lines = [separator.join(str(cell).replace(".", mark) for cell in row) for row in rows]
    return end.join([separator.join(header), *lines]) + end


def text_file(folder, text, name="homes.csv"):
    (folder / name).write_bytes(text.encode())
    return str(folder / name)


def workbook(path, **sheets):
    """Each sheet is a header and its rows. A column is text unless all its cells are numbers."""
    book = ogr.GetDriverByName(path.suffix[1:].upper()).CreateDataSource(str(path))
    for name, (header, *rows) in sheets.items():
        sheet = book.CreateLayer(name, geom_type=ogr.wkbNone)
        for title, cells in zip(header, zip(*rows)):
            text = any(isinstance(cell, str) for cell in cells)
            sheet.CreateField(ogr.FieldDefn(title, ogr.OFTString if text else ogr.OFTReal))
        for row in rows:
            feature = ogr.Feature(sheet.GetLayerDefn())
            for column, cell in enumerate(row):
                feature.SetField(column, cell)
            sheet.CreateFeature(feature)
    return str(path)


def assert_read_whole(demand):
    answer = run("kmeans", INPUT=demand, WEIGHT_FIELD="people", CLUSTERS=1)
    assert answer.layer().crs().authid() == "EPSG:4326"
    assert answer.xy("OUTPUT").tolist() == POINTS
    assert answer.column("name") == ["Çarşı", "B", "C"]
    assert answer.column("DEMAND", "OUTPUT_NEW_CENTERS") == [1359.5]
    assert "without a location" not in answer.warnings


CLEAN = {
    "commas": csv(),
    "tabs": csv(separator="\t"),
    "semicolons": csv(separator=";"),
    "decimal commas": csv(separator=";", mark=","),
    "quoted decimal commas": csv(separator='","', mark=",", end='"\n"')[:-1].join(['"', ""]),
    "grouped": csv(separator=";", mark=",").replace("1350", "1.350,0"),
    "spaced": csv(separator=";", mark=",").replace("1350", "1\u00a0350"),
    "windows": "\ufeff" + csv(end="\r\n"),
    "blank rows": csv(end="\n\n,,,\n"),
    "capitals": csv(("Name", "LONGITUDE", "Latitude", "People")),
    "padded": csv(("name ", " lng", "lat ", " people ")),
    "prefixed": csv(("name", "stop_lon", "stop_lat", "people")),
    "units": csv(("name", "Longitude (deg)", "Latitude (deg)", "people")),
    "a year as a name": csv((*HEADER, "2020"), rows=[(*row, 1) for row in ROWS]),
    "beside x and y": csv((*HEADER, "x", "y"), rows=[(*row, 5, 5) for row in ROWS]),
    "a title that a spreadsheet saved": "Homes,,,\n,,,\n" + csv(),
    "a title": "Our homes\n" + csv(),
    "a title of one word": "Homes\n\n" + csv(separator="\t"),
    "details above semicolons": "Exported, 2024\nBy:,me\n" + csv(separator=";", mark=","),
    "an empty first line": "\n" + csv(),
    "a line that tells Excel the separator": "sep=;\n" + csv(separator=";"),
    "bars": csv(separator="|"),
    "a comma in a name among semicolons": csv((*HEADER, "area, km2"), ";"),
    "words that run together": csv(("name", "INTPTLON", "INTPTLAT", "people")),
    "words that run together with a year": csv(("name", "INTPTLONG20", "INTPTLAT20", "people")),
    "signs and leading zeros": csv().replace("-73", "-073").replace(",40", ",+40"),
    "a column of WKT": csv((*HEADER, "WKT"), rows=[(*row, "POINT (5 6)") for row in ROWS]),
    "a separator after each row": csv(end=",\n").replace("people,", "people"),
    "rows that stop early": csv((*HEADER, "note")),
    "a long cell": csv((*HEADER, "note"), rows=[(*row, "x" * 200_000) for row in ROWS]),
    "quoted text": csv((*HEADER, "note"), rows=[(*row, '"5"" pipe,\nbent"') for row in ROWS]),
}


@pytest.mark.parametrize("form", CLEAN)
def test_a_csv_path(form, tmp_path):
    assert_read_whole(text_file(tmp_path, CLEAN[form]))


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
@pytest.mark.parametrize(
    "sheets",
    [
        {"homes": [HEADER, *ROWS]},
        {"homes": [HEADER, *([str(cell) for cell in row] for row in ROWS)]},
        {"notes": [("about", "year"), ("homes", 2020)], "homes": [HEADER, *ROWS]},
        {"homes": [("Our", "homes", "in", "town"), HEADER, *ROWS]},
    ],
    ids=["numbers", "text", "second sheet", "title"],
)
def test_a_spreadsheet_path(sheets, suffix, tmp_path):
    assert_read_whole(workbook(tmp_path / f"homes.{suffix}", **sheets))


def test_loaded_tables(project, tmp_path):
    path = text_file(tmp_path, csv())
    assert_read_whole(QgsVectorLayer(path, "homes"))
    assert_read_whole(QgsVectorLayer(f"file://{path}?geomType=none", "homes", "delimitedtext"))
    table = project.addMapLayer(QgsVectorLayer(path, "homes"))
    table.selectByIds([1, 3])
    answer = run("kmeans", INPUT=QgsProcessingFeatureSourceDefinition(table.id(), True))
    assert answer.xy("OUTPUT").tolist() == POINTS[::2]
    assert "from “lon” and “lat”" in answer.log.lines[0]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_tables_answer_as_points_do(name, tmp_path):
    shapes = {"INPUT": POINTS, "FIXED": [[-73.97, 40.76]], "CANDIDATES": [[-73.5, 40.2], [-70, 40]]}
    points = {role: layer(xy, "EPSG:4326") for role, xy in shapes.items()}
    tables = {
        role: text_file(tmp_path, csv(("lon", "lat"), rows=xy), f"{role}.csv")
        for role, xy in shapes.items()
    }
    assert (
        run_case(name, MEASURE=0, **tables).best_sse
        == run_case(name, MEASURE=0, **points).best_sse
        > 0
    )


@pytest.mark.parametrize("parameter", ["INPUT", "FIXED", "CANDIDATES"])
def test_the_dialog_offers_a_table(parameter, plugin, project, tmp_path):
    table = project.addMapLayer(QgsVectorLayer(text_file(tmp_path, csv()), "homes"))
    definition = plugin.provider.algorithm("locate").parameterDefinition(parameter)
    box = QgsProcessingMapLayerComboBox(definition)
    box.setLayer(table)
    assert box.currentLayer() is table
    assert QgsProcessingUtils.compatibleVectorLayers(project, definition.dataTypes()) == [table]


UNCLEAR = {
    "columns x and y, which is ambiguous": csv(("name", "X", "Y", "people")),
    "several columns of longitude or latitude: “from_lon”, “from_lat”, “to_lon”, “to_lat”": csv(
        ("from_lon", "from_lat", "to_lon", "to_lat"), rows=[(1, 2, 3, 4)]
    ),
    "is ambiguous: feature 1 has “1.350”": CLEAN["decimal commas"].replace("1350", "1.350"),
    "is ambiguous: feature 1 has “1,350”": csv().replace("1350", '"1,350"'),
    "“lat” of table “homes” must hold decimal degrees, such as -73.98, but feature 2 has “n/a”": (
        csv().replace("40.7,", "n/a,")
    ),
    "feature 1 has “1.350”, where the point": csv(separator=";")
    .replace("2.5", "2")
    .replace("1350", "1.350"),
    "latitudes that are impossible: feature 1": csv().replace("40.75", "4500000"),
    "without columns named like lon and lat": csv(("name", "east", "north", "people")),
    "it is empty": "",
}


@pytest.mark.parametrize("message", UNCLEAR)
def test_a_table_that_is_unclear_is_refused_with_the_cause(message, tmp_path):
    demand = text_file(tmp_path, UNCLEAR[message])
    assert message in refusal("kmeans", INPUT=demand, WEIGHT_FIELD="people", MEASURE=0)


def test_a_column_of_wkt_lends_no_position_to_a_row_without_coordinates(tmp_path):
    path = text_file(tmp_path, CLEAN["a column of WKT"] + "Lost,,,4,POINT (5 6)\n")
    assert run("kmeans", INPUT=path, CLUSTERS=1).column("CLUSTER_ID") == [0, 0, 0, None]


def test_planar_distances_keep_to_the_column_of_wkt(tmp_path):
    path = text_file(tmp_path, CLEAN["a column of WKT"])
    assert run("kmeans", INPUT=path, CLUSTERS=1, MEASURE=1).xy().tolist() == [[5, 6]]


@pytest.mark.parametrize("form", ["a title", "a title of one word"])
def test_a_file_with_a_title_is_not_overwritten(form, tmp_path):
    path = text_file(tmp_path, CLEAN[form])
    assert "would overwrite" in refusal("kmeans", INPUT=path, OUTPUT=path)


def test_a_title_in_a_folder_with_an_awkward_name(tmp_path):
    (folder := tmp_path / "Çarşı & 50% #1").mkdir()
    assert_read_whole(text_file(folder, CLEAN["a title of one word"]))


def test_a_row_without_coordinates_is_never_dropped(tmp_path):
    path = text_file(tmp_path, csv() + "Lost,,,4\n")
    answer = run("kmeans", INPUT=path)
    assert answer.column("CLUSTER_ID") == [0, 0, 0, None]
    assert "without a location in “homes”: 1" in answer.warnings
    assert "“Lost”" in refusal("fckmeans", FIXED=path, MEASURE=0)


@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (csv(separator=";"), "is separated by “;”"),
        (csv(separator="\t"), "is separated by tabs"),
        ("Our homes\n" + csv(), "gives the columns “Our homes”"),
    ],
)
def test_a_delimited_text_uri_that_does_not_fit_its_file(text, cause, loaded, tmp_path):
    uri = f"file://{text_file(tmp_path, text)}?xField=lon&yField=lat&crs=EPSG:4326"
    demand = QgsVectorLayer(uri, "homes", "delimitedtext") if loaded else f"delimitedtext://{uri}"
    message = refusal("kmeans", INPUT=demand)
    assert "no column “lon”" in message
    assert cause in message


def test_a_workbook_with_two_sheets_of_places_is_refused_with_their_names(tmp_path):
    path = workbook(tmp_path / "all.xlsx", north=[HEADER, *ROWS], south=[HEADER, ROWS[0]])
    assert "several layers: “north”, “south”" in refusal("kmeans", INPUT=path)
    assert_read_whole(f"{path}|layername=north")


def text_layer(path, text, options=""):
    path.write_bytes(text.encode())
    uri = f"{path.as_uri()}?type=csv&xField=x&yField=y&crs={UTM}{options}"
    return QgsVectorLayer(uri, path.stem, "delimitedtext")


@pytest.mark.parametrize("name", ALGORITHMS)
def test_delimited_text_as_a_european_spreadsheet_saves_it(name, tmp_path):
    rows = [f"Çarşı {i};{x},0;{y},0;1,5" for i, (x, y) in enumerate(ORIGIN + FOUR_HOMES)]
    text = "\ufeffnom;x;y;poids\r\n" + "\r\n\r\n".join(rows) + "\r\n;;;\r\n"
    demand = text_layer(tmp_path / "homes.csv", text, "&delimiter=;&decimalPoint=,")
    answer = run_case(name, INPUT=demand, WEIGHT_FIELD="poids")
    # A matrix has no weights.
    assert answer.best_sse == (400 if name == "matrix" else 600)
    if name in PLACING:
        assert answer.column("nom") == [f"Çarşı {i}" for i in range(4)]


def test_a_text_file_with_a_title_above_its_header(tmp_path):
    titled = text_layer(tmp_path / "rows.csv", "Depots in 2026\nx,y\n500000,5000000\n")
    assert "lines above the header" in refusal("fckmeans", FIXED=titled)


@pytest.mark.parametrize("role", ["INPUT", "FIXED"])
def test_rows_that_the_text_provider_drops_are_not_lost_in_silence(role, tmp_path):
    rows = text_layer(tmp_path / "rows.csv", 'x,y\n500000,5000000\n"501000,5",5000000\n')
    assert "Rows left out: 1" in refusal("fckmeans", **{role: rows})
