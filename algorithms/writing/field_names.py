"""How a field's name changes when it is saved, and how a changed name is recognized later.

A name that clashes gets a number, as in `id_2`. A format may then cut it short, or replace some
of its characters with underscores. Most formats have nowhere to record the original name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import count

from .formats import MAPINFO, SHAPEFILE

NUMBER = re.compile(r"_\d+$")
FORMAT_KEY = re.compile(r"(fid|ogc_fid|objectid|gml_id|id)(_\d+)*", re.IGNORECASE)


def is_taken(name: str, taken: Iterable[str]) -> bool:
    """Return whether the name is among the others, in any case."""
    return name.casefold() in map(str.casefold, taken)


def choose_free_name(name: str, taken: Iterable[str], longest: int = 63) -> str:
    """Number the name, if needed to make it differ from `taken` in its first `longest` letters."""
    taken = [each[:longest] for each in taken]
    options = (name[: longest - len(f"_{n}")] + f"_{n}" if n > 1 else name for n in count(1))
    return next(option for option in options if not is_taken(option, taken))


def is_format_key(saved: str) -> bool:
    """Return whether a format may have added a field of this name to number the features."""
    return bool(FORMAT_KEY.fullmatch(saved))


def may_be_saved_as(name: str, saved: str, *, clashes: bool) -> bool:
    """Return whether a field called `name` may be called `saved` in an earlier run's output.

    The earlier run numbered the name only if it `clashes` with another.
    """
    whole, unnumbered = (
        re.compile(re.escape(each).replace("_", "[^a-z0-9]"), re.IGNORECASE | re.ASCII)
        for each in (saved, NUMBER.sub("", saved).rstrip("_") or saved)
    )
    if whole.fullmatch(name) or (clashes and unnumbered.fullmatch(name)):
        return True
    # The limits are in bytes. A cut name is a byte shorter if the next letter would take two.
    sizes = {len(saved.encode()), len(saved.encode()) + (not name.isascii())}
    limits = sizes & {SHAPEFILE.longest_name, MAPINFO.longest_name}
    was_cut = any(clashes or len(name.encode()) > limit for limit in limits)
    return was_cut and bool(unnumbered.match(name))
