"""Carries the user's fields of facilities and other sites over to the layers of centers.

Fields of several layers share one output field if they have the same name and compatible values.
If an earlier run wrote a layer, its figures are left out and the names that it changed are
recognized, so fields do not pile up from run to run.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

from qgis.core import QgsField
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from ..parameters.ranges import is_blank
from ..reading.layers.coordinates import find_coordinate_pairs
from ..reading.layers.values import PLAIN_NUMBER, as_text
from ..reading.sites import SiteLayer
from .formats import MAPINFO, SHAPEFILE
from .schema import QT_TYPES, choose_free_name, is_taken

# The names below are those in saved layers, so they must stay even if later releases write others.
# A layer comes from an earlier run if it has all the fields of one of these sets.
SIGNATURES = (
    {"cluster_id", "center", "is_fixed", "mean_dist"},
    {"cluster_id", "center", "is_fixed", "max_dist"},
    {"center", "harm", "goes_to"},
)
ALWAYS_FILLED = ("is_fixed", "harm", "goes_to")  # A run fills one of these in every feature.
FIGURES = {"cluster_id", "center", "is_fixed", "points", "demand", "mean_dist", "max_dist", "sse"}
# A run writes each of these groups whole or not at all, so a lone CAPACITY or RANK is the user's.
OPTIONAL_FIGURES = (
    {"demand_old"},
    {"new_count"},
    {"harm", "goes_to"},
    {"x", "y", "lon", "lat"},
    {"capacity", "used"},
    {"rank", "gain"},
    {"is_own", "store_size", "won", "taken"},
    {"est_sales"},
)
# A format may add a field of such a name to number the features.
FORMAT_KEY = re.compile(r"(fid|ogc_fid|objectid|gml_id|id)(_\d+)*")
# A site's `fid` gets this name. Otherwise it would become the key, though its values may repeat.
SOURCE_KEY = "SOURCE_FID"
TEXT = QT_TYPES[str]


@dataclass(frozen=True)
class UserField:
    """A field that the user gave to a layer of facilities or other sites."""

    field: QgsField
    sites: range  # These are the layer's sites, numbered through all layers of sites.
    values: list[Any]
    from_earlier_run: bool  # If so, saving may have changed the field's name and type.


@dataclass
class CarriedField:
    """One field of the centers, and the user's fields that fill it."""

    field: QgsField
    sources: dict[int, UserField]  # The keys are indexes among the layers of sites.

    def get_value(self, site: int) -> Any:
        """Return the site's value in this field's type, or None if its layer lacks the field."""
        source = next((each for each in self.sources.values() if site in each.sites), None)
        if source is None:
            return None
        value = source.values[site - source.sites.start]
        if source.field.type() == self.field.type():
            return value
        if is_blank(value):
            return None
        if self.field.type() != TEXT:
            return self.field.convertCompatible(value)
        is_time = isinstance(value, (QDate, QDateTime, QTime))
        return value.toString(Qt.DateFormat.ISODate) if is_time else as_text(value)


def carry_fields(layers: list[SiteLayer], written: Iterable[str]) -> list[CarriedField]:
    """Merge the user's fields of all layers, under names that differ from those in `written`."""
    ends = [0, *accumulate(len(layer.names) for layer in layers)]
    by_layer = list(map(_read_user_fields, layers, map(range, ends, ends[1:])))
    given = [each.field.name() for each in chain(*by_layer) if not each.from_earlier_run]
    reserved = [*written, *_find_misleading_names(chain(*by_layer), given)]
    carried: list[CarriedField] = []
    for layer, fields in enumerate(by_layer):
        # A numbered name avoids the user's own names. It may be one that an earlier run gave in
        # another layer, since that is probably this very field.
        avoided = [*given, *(each.field.name() for each in fields)]
        # Fields with an exact match go first, so that no inexact match takes their output field.
        known = [each.field.name() for each in carried]
        for source in sorted(fields, key=lambda each: not is_taken(each.field.name(), known)):
            name = SOURCE_KEY if source.field.name().casefold() == "fid" else source.field.name()
            taken = [*reserved, *(each.field.name() for each in carried)]
            clashes = is_taken(name, taken)
            free = (each for each in carried if layer not in each.sources)
            matches = [each for each in free if _names_match(each, source, name, clashes=clashes)]
            if not _join_any(matches, layer, source):
                name = choose_free_name(name, [*taken, *avoided]) if clashes else name
                carried.append(CarriedField(_copy_type(source.field, name), {layer: source}))
    return carried


def _read_user_fields(layer: SiteLayer, sites: range) -> list[UserField]:
    """Return the layer's fields and their values, without an earlier run's figures."""
    names = [name.casefold() for name in layer.fields.names()]
    records = [feature.attributes() for feature in layer.features]
    generated = _find_generated_fields(names)
    filled = [index for index, name in enumerate(names) if generated and name in ALWAYS_FILLED]
    # A feature that was merged in or added by hand may have the user's value in a figure's field.
    by_run = [any(not is_blank(record[index]) for index in filled) for record in records]
    found = []
    for index, field in enumerate(layer.fields):
        values = [record[index] for record in records]
        if index in generated:
            values = [None if is_figure else value for value, is_figure in zip(values, by_run)]
            if all(map(is_blank, values)):
                continue
        found.append(UserField(field, sites, values, bool(generated)))
    return found


def _find_optional_figures(names: set[str]) -> set[str]:
    """Return those of the lower-case names that make up a whole group of optional figures."""
    return {name for group in OPTIONAL_FIGURES if group <= names for name in group}


def _find_generated_fields(names: list[str]) -> set[int]:
    """Return the indexes of the fields that a run, or the format that it saved in, has added."""
    present = set(names)
    if not any(signature <= present for signature in SIGNATURES):
        return set()
    figures = FIGURES & present if "is_fixed" in present else {"center"}
    indexes = set(map(names.index, figures | _find_optional_figures(present)))
    leading = set(range(min(indexes)))
    are_keys = all(FORMAT_KEY.fullmatch(names[index]) for index in leading)
    return indexes | leading if are_keys else indexes


def _find_misleading_names(fields: Iterable[UserField], given: list[str]) -> list[str]:
    """Return the names that a later reader of the centers would take for figures or geometry."""
    figures = _find_optional_figures({each.field.name().casefold() for each in fields})
    # A spreadsheet of centers must have only one position, and GDAL reads WKT as the geometry.
    names = ["LON", "LAT", *given]
    return [*figures, *(names[index] for index in chain(*find_coordinate_pairs(names))), "WKT"]


def _names_match(carried: CarriedField, source: UserField, name: str, *, clashes: bool) -> bool:
    """Return whether both are the same field, of which an earlier run may have renamed either."""
    current, sources = carried.field.name(), carried.sources.values()
    known = [current, *(each.field.name() for each in sources)]
    if is_taken(name, known):
        return True
    was_saved = any(each.from_earlier_run for each in sources)
    return (was_saved and _may_be_saved_as(name, current, clashes=clashes)) or (
        source.from_earlier_run
        and any(_may_be_saved_as(each, name, clashes=each != current) for each in known)
    )


def _may_be_saved_as(name: str, saved: str, *, clashes: bool) -> bool:
    """Return whether a field called `name` may be called `saved` in an earlier run's output.

    A name that `clashes` with another got a number, as in `id_2`. The format may then have cut it
    short or put underscores for some characters, and most have nowhere to record the original.
    """
    whole, unnumbered = (
        re.compile(re.escape(each).replace("_", "[^a-z0-9]"), re.IGNORECASE | re.ASCII)
        for each in (saved, re.sub(r"_\d+$", "", saved).rstrip("_") or saved)
    )
    if whole.fullmatch(name) or (clashes and unnumbered.fullmatch(name)):
        return True
    # The limits are in bytes. A cut name is a byte shorter if the next letter would take two.
    sizes = {len(saved.encode()), len(saved.encode()) + (not name.isascii())}
    limits = sizes & {SHAPEFILE.longest_name, MAPINFO.longest_name}
    was_cut = any(clashes or len(name.encode()) > limit for limit in limits)
    return was_cut and bool(unnumbered.match(name))


def _join_any(matches: list[CarriedField], layer: int, source: UserField) -> bool:
    """Add the source to one of the matching fields. Return False if none can hold its values."""
    target = next((each for each in matches if _can_hold(each.field, source)), None)
    if target is None:
        others = matches[-1].sources.values() if matches else ()
        if not any(_may_be_retyped(other, source) for other in others):
            return False
        target = matches[-1]
        target.field = QgsField(target.field.name(), TEXT)
    target.sources[layer], field = source, target.field
    if (field.length(), field.precision()) != (source.field.length(), source.field.precision()):
        field.setLength(0)  # Zero means no limit.
        field.setPrecision(0)
    return True


def _can_hold(field: QgsField, source: UserField) -> bool:
    """Return whether all the source's values fit the field's type unchanged.

    The type is never widened, so that the centers can be merged with the layer that it came from.
    """
    if source.field.type() == field.type():
        return True
    values = [value for value in source.values if not is_blank(value)]
    if TEXT in (field.type(), source.field.type()):
        return not values
    there, back = (QgsField("", each.type()) for each in (field, source.field))
    try:
        return all(back.convertCompatible(there.convertCompatible(v)) == v for v in values)
    except ValueError:
        return False


def _may_be_retyped(one: UserField, other: UserField) -> bool:
    """Return whether the two may differ in type only because an earlier run saved one of them."""
    for saved, original in ((one, other), (other, one)):
        if saved.from_earlier_run and not saved.field.isNumeric():
            return True
        if saved.from_earlier_run and original.field.type() == TEXT:
            # Some formats read the text “7” back as a number.
            return all(is_blank(text) or PLAIN_NUMBER.fullmatch(text) for text in original.values)
    return False


def _copy_type(field: QgsField, name: str) -> QgsField:
    """Copy a field without alias or constraints, since a center's value may repeat or be NULL."""
    size = field.length(), field.precision()
    return QgsField(name, field.type(), field.typeName(), *size, "", field.subType())
