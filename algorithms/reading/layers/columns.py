"""Which columns of a table hold longitude and latitude, judged by their names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ....i18n import tr
from ...wording import quoted

LONGITUDE = {"lon", "lng", "long", "longitude", "boylam"}
LATITUDE = {"lat", "latitude", "enlem"}


def coordinate_pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    """The columns of longitude and latitude whose names agree otherwise, as `stop_lon` and
    `stop_lat` do. Where some need no other word, only those."""
    rests = [(_rest(name, LONGITUDE), _rest(name, LATITUDE)) for name in names]
    pairs = [
        (lon, lat)
        for lon, (rest, _) in enumerate(rests)
        if rest is not None
        for lat, (_, other) in enumerate(rests)
        if rest == other
    ]
    return [(lon, lat) for lon, lat in pairs if not rests[lon][0]] or pairs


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


def _rest(name: str, terms: set[str]) -> list[str] | None:
    """The other words of a name that has one of the terms."""
    words = _words(name)
    rest = [word for word in words if word not in terms]
    return rest if len(rest) < len(words) else None
