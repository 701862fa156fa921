"""Which columns of a table hold longitude and latitude, judged by their names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Callable

from ....i18n import tr
from ...wording import quoted

LONGITUDE = {"lon", "lng", "long", "longitude", "boylam"}
LATITUDE = {"lat", "latitude", "enlem"}

Rests = set[tuple[str, ...]]  # what may be left of a column's name without such a term


def coordinate_pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    """The columns of longitude and latitude whose names agree otherwise.

    Plain names come first, then those with other words, such as `stop_lon` and `stop_lat`, and
    last those whose words run together, such as the US Census Bureau's `INTPTLON` and `INTPTLAT`.
    """
    pairs = _pairs_by(_other_words, names)
    plain = [(lon, lat) for lon, lat in pairs if _other_words(names[lon], LONGITUDE) == {()}]
    return plain or pairs or _pairs_by(_other_letters, names)


def why_no_coordinates(layer: str, names: Sequence[str]) -> str:
    """The refusal of a table whose columns do not give one position."""
    if pairs := coordinate_pairs(names):
        return tr(
            "Table “{layer}” has several columns of longitude or latitude: {columns}. Keep one "
            "pair, or choose one with “Create points layer from table”.",
            layer=layer,
            columns=quoted([names[column] for column in sorted(set(sum(pairs, ())))]),
        )
    if {"x", "y"} <= {word for name in names for word in _words(name)} and not misread(names):
        return tr(
            "Table “{layer}” has columns x and y, which is ambiguous: they could be in any CRS. "
            "If they are longitude and latitude, name them lon and lat. Otherwise run “Create "
            "points layer from table”, or give qgis_process "
            "delimitedtext://file:///path/to/file.csv?xField=x&yField=y&crs=EPSG:…",
            layer=layer,
        )
    return tr(
        "“{layer}” is a table without geometry, and without columns named like lon and lat. "
        "{cause}",
        layer=layer,
        cause=misread(names) or first_line(names),
    )


def misread(names: Sequence[str]) -> str:
    """The cause, if a whole header was taken for one column's name."""
    for name in names:
        if found := re.search(r"[;\t|]|,(?! )", name):
            return tr(
                "It was read with the wrong separator: the header “{header}” is separated by "
                "{separator}.",
                header=name,
                separator=tr("tabs") if found[0] == "\t" else f"“{found[0]}”",
            )
    return ""


def first_line(names: Sequence[str]) -> str:
    """What was taken for the header."""
    return tr(
        "Its first line gives the columns {columns}. If that is not the header, delete the title "
        "or the empty lines above the header.",
        columns=quoted(names or [""]),
    )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _pairs_by(
    rest_of: Callable[[str, set[str]], Rests], names: Sequence[str]
) -> list[tuple[int, int]]:
    lons, lats = (
        {column: rests for column, name in enumerate(names) if (rests := rest_of(name, terms))}
        for terms in (LONGITUDE, LATITUDE)
    )
    return [(lon, lat) for lon in lons for lat in lats if lons[lon] & lats[lat]]


def _other_words(name: str, terms: set[str]) -> Rests:
    """The other words of a name that has one of the terms as a word."""
    words = _words(name)
    rest = tuple(word for word in words if word not in terms)
    return {rest} if len(rest) < len(words) else set()


def _other_letters(name: str, terms: set[str]) -> Rests:
    """What stands before and after each term that is part of a name."""
    name = name.lower()
    return {name.rpartition(term)[::2] for term in terms if term in name}
