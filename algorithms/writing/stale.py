"""Telling a layer's own fields from those that an earlier run wrote.

The names here are those in stored layers, so they outlast any change to what is written today.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from qgis.core import QgsField

from ..parameters.ranges import is_blank
from ..reading.sites import SiteLayer

# A layer is an earlier run's if it has all the fields of one of these.
MARKS = (
    {"cluster_id", "center", "is_fixed", "mean_dist"},
    {"cluster_id", "center", "is_fixed", "max_dist"},
    {"center", "harm", "goes_to"},
)
ALWAYS_FILLED = ("is_fixed", "harm", "goes_to")  # one of them, in every row that a run wrote
CENTER = {"cluster_id", "center", "is_fixed", "points", "demand", "mean_dist", "max_dist", "sse"}
# Each group is written whole, so a lone CAPACITY or RANK is the user's.
GROUPS = (
    {"demand_old"},
    {"new_count"},
    {"harm", "goes_to"},
    {"x", "y", "lon", "lat"},
    {"capacity", "used"},
    {"rank", "gain"},
)
ROW_NUMBER = re.compile(r"(fid|ogc_fid|objectid|gml_id|id)(_\d+)*")  # that a format puts first


@dataclass(frozen=True)
class OwnField:
    """A field of facilities or sites, with a value for each."""

    field: QgsField
    values: list[Any]
    stored: bool  # whether it comes from an earlier run, whose format may have changed it


def own_fields(layer: SiteLayer) -> list[OwnField]:
    """All but an earlier run's figures."""
    names = [name.casefold() for name in layer.fields.names()]
    rows = [feature.attributes() for feature in layer.features]
    stale = _stale(names)
    marks = [index for index, name in enumerate(names) if stale and name in ALWAYS_FILLED]
    # Rows that were merged in or added by hand may have values of their own under our names.
    ours = [any(not is_blank(row[index]) for index in marks) for row in rows]
    found = []
    for index, field in enumerate(layer.fields):
        values = [row[index] for row in rows]
        if index in stale:
            values = [None if old else value for value, old in zip(values, ours)]
            if all(map(is_blank, values)):
                continue
        found.append(OwnField(field, values, bool(stale)))
    return found


def _stale(names: list[str]) -> set[int]:
    """The columns that a run, or the format that it wrote, added to this layer."""
    present = set(names)
    if not any(mark <= present for mark in MARKS):
        return set()
    written = CENTER & present if "is_fixed" in present else {"center"}
    written = written.union(*(group for group in GROUPS if group <= present))
    columns = set(map(names.index, written))
    leading = names[: min(columns)]
    if all(map(ROW_NUMBER.fullmatch, leading)):
        columns.update(range(len(leading)))
    return columns
