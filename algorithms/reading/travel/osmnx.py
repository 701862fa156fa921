"""Translating the edges that OSMnx saves into OpenStreetMap's tags.

OSMnx merges the ways between two junctions into one edge. A tag on which they differ becomes a
list, which tells neither the order of its values nor how far each one holds. A tag that only
one of them has seems to hold for the whole edge.
"""

from __future__ import annotations

import re
from itertools import product

from .osm import Section, Tags

MARKER_FIELDS = ("u", "v", "osmid")  # These tell its edges from other layers with `highway`.
LIST = re.compile(r"\[(.+)\]|\(\d+:(.+)\)")  # It matches Python's, JSON's and GDAL's lists.
# A short bridge would keep homes off a whole merged street, and a few steps would slow a whole
# path. Unmerged edges are read the same way, so that both kinds of export give the same trips.
IGNORED_FIELDS = ("bridge", "tunnel")
CLASSES = {"steps": "footway"}


def translate(fields: Tags) -> list[Section]:
    """Return one section, made of a way for every combination of the listed values."""
    choices = {key: _split_list(text) for key, text in fields.items() if key not in IGNORED_FIELDS}
    choices["highway"] = [CLASSES.get(name, name) for name in choices.get("highway", [""])]
    return [Section(1, [Tags(zip(choices, values)) for values in product(*choices.values())])]


def _split_list(value: str) -> list[str]:
    if not (match := LIST.fullmatch(value)):
        return [value]
    return [item.strip(" '\"") for item in (match[1] or match[2]).split(",")]
