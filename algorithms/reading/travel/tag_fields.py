"""Reading tags from a layer's fields, in whichever form its format keeps them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from qgis.core import QgsFields, QgsHstoreUtils
from qgis.PyQt.QtCore import QVariant

from ..layers.values import as_text
from .osm import Tags

OTHER_TAGS = "other_tags"  # GDAL keeps most tags of a .pbf in this one field.
SHAPEFILE_NAME, SHAPEFILE_TEXT = 10, 254  # A Shapefile cuts longer names and values short.


class TagReader:
    """Finds some keys among a layer's fields, and reads them from a feature's attributes."""

    def __init__(self, fields: QgsFields, keys: Sequence[str]) -> None:
        names = [name.lower() for name in fields.names()]
        self._keys = frozenset(keys)
        self.columns: dict[str, int] = {}
        for key in (*keys, OTHER_TAGS):
            # Many formats allow no colon in a field's name, and a Shapefile cuts the name short.
            whole = (key, key.replace(":", "_"))
            for name in (*whole, *(each[:SHAPEFILE_NAME] for each in whole)):
                if name in names and names.index(name) not in self.columns.values():
                    self.columns.setdefault(key, names.index(name))
        other = self.columns.get(OTHER_TAGS)
        self._is_shapefile = other is not None and fields.at(other).length() == SHAPEFILE_TEXT

    def read(self, texts: Sequence[str]) -> tuple[Tags, bool]:
        """Return the tags in the texts of the `columns`, and whether `other_tags` was cut short.

        A key that has a field of its own is always there, though it may be empty.
        """
        own = dict(zip(self.columns, texts))
        packed = own.pop(OTHER_TAGS, "")
        is_json = packed.startswith("{") and packed.endswith("}")
        others = json.loads(packed) if is_json else QgsHstoreUtils.parse(packed)
        tags = {key: as_text(value) for key, value in others.items() if key in self._keys}
        tags |= {key: text for key, text in own.items() if text or key not in tags}
        is_full = self._is_shapefile and len(packed.encode()) >= SHAPEFILE_TEXT
        is_truncated = is_full or not (is_json or packed.endswith('"') or not packed)
        return Tags((key, text.strip().lower()) for key, text in sorted(tags.items())), is_truncated


def to_texts(attributes: list[Any], columns: Sequence[int]) -> tuple[str, ...]:
    """Convert some of a feature's attributes to text. Lists and maps become JSON."""
    return tuple([_to_text(attributes[column]) for column in columns])


def _to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    # PyQt unwraps every QVariant but NULL. Most tags are NULL, and comparing with it is slow.
    if isinstance(value, QVariant):
        return ""
    is_nested = isinstance(value, (list, dict))
    return json.dumps(value, default=lambda _null: None) if is_nested else as_text(value)
