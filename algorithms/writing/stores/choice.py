"""Chooses the store for each destination."""

from __future__ import annotations

from qgis.core import QgsDataSourceUri, QgsProcessingContext

from ..destinations import Destinations
from ..formats import GEOPACKAGE, SQLITE
from .base import Store
from .files import FileStore
from .memory import MemoryStore
from .postgis import PostgisStore
from .provider import ProviderStore
from .sqlite import SqliteStore


def choose_stores(destinations: Destinations, context: QgsProcessingContext) -> dict[str, Store]:
    """Return a store for each output id. The tables of one file or one database share a store."""
    shared: dict[object, Store] = {}
    stores = {}
    for name, destination in destinations.items():
        if (path := destination.path) is not None:
            kind = SqliteStore if destination.format in (GEOPACKAGE, SQLITE) else FileStore
            stores[name] = shared.setdefault(path, kind(destination, path, destinations))
        elif destination.provider == "postgres":
            # This names the server, the database and the login, but not the session role.
            connection = QgsDataSourceUri(destination.address).connectionInfo(False)
            stores[name] = shared.setdefault(connection, PostgisStore(connection))
        else:
            is_memory = destination.provider == "memory"
            stores[name] = MemoryStore(context) if is_memory else ProviderStore()
    return stores
