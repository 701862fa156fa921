"""Separates the user's fields from the figures in a layer of centers that an earlier run wrote.

The names here are those in saved layers, so they must stay even if later releases write others.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qgis.core import QgsField

from ..parameters.ranges import is_blank
from ..reading.sites import SiteLayer
from .field_names import is_format_key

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
)


@dataclass(frozen=True)
class UserField:
    """A field that the user gave to a layer of facilities or other sites."""

    field: QgsField
    sites: range  # These are the layer's sites, numbered through all layers of sites.
    values: list[Any]
    from_earlier_run: bool  # If so, saving may have changed the field's name and type.


def read_user_fields(layer: SiteLayer, sites: range) -> list[UserField]:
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


def find_optional_figures(names: set[str]) -> set[str]:
    """Return those of the lower-case names that make up a whole group of optional figures."""
    return {name for group in OPTIONAL_FIGURES if group <= names for name in group}


def _find_generated_fields(names: list[str]) -> set[int]:
    """Return the indexes of the fields that a run, or the format that it saved in, has added."""
    present = set(names)
    if not any(signature <= present for signature in SIGNATURES):
        return set()
    figures = FIGURES & present if "is_fixed" in present else {"center"}
    indexes = set(map(names.index, figures | find_optional_figures(present)))
    leading = names[: min(indexes)]
    return indexes.union(range(len(leading))) if all(map(is_format_key, leading)) else indexes
