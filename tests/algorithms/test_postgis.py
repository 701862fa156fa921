"""A real PostgreSQL server, started for these tests and reached only through its socket."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from qgis.core import QgsVectorLayer

from fckmeans.tests.helpers import ALGORITHMS, program, refusal, run_b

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
        program("postgis")
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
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
    assert run_b(name, INPUT=table(database, "homes"), WEIGHT_FIELD="people").sse == 400


def test_tables_as_output(database):
    outputs = {"OUTPUT": into(database, "served"), "OUTPUT_NEW_CENTERS": into(database, "new")}
    run_b("fckmeans", INPUT=table(database, "homes"), **outputs)
    served = {
        f["id"]: (f["CENTER"], f["DISTANCE"]) for f in table(database, "served").getFeatures()
    }
    assert served == {1: ("Fixed 1", 10), 2: ("Fixed 1", 10), 3: ("New 1", 10), 4: ("New 1", 10)}
    assert [f.geometry().asPoint().x() for f in table(database, "new").getFeatures()] == [501_000]


def test_a_view_whose_order_and_ids_change_on_every_pass(database):
    answer = run_b("fckmeans", INPUT=table(database, "shuffled"))
    x = np.array(answer.column("x"))
    assert sorted(x) == [*range(1, 3001)]
    np.testing.assert_allclose(answer.column("DISTANCE"), np.minimum(x, abs(x - answer.xy()[0, 0])))


def test_the_input_table_is_never_overwritten(database):
    homes = table(database, "homes")
    assert "would overwrite" in refusal("fckmeans", INPUT=homes, OUTPUT=into(database, "homes"))
    assert table(database, "homes").fields().names() == ["id", "people"]
