"""The lines of a road layer as they are drawn, each with the fields that matter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from qgis.core import QgsFields, QgsGeometry, QgsProcessingException, QgsWkbTypes

from ....core.arrays import Floats
from ....core.progress import Progress
from ....i18n import tr
from ...inputs import RoadsInput
from ...wording import amount
from ..frame import WKB_HEADER
from ..geometries import flat
from ..layers.sources import Source
from .fields import TagReader, to_texts
from .osm import Tags
from .schemas import FIELDS

VERTEX = 16  # bytes
# Of a line's length. Fractions are measured on a sphere here, which errs by less than this.
SAME_SPOT = 0.005


class Attributes(NamedTuple):
    """All that matters of a line's fields. Many lines have the same."""

    fields: tuple[tuple[str, str], ...]
    is_cut: bool  # whether its format has cut some tags off
    direction: str  # in the user's own fields
    speed: str

    @property
    def tags(self) -> Tags:
        """The fields, to look up."""
        return Tags(self.fields)


@dataclass
class DrawnLines:
    """For each line, the x and y of its vertices, its feature's id and its attributes."""

    shapes: list[bytes] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    attributes: list[Attributes] = field(default_factory=list)

    def add(self, shape: bytes, feature_id: int, attributes: Attributes) -> None:
        """Append a line."""
        self.shapes.append(shape)
        self.ids.append(feature_id)
        self.attributes.append(attributes)


class AttributeReader:
    """Reads the attributes of features with these fields."""

    def __init__(self, fields: QgsFields, own_columns: Sequence[int | None] = (None, None)) -> None:
        """`own_columns` are those of the user's direction field and speed field."""
        self.tags = TagReader(fields, FIELDS)
        self._own = own_columns
        self.columns = [*self.tags.columns.values(), *(c for c in own_columns if c is not None)]
        self._distinct: dict[Attributes, Attributes] = {}
        self._parse = lru_cache(maxsize=4096)(self._parse_texts)

    def read(self, values: list[Any]) -> Attributes:
        """From the values of all a feature's fields. Equal attributes share one object."""
        return self._parse(to_texts(values, self.columns))

    def _parse_texts(self, texts: tuple[str, ...]) -> Attributes:
        tags, is_cut = self.tags.read(texts)
        by_column = dict(zip(self.columns, texts))
        direction, speed = ("" if each is None else by_column[each].strip() for each in self._own)
        found = Attributes(tuple(tags.items()), is_cut, direction, speed.lower())
        return self._distinct.setdefault(found, found)


def read_lines(source: Source, wanted: RoadsInput, progress: Progress) -> DrawnLines:
    """Every line of the layer."""
    own_columns = source.column(wanted.direction_field), source.column(wanted.speed_field)
    reader, drawn, segments = AttributeReader(source.fields, own_columns), DrawnLines(), 0
    for batch in source.batches(reader.columns, progress):
        for feature in batch:
            attributes = reader.read(feature.attributes())
            for shape in list_lines(feature.geometry()):
                drawn.add(shape, feature.id(), attributes)
                segments += len(shape) // VERTEX - 1
        check_size(source, segments)
    return drawn


def list_lines(geometry: QgsGeometry) -> Iterator[bytes]:
    """The x and y of each line in a geometry, with curves made straight."""
    if geometry.wkbType() == QgsWkbTypes.Type.LineString:
        if shape := geometry.asWkb().data()[WKB_HEADER:]:
            yield shape
    elif not geometry.isEmpty():
        for part in geometry.constParts():
            if part.dimension() == 1:
                yield from list_lines(flat(part))


def to_vertices(shapes: Iterable[bytes]) -> Floats:
    """The (v, 2) vertices of some lines, one line after the other."""
    return np.frombuffer(b"".join(shapes)).reshape(-1, 2)


def cut_line(shape: bytes, ends: Sequence[float], *, in_degrees: bool) -> Iterator[bytes]:
    """The parts of a line that end at these fractions of its length on the ground."""
    xy = to_vertices([shape])
    scale = (np.cos(np.radians(xy[0, 1])), 1) if in_degrees else (1, 1)
    marks = np.append(0, np.cumsum(np.hypot(*(np.diff(xy, axis=0) * scale).T)))
    cuts = np.array([0, *ends]) * marks[-1]
    # A cut is mostly meant for a junction, and must not close the road just past it.
    nearest = marks[np.abs(marks - cuts[:, None]).argmin(axis=1)]
    cuts = np.where(np.abs(nearest - cuts) <= SAME_SPOT * marks[-1], nearest, cuts)
    points = np.column_stack([np.interp(cuts, marks, column) for column in xy.T])
    for part in range(len(ends)):
        inner = xy[(cuts[part] < marks) & (marks < cuts[part + 1])]
        yield np.vstack([points[part], inner, points[part + 1]]).tobytes()


def check_size(source: Source, segments: int) -> None:
    """Refuse a road layer above the limit."""
    if segments > source.most:
        raise QgsProcessingException(
            tr(
                "Layer “{layer}” has more than {most} segments, which is the limit. Cut it to the "
                "study area with “Extract/clip by extent”, or filter out the smallest ways.",
                layer=source.name,
                most=amount(source.most),
            )
        )
