"""Which store takes which destination."""

from __future__ import annotations

from qgis.core import QgsDataSourceUri, QgsProcessingContext

from ..destinations import Destination, Destinations
from ..formats import GEOPACKAGE, SQLITE
from .base import Store
from .files import FileStore
from .memory import MemoryStore
from .postgis import PostgisStore
from .provider import ProviderStore
from .sqlite import SqliteStore


def stores_for(destinations: Destinations, context: QgsProcessingContext) -> dict[str, Store]:
    """A store for each output. Tables of one file or one database share theirs."""
    shared: dict[object, Store] = {}
    stores = {}
    for name, destination in destinations.items():
        home: object = destination.path or name
        if destination.provider == "postgres":
            home = _connection(destination)
        stores[name] = shared.setdefault(home, store_for(destination, context))
    return stores


def store_for(destination: Destination, context: QgsProcessingContext) -> Store:
    """A store that has touched nothing yet."""
    if destination.path is not None:
        kind = SqliteStore if destination.format in (GEOPACKAGE, SQLITE) else FileStore
        return kind(destination, destination.path)
    if destination.provider == "postgres":
        return PostgisStore(_connection(destination))
    return MemoryStore(context) if destination.provider == "memory" else ProviderStore()


def _connection(destination: Destination) -> str:
    """The server, the database and the login: all that QGIS connects with, but the session role."""
    return str(QgsDataSourceUri(destination.address).connectionInfo(False))
