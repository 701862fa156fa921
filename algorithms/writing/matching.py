"""Finding each feature's row on the second pass over the demand layer.

Only a file's own key can be trusted: a view or a virtual layer may shuffle its rows and number
them anew. There, features with the same shape and weight, and with a matrix the same id, are
interchangeable, so those are the key.
"""

from __future__ import annotations

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException

from ...core.arrays import Floats, Ints, run_starts
from ...i18n import tr
from ..reading.demand import DemandLayer, ids_of

SPOT_CHECK = 32  # one feature in so many shows whether the ids still name the same places


class Matcher:
    """Hands out each of the first pass's rows once, and fails if the layer has changed since."""

    def __init__(self, demand: DemandLayer) -> None:
        self._demand, source = demand, demand.source
        # A file's own key saves parsing every geometry again.
        self._by_id = bool(source.stored_keys and not source.narrowed and demand.located.all())
        keys = demand.ids if self._by_id else _mixed(demand.traits())
        self._rows = np.argsort(keys).astype(np.int32)
        self._keys = keys[self._rows]
        self._used = np.zeros(len(keys), np.int32)  # of the rows with each key, at the first
        self._seen = 0

    def match(self, batch: list[QgsFeature]) -> tuple[list[QgsFeature], Ints]:
        """The features that have a location, and their rows."""
        demand = self._demand
        self._seen += len(batch)
        if not self._by_id:
            traits = demand.traits_of(batch)
            located = np.flatnonzero(~np.isnan(traits).any(axis=1))
            return [batch[each] for each in located.tolist()], self._take(_mixed(traits[located]))
        rows = self._take(ids_of(batch))
        if (demand.positions_of(batch[::SPOT_CHECK]) != demand.xy[rows[::SPOT_CHECK]]).any():
            raise self._changed()
        return batch, rows

    def finish(self) -> None:
        """Fail unless every feature has come again."""
        if self._used.sum() != len(self._keys) or self._seen != len(self._demand.located):
            raise self._changed()

    def _take(self, keys: Ints) -> Ints:
        if not len(keys):
            return np.empty(0, np.int32)
        order = np.argsort(keys)
        keys, starts = keys[order], run_starts(keys[order])
        sizes = np.diff(starts, append=len(keys))
        firsts = np.searchsorted(self._keys, keys[starts]).clip(max=len(self._keys) - 1)
        slots = np.repeat(firsts + self._used[firsts] - starts, sizes) + np.arange(len(keys))
        if slots.max() >= len(self._keys) or (self._keys[slots] != keys).any():
            raise self._changed()
        self._used[firsts] += sizes.astype(np.int32)
        return self._rows[slots][np.argsort(order)]

    def _changed(self) -> QgsProcessingException:
        return QgsProcessingException(
            tr(
                "Layer “{layer}” changed during the run, so the output is incomplete. Export the "
                "layer to a file and run on that.",
                layer=self._demand.source.name,
            )
        )


def _mixed(columns: Floats) -> Ints:
    """64 well-mixed bits for each row, by the SplitMix64 finaliser."""
    keys = np.zeros(len(columns), np.uint64)
    for column in columns.T:
        keys ^= np.ascontiguousarray(column).view(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            keys ^= keys >> np.uint64(shift)
            keys *= np.uint64(factor)
    return keys.view(np.int64)
