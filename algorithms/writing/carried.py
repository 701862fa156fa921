"""The columns in which centers carry the fields of their facilities and sites."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from qgis.core import QgsField
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from ..parameters.ranges import is_blank
from ..reading.layers.columns import coordinate_pairs
from ..reading.layers.values import PLAIN, as_text
from ..reading.sites import SiteLayer
from .fields import fields_of, unused_name
from .stale import GROUPS, OwnField, own_fields

SOURCE_KEY = "SOURCE_FID"  # a column named fid would be taken for a key, though its values repeat
CUT_LENGTHS = (10, 31)  # bytes that a Shapefile and MapInfo leave of a long name
NUMBERED = re.compile(r"_\d+$")


@dataclass
class Column:
    """One field of the output, and the fields that fill it, by the number of their layer."""

    field: QgsField
    parts: dict[int, OwnField]

    @property
    def stored(self) -> bool:
        """Whether an earlier run named it."""
        return any(each.stored for each in self.parts.values())

    def value(self, layer: int, row: int) -> Any:
        """A site's value, or None if its layer has no such field."""
        if (part := self.parts.get(layer)) is None:
            return None
        value = part.values[row]
        if part.field.type() == self.field.type():
            return value
        if is_blank(value):
            return None
        return _text(value) if _is_text(self.field) else self.field.convertCompatible(value)


def carried_columns(layers: list[SiteLayer], written: Iterable[str]) -> list[Column]:
    """The layers' own fields, under names that are none of those `written` before them."""
    owns, columns = [own_fields(layer) for layer in layers], list[Column]()
    reserved = _reserved([own for fields in owns for own in fields], written)
    for layer, fields in enumerate(owns):
        # A numbered name avoids the users' own, but not one that an earlier run gave this field.
        others = [own for each in owns for own in each if each is fields or not own.stored]
        avoided = [own.field.name() for own in others]
        # A field with a column of its very name goes first, so that no other takes that column.
        known = {column.field.name().casefold() for column in columns}
        for own in sorted(fields, key=lambda each: each.field.name().casefold() not in known):
            name = SOURCE_KEY if own.field.name().casefold() == "fid" else own.field.name()
            taken = [*reserved, *(column.field.name() for column in columns)]
            clashes = name.casefold() in map(str.casefold, taken)
            alike = [
                column
                for column in columns
                if layer not in column.parts and _same(column, own, name, renamed=clashes)
            ]
            if not _shared(alike, layer, own):
                free = unused_name(name, [*taken, *avoided]) if clashes else name
                columns.append(Column(_plain(own.field, free), {layer: own}))
    return columns


def _reserved(owns: list[OwnField], written: Iterable[str]) -> list[str]:
    """With those that would mislead whatever reads the centers next."""
    present = {own.field.name().casefold() for own in owns}
    lookalikes = [name for group in GROUPS if group <= present for name in group]
    # A spreadsheet of centers must have one position, and GDAL takes WKT for its geometry.
    beside = ["LON", "LAT", *(own.field.name() for own in owns if not own.stored)]
    positions = [beside[column] for pair in coordinate_pairs(beside) for column in pair]
    return [*written, *lookalikes, *positions, "WKT"]


def _same(column: Column, own: OwnField, name: str, *, renamed: bool) -> bool:
    """Whether they are one field, though an earlier run may have numbered or cut either name."""
    title = column.field.name()
    originals = [title, *(each.field.name() for each in column.parts.values())]
    return (
        name.casefold() in map(str.casefold, originals)
        or (column.stored and _became(name, title, renamed=renamed))
        or (own.stored and any(_became(each, name, renamed=each != title) for each in originals))
    )


def _became(name: str, stored: str, *, renamed: bool) -> bool:
    """Formats also turn punctuation, and some every accented letter, into underscores."""
    whole, stem = (
        re.compile(re.escape(each).replace("_", "[^a-z0-9]"), re.IGNORECASE | re.ASCII)
        for each in (stored, NUMBERED.sub("", stored).rstrip("_") or stored)
    )
    if whole.fullmatch(name) or (renamed and stem.fullmatch(name)):
        return True
    # A letter of two bytes may not have fitted.
    lengths = {len(stored.encode()), len(stored.encode()) + (not name.isascii())}
    full = any(cut in lengths and (renamed or len(name.encode()) > cut) for cut in CUT_LENGTHS)
    return full and bool(stem.match(name))


def _shared(alike: list[Column], layer: int, own: OwnField) -> bool:
    """Put the field into one of these columns, if any will do."""
    column = next((each for each in alike if _fits(own, each.field)), None)
    if column is None and alike and any(_retyped(part, own) for part in alike[-1].parts.values()):
        column = alike[-1]
        column.field = fields_of({column.field.name(): str}).at(0)
    if column is None:
        return False
    column.parts[layer], field = own, column.field
    if (field.length(), field.precision()) != (own.field.length(), own.field.precision()):
        field.setLength(0)  # no limit
        field.setPrecision(0)
    return True


def _fits(own: OwnField, field: QgsField) -> bool:
    """A column keeps its type, so that it can still be merged with the layer that it came from."""
    if own.field.type() == field.type():
        return True
    values = [value for value in own.values if not is_blank(value)]
    if _is_text(field) or _is_text(own.field):
        return not values
    there, back = (QgsField("", each.type()) for each in (field, own.field))
    try:
        return all(back.convertCompatible(there.convertCompatible(v)) == v for v in values)
    except ValueError:
        return False


def _retyped(one: OwnField, other: OwnField) -> bool:
    """Whether a format may have changed the type of one. Kept apart, they would pile up."""
    for stored, given in ((one, other), (other, one)):
        if stored.stored and not stored.field.isNumeric():
            return True
        if stored.stored and _is_text(given.field):  # some formats read “7” back as a number
            return all(is_blank(value) or PLAIN.fullmatch(value) for value in given.values)
    return False


def _plain(field: QgsField, name: str) -> QgsField:
    """Without its alias and constraints: here it may repeat, or be NULL."""
    return QgsField(
        name, field.type(), field.typeName(), field.length(), field.precision(), "", field.subType()
    )


def _is_text(field: QgsField) -> bool:
    return bool(field.type() == fields_of({"text": str}).at(0).type())


def _text(value: Any) -> str:
    if isinstance(value, (QDate, QDateTime, QTime)):
        return str(value.toString(Qt.DateFormat.ISODate))
    return as_text(value)
