"""Reading the lines of a road layer, each with the attributes that bear on travel.

Each line's vertices are kept as a blob, the bytes of their x and y, which is cheap to store.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from qgis.core import QgsFields, QgsGeometry, QgsHstoreUtils, QgsWkbTypes
from qgis.PyQt.QtCore import QVariant

from ....core.arrays import Floats
from ....core.geometry.sampling import LINE
from ....core.progress import Progress
from ...messages.wording import amount
from ...parameters.inputs import RoadsInput
from ..geometries import WKB_HEADER, extract_parts
from ..layers.sources import Source
from ..layers.values import as_text
from .osm import OTHER_TAGS, Tags
from .schemas import FIELDS

VERTEX_BYTES = 16
# A cut snaps to a vertex within this share of the line's length. Lengths are measured on a sphere
# here, so without it a cut that is meant for a junction could close the road just past it.
CUT_TOLERANCE = 0.005
SHAPEFILE_NAME, SHAPEFILE_TEXT = 10, 254  # A Shapefile cuts longer names and values short.


class Attributes(NamedTuple):
    """The values of a line that bear on travel. Many lines have equal ones."""

    fields: tuple[tuple[str, str], ...]
    is_truncated: bool  # Whether the file's format has cut some tags off.
    direction: str  # The value of the direction field that the user named.
    speed: str  # The value of the speed field that the user named.

    @property
    def tags(self) -> Tags:
        return Tags(self.fields)


@dataclass
class RoadLines:
    """The blob, the feature id and the attributes of each line."""

    keys: set[str]  # The tags for which the layer has a field.
    blobs: list[bytes] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    attributes: list[Attributes] = field(default_factory=list)

    def add(self, blob: bytes, feature_id: int, attributes: Attributes) -> None:
        self.blobs.append(blob)
        self.ids.append(feature_id)
        self.attributes.append(attributes)


class AttributeReader:
    """Reads the `Attributes` of features, and parses each distinct set of values only once."""

    def __init__(
        self, fields: QgsFields, user_columns: Sequence[int | None] = (None, None)
    ) -> None:
        """`user_columns` are those of the user's direction field and speed field."""
        self.tags = TagReader(fields, FIELDS)
        self._user_columns = user_columns
        self.columns = [*self.tags.columns.values(), *(c for c in user_columns if c is not None)]
        self._distinct: dict[Attributes, Attributes] = {}
        self._parse = lru_cache(maxsize=4096)(self._parse_texts)

    def read(self, values: list[Any]) -> Attributes:
        """Read the attributes from all of a feature's values. Equal attributes share one object."""
        return self._parse(to_texts(values, self.columns))

    def _parse_texts(self, texts: tuple[str, ...]) -> Attributes:
        tags, is_truncated = self.tags.read(texts)
        by_column = dict(zip(self.columns, texts))
        direction, speed = (
            "" if each is None else by_column[each].strip() for each in self._user_columns
        )
        found = Attributes(tuple(tags.items()), is_truncated, direction, speed.lower())
        return self._distinct.setdefault(found, found)


def read_lines(source: Source, wanted: RoadsInput, progress: Progress) -> RoadLines:
    """Read every line of the layer, whether or not the mode of travel may use it."""
    user_columns = source.column(wanted.direction_field), source.column(wanted.speed_field)
    reader = AttributeReader(source.fields, user_columns)
    lines, segments = RoadLines(set(reader.tags.columns)), 0
    for batch in source.batches(reader.columns, progress, reuse_features=True):
        for feature in batch:
            attributes = reader.read(feature.attributes())
            for blob in list_lines(feature.geometry()):
                lines.add(blob, feature.id(), attributes)
                segments += len(blob) // VERTEX_BYTES - 1
        check_size(source, segments)
    return lines


def list_lines(geometry: QgsGeometry) -> Iterator[bytes]:
    """Yield the blob of each line in a geometry, with curves replaced by segments."""
    is_simple = geometry.wkbType() == QgsWkbTypes.Type.LineString
    for line in (geometry,) if is_simple else extract_parts(geometry, LINE):
        if blob := line.asWkb().data()[WKB_HEADER.size :]:
            yield blob


def to_vertices(blobs: Iterable[bytes]) -> Floats:
    """Return the (v, 2) vertices of some blobs, one line after the other."""
    return np.frombuffer(b"".join(blobs)).reshape(-1, 2)


def cut_line(blob: bytes, ends: Sequence[float], *, in_degrees: bool) -> Iterator[bytes]:
    """Yield the parts of a line that end at these fractions of its length on the ground."""
    xy = to_vertices([blob])
    scale = (np.cos(np.radians(xy[0, 1])), 1) if in_degrees else (1, 1)
    along = np.append(0, np.cumsum(np.hypot(*(np.diff(xy, axis=0) * scale).T)))
    cuts = np.array([0, *ends]) * along[-1]
    nearest = along[np.abs(along - cuts[:, None]).argmin(axis=1)]
    cuts = np.where(np.abs(nearest - cuts) <= CUT_TOLERANCE * along[-1], nearest, cuts)
    points = np.column_stack([np.interp(cuts, along, column) for column in xy.T])
    for part in range(len(ends)):
        inner = xy[(cuts[part] < along) & (along < cuts[part + 1])]
        yield np.vstack([points[part], inner, points[part + 1]]).tobytes()


def check_size(source: Source, segments: int) -> None:
    if segments > source.most:
        raise source.build_refusal(
            "Layer “{layer}” has more than {most} segments, which is the limit. Cut it to the "
            "study area with “Extract/clip by extent”, or filter out the smallest ways.",
            most=amount(source.most),
        )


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
