"""PostGIS tables, which are written under another name and renamed in one transaction."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any, Callable

from qgis.core import (
    Qgis,
    QgsDataSourceUri,
    QgsProviderConnectionException,
    QgsProviderRegistry,
    QgsTransaction,
)

from ...styles.loading import Style
from ...styles.saving import STYLE_NAME, qml_of
from ..destinations import Destination, Destinations
from ..fields import unused_name
from ..layouts import Batches, Layout
from .base import Store, expect_rows, staging_name
from .provider import export

LOCK_WAIT = "10s"  # long enough for a map to finish drawing the old table
HAS_SESSION_ROLES = Qgis.QGIS_VERSION_INT >= 32800  # before that, QGIS ignores the setting
COUNT = "SELECT count(*) FROM {table}"
CURRENT_SCHEMA = "SELECT current_schema()::text"
DROP = "DROP TABLE IF EXISTS {table}"
RENAME = "ALTER TABLE {table} RENAME TO {name}"
INSERT = "INSERT INTO {table} ({columns}) SELECT {values} FROM {staged}"
TYPES = "SELECT attname::text, format_type(atttypid, -1) FROM pg_attribute WHERE attrelid = {oid}"
# QGIS's table of styles, as it would create it.
STYLES = """CREATE TABLE public.layer_styles (
    id serial PRIMARY KEY, f_table_catalog varchar, f_table_schema varchar, f_table_name varchar,
    f_geometry_column varchar, styleName text, styleQML xml, styleSLD xml, useAsDefault boolean,
    description text, owner varchar(63) DEFAULT CURRENT_USER, ui xml,
    update_time timestamp DEFAULT CURRENT_TIMESTAMP, type varchar)"""
HAS_STYLES = "SELECT 1 WHERE to_regclass('layer_styles') IS NOT NULL"
OLD_STYLES = (
    """DELETE FROM layer_styles
    WHERE f_table_schema = {schema} AND f_table_name = {table} AND styleName = {name}""",
    """UPDATE layer_styles SET useAsDefault = false
    WHERE f_table_schema = {schema} AND f_table_name = {table}""",
)
NEW_STYLE = """INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name,
    f_geometry_column, styleName, styleQML, useAsDefault) VALUES
    (current_database(), {schema}, {table}, {geometry}, {name}, XMLPARSE(DOCUMENT {qml}), true)"""


def text(value: str) -> str:
    """A string constant."""
    return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'"


class Name:
    """A table or a column, quoted. A user's text enters a statement only so, or by `text`."""

    def __init__(self, *parts: str) -> None:
        self._quoted = ".".join('"' + part.replace('"', '""') + '"' for part in parts)

    def __str__(self) -> str:
        return self._quoted

    @property
    def oid(self) -> str:
        """A table's number in the catalogue."""
        return f"{text(self._quoted)}::regclass"


def in_role(uri: QgsDataSourceUri, statement: str) -> str:
    """The statement, run in the connection's session role, as QGIS writes and reads its table.

    Many releases of QGIS drop the role from a transaction or a query, or keep that of an earlier
    one. Setting it each time also lets outputs with different roles share one transaction.
    """
    role = uri.param("session_role") if HAS_SESSION_ROLES else ""
    return f"SET LOCAL role TO {text(role) if role else 'DEFAULT'}; {statement}"


class PostgisStore(Store):
    """All the tables that go to one database with one login."""

    reversible = False

    def __init__(self, connection: str) -> None:
        self._connection = connection
        self._staged: list[QgsDataSourceUri] = []
        self._statements: list[str] = []
        self._styling: list[str] = []  # more of them, which the user's rights may not allow
        self._uris: dict[str, tuple[QgsDataSourceUri, QgsDataSourceUri]] = {}  # staged, and final
        self._transaction: QgsTransaction = None

    def check(self, destination: Destination, sample: Layout) -> None:
        # All but the commit, which finds missing rights and views on the old table.
        self.stage(destination, sample, [])
        self.prepare(lambda: False)

    def stage(self, destination: Destination, layout: Layout, batches: Batches) -> None:
        final = QgsDataSourceUri(destination.address)
        final.setSchema(final.schema() or self._query(final, CURRENT_SCHEMA)[0][0])
        if destination.append is None:
            geometry = unused_name(final.geometryColumn() or "geom", layout.fields.names())
            final.setGeometryColumn(geometry if layout.spatial else "")
        aside = QgsDataSourceUri(final)
        aside.setTable(staging_name())
        if destination.append is not None:
            aside.setKeyColumn(unused_name("row", layout.fields.names()))
        self._staged.append(aside)
        staged, table = _table_of(aside), _table_of(final)
        written = export(replace(destination, address=aside.uri(False)), layout, batches)
        expect_rows(int(self._query(aside, COUNT.format(table=staged))[0][0]), written)

        if destination.append is None:
            steps = [
                DROP.format(table=table),
                RENAME.format(table=staged, name=Name(final.table())),
            ]
        else:
            names = [*layout.fields.names(), *[final.geometryColumn()] * layout.spatial]
            steps = [self._insert(final, staged, names)]
        self._statements += (in_role(final, step) for step in steps)
        self._uris[destination.address] = aside, final

    def stage_style(
        self, destination: Destination, style: Style | None, everywhere: Destinations
    ) -> str:
        aside, final = self._uris[destination.address]
        qml = qml_of(style, aside.uri(False), "postgres")
        exists = bool(self._styling or self._query(final, HAS_STYLES))
        if not (qml or exists):
            return ""
        place = {"schema": final.schema(), "table": final.table()}
        terms = {**place, "geometry": final.geometryColumn(), "name": STYLE_NAME, "qml": qml}
        steps = [*(OLD_STYLES if exists else [STYLES]), *([NEW_STYLE] if qml else [])]
        constants = {name: text(value) for name, value in terms.items()}
        styling = [*self._styling, *(in_role(final, step.format(**constants)) for step in steps)]
        try:
            self._begin(styling)
            self._styling = styling
        except OSError as error:
            return str(error).partition("\n")[0] if qml else ""
        finally:
            self._roll_back()
        return ""

    def prepare(self, canceled: Callable[[], bool]) -> None:
        self._begin([*self._statements, *self._styling])

    def commit(self) -> None:
        _done(self._transaction.commit())

    def close(self) -> None:
        self._roll_back()
        for aside in self._staged:
            with suppress(OSError):  # a lost connection must not hide the first failure
                self._query(aside, DROP.format(table=_table_of(aside)))

    def result(self, destination: Destination) -> str:
        return f"postgres://{self._uris[destination.address][1].uri(False)}"

    def _begin(self, statements: list[str]) -> None:
        self._transaction = QgsTransaction.create(self._connection, "postgres")
        _done(self._transaction.begin(0))
        for statement in (f"SET LOCAL lock_timeout = '{LOCK_WAIT}'", *statements):
            _done(self._transaction.executeSql(statement))

    def _roll_back(self) -> None:
        if self._transaction is not None:
            self._transaction.rollback()  # does nothing after a commit
            self._transaction = None

    def _insert(self, final: QgsDataSourceUri, staged: Name, names: list[str]) -> str:
        """With casts, since QGIS stages such types as uuid and enums as text."""
        table = _table_of(final)
        types = dict(self._query(final, TYPES.format(oid=table.oid)))
        values = ", ".join(f"{Name(name)}::{types[name]}" for name in names)
        columns = ", ".join(str(Name(name)) for name in names)
        return INSERT.format(table=table, columns=columns, values=values, staged=staged)

    def _query(self, uri: QgsDataSourceUri, sql: str) -> list[Any]:
        provider = QgsProviderRegistry.instance().providerMetadata("postgres")
        try:
            return provider.createConnection(self._connection, {}).executeSql(in_role(uri, sql))
        except QgsProviderConnectionException as error:
            raise OSError(str(error)) from None


def _table_of(uri: QgsDataSourceUri) -> Name:
    return Name(uri.schema(), uri.table())


def _done(outcome: tuple[bool, str]) -> None:
    if not outcome[0]:
        raise OSError(outcome[1])
