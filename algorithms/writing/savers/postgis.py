"""Stages PostGIS tables under other names, and commits them by renaming in one transaction."""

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
from ...styles.saving import STYLE_NAME, export_qml
from ..destinations import Destination
from ..schema import Batches, LayerSchema, choose_free_name
from .base import Saver, make_staging_name, require_all_stored
from .provider import export

LOCK_WAIT = "10s"  # This is long enough for a map to finish drawing the old table.
HAS_SESSION_ROLES = Qgis.QGIS_VERSION_INT >= 32800  # Earlier releases ignore the setting.
COUNT = "SELECT count(*) FROM {table}"
DROP = "DROP TABLE IF EXISTS {table}"
INSERT = "INSERT INTO {table} ({columns}) SELECT {values} FROM {staged}"
TYPES = """SELECT attname::text, format_type(atttypid, -1) FROM pg_attribute
    WHERE attrelid = {table}::regclass"""
# This creates the table of styles as QGIS would.
CREATE_STYLES = """CREATE TABLE public.layer_styles (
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


def quote_text(value: str) -> str:
    """Quote a string constant. All of the user's text goes through this or `quote_name`."""
    return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'"


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _add_role(uri: QgsDataSourceUri, statement: str) -> str:
    """Prefix a statement so that it runs in the session role, in which QGIS writes the table.

    Many releases of QGIS drop the role from a transaction or a query, or keep that of an earlier
    one. Setting it each time also lets outputs with different roles share one transaction.
    """
    role = uri.param("session_role") if HAS_SESSION_ROLES else ""
    return f"SET LOCAL role TO {quote_text(role) if role else 'DEFAULT'}; {statement}"


class PostgisSaver(Saver):
    """Saves all the tables that go to one database with one login."""

    reversible = False

    def __init__(self, connection: str) -> None:
        self._connection = connection
        self._statements: list[str] = []
        self._styling: list[str] = []  # These statements are run only if the user's rights allow.
        # Each output's address has its staged table and its final one.
        self._uris: dict[str, tuple[QgsDataSourceUri, QgsDataSourceUri]] = {}
        self._transaction: QgsTransaction = None

    def check(self, destination: Destination, schema: LayerSchema) -> None:
        # Running every step but the commit reveals missing rights, and views on the old table.
        self.stage(destination, schema, [])
        self.prepare(lambda: False)

    def stage(self, destination: Destination, schema: LayerSchema, batches: Batches) -> None:
        final = QgsDataSourceUri(destination.address)
        final.setSchema(final.schema() or self._query(final, "SELECT current_schema()::text")[0][0])
        if destination.append is None:
            geometry = choose_free_name(final.geometryColumn() or "geom", schema.fields.names())
            final.setGeometryColumn(geometry if schema.has_geometry else "")
        staging = QgsDataSourceUri(final)
        staging.setTable(make_staging_name())
        if destination.append is not None:
            staging.setKeyColumn(choose_free_name("row", schema.fields.names()))
        self._uris[destination.address] = staging, final
        staged, table = _quote_table(staging), _quote_table(final)
        written = export(replace(destination, address=staging.uri(False)), schema, batches)
        require_all_stored(int(self._query(staging, COUNT.format(table=staged))[0][0]), written)

        if destination.append is None:
            rename = f"ALTER TABLE {staged} RENAME TO {quote_name(final.table())}"
            steps = [DROP.format(table=table), rename]
        else:
            names = schema.fields.names()
            if schema.has_geometry:
                names.append(final.geometryColumn())
            steps = [self._make_insert(final, staged, names)]
        self._statements += (_add_role(final, step) for step in steps)

    def stage_style(self, destination: Destination, style: Style | None) -> str:
        staging, final = self._uris[destination.address]
        qml = export_qml(style, staging.uri(False), "postgres")
        exists = bool(self._styling or self._query(final, HAS_STYLES))
        if not (qml or exists):
            return ""
        table = {"schema": final.schema(), "table": final.table()}
        terms = {**table, "geometry": final.geometryColumn(), "name": STYLE_NAME, "qml": qml}
        steps = [*(OLD_STYLES if exists else [CREATE_STYLES]), *([NEW_STYLE] if qml else [])]
        constants = {name: quote_text(value) for name, value in terms.items()}
        styling = [*self._styling, *(_add_role(final, step.format(**constants)) for step in steps)]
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
        _require_success(self._transaction.commit())

    def close(self) -> None:
        self._roll_back()
        for staging, _ in self._uris.values():
            with suppress(OSError):  # A lost connection must not hide the first failure.
                self._query(staging, DROP.format(table=_quote_table(staging)))

    def get_address(self, destination: Destination) -> str:
        return f"postgres://{self._uris[destination.address][1].uri(False)}"

    def _begin(self, statements: list[str]) -> None:
        self._transaction = QgsTransaction.create(self._connection, "postgres")
        _require_success(self._transaction.begin(0))
        for statement in (f"SET LOCAL lock_timeout = '{LOCK_WAIT}'", *statements):
            _require_success(self._transaction.executeSql(statement))

    def _roll_back(self) -> None:
        if self._transaction is not None:
            self._transaction.rollback()  # This does nothing after a commit.
            self._transaction = None

    def _make_insert(self, final: QgsDataSourceUri, staged: str, names: list[str]) -> str:
        """Return the appending statement. It casts, since QGIS stages uuid and enums as text."""
        table = _quote_table(final)
        types = dict(self._query(final, TYPES.format(table=quote_text(table))))
        values = ", ".join(f"{quote_name(name)}::{types[name]}" for name in names)
        columns = ", ".join(map(quote_name, names))
        return INSERT.format(table=table, columns=columns, values=values, staged=staged)

    def _query(self, uri: QgsDataSourceUri, sql: str) -> list[Any]:
        provider = QgsProviderRegistry.instance().providerMetadata("postgres")
        try:
            return provider.createConnection(self._connection, {}).executeSql(_add_role(uri, sql))
        except QgsProviderConnectionException as error:
            raise OSError(str(error)) from None


def _quote_table(uri: QgsDataSourceUri) -> str:
    return f"{quote_name(uri.schema())}.{quote_name(uri.table())}"


def _require_success(outcome: tuple[bool, str]) -> None:
    if not outcome[0]:
        raise OSError(outcome[1])
