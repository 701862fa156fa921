"""Recognizes each demand feature when the layer is read a second time, to write its results.

Only a file's own ids can be trusted, since a view or a virtual layer may shuffle its features and
number them anew. Other features are known by a hash of all that the run read of them, such as
shape and weight. Features with equal hashes are interchangeable.
"""

from __future__ import annotations

import numpy as np
from qgis.core import QgsFeature, QgsProcessingException

from ...core.arrays import Floats, Ints, run_starts
from ...i18n import tr
from ..reading.demand import DemandLayer, ids_of

# When matching by id, one feature in this many has its position compared with the first reading.
# Without that, a file that was edited during the run would get other features' results.
SPOT_CHECK = 32


class FeatureMatcher:
    """Finds each feature's index in the first reading, and refuses a layer that has changed."""

    def __init__(self, demand: DemandLayer) -> None:
        self._demand, source = demand, demand.source
        # Matching by id saves parsing every geometry again.
        self._by_id = bool(source.stored_keys and not source.narrowed and demand.located.all())
        keys = demand.ids if self._by_id else _hash_rows(demand.traits())
        self._indexes = np.argsort(keys).astype(np.int32)
        self._keys = keys[self._indexes]
        # At the first occurrence of each key, this counts the features that have matched it.
        self._matched = np.zeros(len(keys), np.int32)
        self._seen = 0

    def match(self, batch: list[QgsFeature]) -> tuple[list[QgsFeature], Ints]:
        """Return the features that have a location, and their indexes."""
        demand = self._demand
        self._seen += len(batch)
        if not self._by_id:
            traits = demand.traits_of(batch)
            located = np.flatnonzero(~np.isnan(traits).any(axis=1))
            return [batch[i] for i in located.tolist()], self._take(_hash_rows(traits[located]))
        indexes = self._take(ids_of(batch))
        positions = demand.positions_of(batch[::SPOT_CHECK])
        self._require((positions == demand.xy[indexes[::SPOT_CHECK]]).all())
        return batch, indexes

    def require_all_matched(self) -> None:
        """Refuse the layer unless the second reading had every feature of the first."""
        self._require(self._matched.sum() == len(self._keys))
        self._require(self._seen == len(self._demand.located))

    def _take(self, keys: Ints) -> Ints:
        """Return an index for each key. A key that repeats gets its next unused index each time."""
        if not len(keys):
            return np.empty(0, np.int32)
        order = np.argsort(keys)
        keys, starts = keys[order], run_starts(keys[order])
        sizes = np.diff(starts, append=len(keys))
        firsts = np.searchsorted(self._keys, keys[starts]).clip(max=len(self._keys) - 1)
        slots = np.repeat(firsts + self._matched[firsts] - starts, sizes) + np.arange(len(keys))
        self._require(slots.max() < len(self._keys) and (self._keys[slots] == keys).all())
        self._matched[firsts] += sizes.astype(np.int32)
        return self._indexes[slots][np.argsort(order)]

    def _require(self, unchanged: object) -> None:
        if not unchanged:
            raise QgsProcessingException(
                tr(
                    "Layer “{layer}” changed during the run, so the output is incomplete. Export "
                    "the layer to a file and run on that.",
                    layer=self._demand.source.name,
                )
            )


def _hash_rows(table: Floats) -> Ints:
    """Hash each row of the array to 64 bits, with the finalizer of SplitMix64."""
    keys = np.zeros(len(table), np.uint64)
    for column in table.T:
        keys ^= np.ascontiguousarray(column).view(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            keys ^= keys >> np.uint64(shift)
            keys *= np.uint64(factor)
    return keys.view(np.int64)
