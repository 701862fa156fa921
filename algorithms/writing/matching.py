"""Finding each feature's row on the second pass over the demand layer.

Only a file's own key can be trusted: a view or a virtual layer may shuffle its rows and number
them anew. There, features with the same position and weight, and with a matrix the same id, are
interchangeable, so those are the key.
"""

from __future__ import annotations

import numpy as np

from ...core.arrays import Floats, Ints, run_starts


class RowFinder:
    """Hands out each of the first pass's rows once."""

    def __init__(self, columns: Floats) -> None:
        keys = _keys(columns)
        self._rows = np.argsort(keys).astype(np.int32)
        self._keys = keys[self._rows]
        self._used = np.zeros(len(keys), np.int32)  # of the rows with each key, at the first
        self.left = len(keys)

    def take(self, columns: Floats) -> Ints | None:
        """The rows of these features, or None if one of them was not there the first time."""
        keys = _keys(columns)
        if not len(keys):
            return np.empty(0, np.int32)
        order = np.argsort(keys)
        keys, starts = keys[order], run_starts(keys[order])
        sizes = np.diff(starts, append=len(keys))
        firsts = np.searchsorted(self._keys, keys[starts]).clip(max=len(self._keys) - 1)
        slots = np.repeat(firsts + self._used[firsts] - starts, sizes) + np.arange(len(keys))
        if slots.max() >= len(self._keys) or (self._keys[slots] != keys).any():
            return None
        self._used[firsts] += sizes.astype(np.int32)
        self.left -= len(keys)
        return self._rows[slots][np.argsort(order)]


def _keys(columns: Floats) -> Ints:
    """64 well-mixed bits for each row, by the SplitMix64 finaliser."""
    keys = np.zeros(len(columns), np.uint64)
    for column in columns.T:
        keys ^= np.ascontiguousarray(column).view(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            keys ^= keys >> np.uint64(shift)
            keys *= np.uint64(factor)
    return keys.view(np.int64)
