"""A real PostgreSQL server, started for these tests and reached only through its socket."""

import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from qgis.core import Qgis, QgsFeatureRequest, QgsProviderRegistry, QgsVectorLayer

from fckmeans.tests.helpers import (
    ALGORITHMS,
    FOUR_HOMES,
    Log,
    layer,
    program,
    refusal,
    run_base_case,
    run_case,
)
from fckmeans.tests.saving import (
    TWO_BATCHES,
    appended_to,
    cancel_at_every_chance,
    snapshot,
    with_depot,
)
from fckmeans.tests.styles import PINK, interface_font, label_fonts, legend, paint_pink

TABLES = """
CREATE EXTENSION postgis;
CREATE TABLE homes (id int PRIMARY KEY, people numeric, geom geometry(Point, 32633));
INSERT INTO homes SELECT n, 1, ST_Point(500000 + x, 5000000)
  FROM unnest(ARRAY[-10, 10, 990, 1010]) WITH ORDINALITY AS t(x, n);
CREATE TABLE street AS SELECT n AS x, ST_Point(500000 + n, 5000000)::geometry(Point, 32633) AS geom
  FROM generate_series(1, 3000) AS n;
CREATE VIEW shuffled AS SELECT (row_number() OVER ())::int AS id, *
  FROM (SELECT * FROM street ORDER BY random()) AS rows;
"""


@pytest.fixture(scope="module")
def database():
    # Debian's server has PostGIS; one that comes with conda's QGIS may not.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    tools = debian[-1] if debian else Path(program("initdb")).parent
    if not list(Path("/usr/share/postgresql").glob("*/extension/postgis.control")):
        program("postgis")  # No program has this name, so this skips the tests, or fails in CI.
    # The server refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(tool, *arguments):
            options = {"user": user, "cwd": folder, "env": {}, "stdout": subprocess.DEVNULL}
            subprocess.run([tools / tool, *arguments], check=True, **options)

        call("initdb", "-D", "data", "-U", "analyst", "-A", "trust", "-E", "UTF8", "--no-sync")
        call("pg_ctl", "-D", "data", "-o", f"-k {folder} -c listen_addresses=''", "-w", "start")
        try:
            call("psql", "-h", folder, "-U", "analyst", "postgres", "-c", TABLES)
            yield f"dbname='postgres' host={folder} user='analyst'"
        finally:
            call("pg_ctl", "-D", "data", "-m", "immediate", "stop")


def table(database, name):
    opened = QgsVectorLayer(
        f'{database} key=\'id\' table="public"."{name}" (geom)', name, "postgres"
    )
    assert opened.isValid()
    return opened


def into(database, name):
    return f'postgres://{database} table="public"."{name}" (geom)'


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_table_as_input(database, name):
    assert run_case(name, INPUT=table(database, "homes"), WEIGHT_FIELD="people").best_sse == 400


def test_tables_as_output(database):
    outputs = {"OUTPUT": into(database, "served"), "OUTPUT_NEW_CENTERS": into(database, "new")}
    run_base_case("fckmeans", INPUT=table(database, "homes"), **outputs)
    served = {
        f["id"]: (f["CENTER"], f["DISTANCE"]) for f in table(database, "served").getFeatures()
    }
    assert served == {1: ("Fixed 1", 10), 2: ("Fixed 1", 10), 3: ("New 1", 10), 4: ("New 1", 10)}
    assert [f.geometry().asPoint().x() for f in table(database, "new").getFeatures()] == [501_000]


def test_a_view_whose_order_and_ids_change_on_every_pass(database):
    answer = run_base_case("fckmeans", INPUT=table(database, "shuffled"))
    x = np.array(answer.column("x"))
    assert sorted(x) == [*range(1, 3001)]
    np.testing.assert_allclose(answer.column("DISTANCE"), np.minimum(x, abs(x - answer.xy()[0, 0])))


def test_the_input_table_is_never_overwritten(database):
    homes = table(database, "homes")
    assert "would overwrite" in refusal("fckmeans", INPUT=homes, OUTPUT=into(database, "homes"))
    assert table(database, "homes").fields().names() == ["id", "people"]


def sql(database, statement):
    provider = QgsProviderRegistry.instance().providerMetadata("postgres")
    return provider.createConnection(database, {}).executeSql(statement)


def contents(database):
    """Every table, with its number of rows."""
    listed = sql(database, "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'")
    return {name: sql(database, f'SELECT count(*) FROM "{name}"')[0][0] for (name,) in listed}


def test_a_cancel_leaves_the_old_tables_and_no_new_ones(database):
    run_base_case("fckmeans", OUTPUT=into(database, "kept"))
    before = contents(database)
    outputs = {"OUTPUT": into(database, "kept"), "OUTPUT_LINES": into(database, "lines")}
    rerun = partial(run_base_case, "fckmeans", INPUT=layer(TWO_BATCHES), **outputs)
    answer = cancel_at_every_chance(rerun, lambda: contents(database))
    rows, styles = len(TWO_BATCHES), before["layer_styles"] + 1
    assert contents(database) == {**before, "kept": rows, "lines": rows, "layer_styles": styles}
    assert answer.column("CLUSTER_ID") == [0, 0, 1, 1] * (rows // 4)


def test_a_table_that_cannot_be_replaced_holds_back_every_output(database, tmp_path):
    outputs = {
        "OUTPUT": into(database, "first"),
        "OUTPUT_LINES": f"{tmp_path}/lines.csv",
        "OUTPUT_NEW_CENTERS": into(database, "viewed"),
    }
    run_base_case("fckmeans", **outputs)
    before, log = (contents(database), snapshot(tmp_path)), Log()
    view = "CREATE OR REPLACE VIEW dashboard AS SELECT * FROM viewed"
    # The view appears only once the run has begun.
    log.setProgressText = lambda _: sql(database, view) and None
    assert "dashboard" in refusal("fckmeans", log=log, INPUT=layer(FOUR_HOMES * 2), **outputs)
    assert (contents(database), snapshot(tmp_path)) == before

    log.setProgressText = log.lines.append
    assert "dashboard" in refusal("fckmeans", log=log, **outputs)
    # This time the view is there already, so the refusal comes before solving.
    assert not log.lines


def test_a_missing_schema_is_refused_before_solving(database):
    log = Log()
    log.setProgressText = log.lines.append
    output = f'postgres://{database} table="nowhere"."served" (geom)'
    assert "nowhere" in refusal("fckmeans", log=log, OUTPUT=output)
    assert not log.lines


def test_estimated_metadata(database):
    estimated = f"{database} estimatedmetadata=true"
    outputs = {"OUTPUT": into(estimated, "counts"), "OUTPUT_NEW_CENTERS": into(estimated, "each")}
    answer = run_base_case("howmany", **outputs)
    assert answer.column("NEW_COUNT") == [0, 1]
    assert answer.xy().tolist() == [[1000, 0]]


@pytest.mark.parametrize("output", ["gpkg", "shp", "csv", "memory", "postgis"])
def test_a_second_geometry_column_and_json(database, output, tmp_path):
    sql(
        database,
        """CREATE TABLE IF NOT EXISTS doors AS
           SELECT *, ST_Point(1, 2)::geometry(Point) AS door,
                  '{"a": 1}'::jsonb AS tags FROM homes""",
    )
    places = {"memory": "memory:", "postgis": into(database, "with_doors")}
    target = places.get(output, f"{tmp_path}/out.{output}")
    answer = run_base_case("fckmeans", INPUT=table(database, "doors"), OUTPUT=target)
    assert {door.upper().replace(" (", "(") for door in answer.column("door")} == {"POINT(1 2)"}
    assert answer.column("tags")[0] in ({"a": 1}, '{"a": 1}')


def test_appending(database):
    sql(
        database,
        """CREATE TABLE book (id serial PRIMARY KEY, note text DEFAULT 'new', depot text UNIQUE,
                              run uuid, geom geometry(MultiPoint, 4326))""",
    )
    output = appended_to(into(database, "book"), id="NULL", run=f"'{'0' * 32}'", depot='"CENTER"')
    run_base_case("fckmeans", OUTPUT_NEW_CENTERS=output)
    rows = "SELECT id, note, depot, round(ST_X(ST_Centroid(geom)))::int FROM book"
    assert sql(database, rows) == [[1, "new", "New 1", 15]]
    before = contents(database)
    assert "duplicate key" in refusal("fckmeans", OUTPUT_ALL_CENTERS=output)
    assert contents(database) == before


def test_a_table_reopens_in_its_style_and_the_users_styles_stay(database):
    def shown(name):
        return legend(table(database, name).source(), "postgres")

    with_depot("Old", OUTPUT=into(database, "styled"), OUTPUT_LINES=into(database, "trips"))
    assert shown("styled") == shown("trips") == ["New 1", "Old"]
    for name in ("styled", "trips"):
        paint_pink(table(database, name).source(), "mine", "postgres")
    with_depot("O'\\{x}", OUTPUT=into(database, "styled"))
    assert (shown("styled"), shown("trips")) == (["New 1", "O'\\{x}"], PINK)
    rows = "SELECT styleName::text FROM layer_styles WHERE f_table_name = 'styled' ORDER BY id"
    assert sql(database, rows) == [["mine"], ["FC-Kmeans"]]


def test_a_tables_labels_open_in_the_readers_font(database):
    with interface_font("Cantarell"):
        run_base_case("fckmeans", OUTPUT_NEW_CENTERS=into(database, "named"))
    with interface_font("Reader's"):
        source = table(database, "named").source()
        assert label_fonts(source, "postgres") == [("Reader's", True, True)]


def test_without_the_right_to_store_a_style_the_table_is_still_written(database):
    sql(database, "CREATE ROLE guest LOGIN; CREATE SCHEMA own AUTHORIZATION guest")
    sql(database, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    guest = database.replace("analyst", "guest")
    answer = run_base_case("fckmeans", OUTPUT=f'postgres://{guest} table="own"."served" (geom)')
    assert sql(database, "SELECT count(*) FROM own.served") == [[4]]
    assert "is not saved" in answer.warnings
    assert "permission denied" in answer.warnings


has_session_roles = pytest.mark.skipif(Qgis.QGIS_VERSION_INT < 32800, reason="needs QGIS 3.28")


@pytest.fixture(scope="module")
def planner(database):
    """A login in a database of its own, who has rights only in the roles `Team's` and `audit`."""
    sql(database, "CREATE DATABASE office")
    office = database.replace("dbname='postgres'", "dbname='office'")
    sql(
        office,
        """CREATE EXTENSION postgis;
           CREATE ROLE "Team's"; CREATE SCHEMA AUTHORIZATION "Team's";
           CREATE ROLE audit; CREATE SCHEMA AUTHORIZATION audit;
           GRANT CREATE ON SCHEMA public TO "Team's";
           CREATE ROLE planner LOGIN NOINHERIT IN ROLE "Team's", audit;
           CREATE SCHEMA AUTHORIZATION planner""",
    )
    return office.replace("analyst", "planner")


def owners(planner):
    """Who owns each table that runs have made."""
    rows = sql(
        planner,
        """SELECT schemaname || '.' || tablename, tableowner::text FROM pg_tables
           WHERE tableowner <> 'analyst'""",
    )
    return dict(rows)


def centers_in(planner, schema, name):
    """Read as the superuser, since QGIS 3.38 itself forgets the role when it reads rows."""
    rows = sql(planner.replace("planner", "analyst"), f'SELECT "CENTER" FROM "{schema}"."{name}"')
    return sorted(center for (center,) in rows)


@has_session_roles
def test_a_session_role_writes_replaces_styles_and_appends(planner):
    team = rf"postgres://{planner} session_role='Team\'s'"
    for name in ("Old", "Depot"):
        # The table goes to the role's schema.
        answer = with_depot(name, OUTPUT=f'{team} table="served" (geom)')
        assert not answer.warnings
    source = answer["OUTPUT"].removeprefix("postgres://")
    assert legend(source, "postgres") == ["Depot", "New 1"]
    run_base_case(
        "fckmeans", OUTPUT_NEW_CENTERS=appended_to(answer["OUTPUT"], CENTER='lower("CENTER")')
    )
    assert centers_in(planner, "Team's", "served") == ["Depot", "Depot", "New 1", "New 1", "new 1"]
    made = owners(planner)
    assert made["Team's.served"] == made["public.layer_styles"] == "Team's"
    assert not [name for name in made if "fckmeans_" in name]


@has_session_roles
def test_outputs_in_different_roles_are_all_or_nothing(planner):
    outputs = {
        "OUTPUT": f'postgres://{planner} session_role=audit table="audit"."homes" (geom)',
        "OUTPUT_LINES": f'postgres://{planner} table="planner"."trips" (geom)',
    }
    before = owners(planner)
    rerun = partial(run_base_case, "fckmeans", INPUT=layer(TWO_BATCHES), **outputs)
    cancel_at_every_chance(rerun, lambda: owners(planner))
    assert owners(planner) == {**before, "audit.homes": "audit", "planner.trips": "planner"}


def test_a_session_role_counts_wherever_qgis_knows_it(planner):
    """QGIS 3.22 creates and reads the table as the login, whatever the address says."""
    run_base_case("fckmeans", OUTPUT=f'postgres://{planner} session_role=audit table="t" (geom)')
    role = "audit" if Qgis.QGIS_VERSION_INT >= 32800 else "planner"
    assert owners(planner)[f"{role}.t"] == role
    assert centers_in(planner, role, "t") == ["Fixed 1", "Fixed 1", "New 1", "New 1"]


def test_a_table_without_a_schema_may_be_the_input(planner):
    # The table goes to the login's own schema.
    output = f'postgres://{planner} table="demand" (geom)'
    earlier = run_base_case("kmeans", OUTPUT=output)
    homes = earlier.layer()
    assert '"planner"."demand"' in homes.source()
    assert "would overwrite" in refusal("fckmeans", INPUT=homes, OUTPUT=output)


def test_the_saver_for_other_databases(database, monkeypatch):
    """PostGIS stands in for SQL Server and Oracle, through the same interface of QGIS."""
    from fckmeans.algorithms.writing import outputs

    monkeypatch.setattr(outputs, "PostgisSaver", lambda _: outputs.ProviderSaver())
    answer = run_base_case("fckmeans", OUTPUT=into(database, "other"))
    assert answer.column("IS_FIXED") == [1, 1, 0, 0]
    output = appended_to(into(database, "other"), CENTER='lower("CENTER")')
    run_base_case("fckmeans", OUTPUT_NEW_CENTERS=output)
    assert sql(database, 'SELECT "CENTER" FROM other ORDER BY id')[3:] == [["New 1"], ["new 1"]]


def test_a_facilitys_id_does_not_become_the_key_of_the_centers(database):
    fixed, keyed = table(database, "homes"), into(f"{database} key='id'", "centers")
    for _ in range(3):
        run_base_case(
            "fckmeans",
            INPUT=layer([(0, 500), (0, 900), (0, 2000)]),
            FIXED=fixed,
            OUTPUT_ALL_CENTERS=keyed,
        )
        stored = table(database, "centers")
        fixed = stored.materialize(QgsFeatureRequest())
        assert stored.fields().names()[-3:] == ["LAT", "id_2", "people"]
        assert sorted(each["id_2"] or 0 for each in stored.getFeatures())[-5:] == [0, 1, 2, 3, 4]
