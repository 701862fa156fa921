"""OpenStreetMap's tags. They are the common language into which other sources are translated."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...parameters.inputs import Mode


class Tags(dict[str, str]):
    """Keys and values in lower case. A tag that is not there reads as an empty text."""

    def __missing__(self, key: str) -> str:
        return ""


class Section(NamedTuple):
    """A part of a line. It begins where the one before it ends."""

    end: float  # This is a fraction of the line's length.
    ways: Sequence[Tags]  # There are several if the source merged ways and does not say where.


OTHER_TAGS = "other_tags"  # GDAL keeps most tags of a .pbf in this one field.
CLASS_KEYS = ("highway", "fclass")  # In a file with several layers, these fields mark the roads.
# For each mode, the keys that grant or deny access to it, the most specific first.
MODE_KEYS = {
    Mode.DRIVING: ("motorcar", "motor_vehicle", "vehicle"),
    Mode.WALKING: ("foot",),
    Mode.CYCLING: ("bicycle", "vehicle"),
}
ACCESS_KEYS = (*dict.fromkeys(key for keys in MODE_KEYS.values() for key in keys), "access")
CYCLEWAY_KEYS = ("cycleway", "cycleway:left", "cycleway:right", "cycleway:both")
SURFACE_KEYS = ("surface", "smoothness", "tracktype")
HEADINGS = ("forward", "backward")
WAY_KEYS = (
    *("highway", "route", "man_made", "railway", "service", "junction", "bridge", "tunnel"),
    *("oneway", "maxspeed", "duration", "motorroad", "impassable"),
    *ACCESS_KEYS,
    *SURFACE_KEYS,
    *CYCLEWAY_KEYS,
    *(f"oneway:{key}" for key in ACCESS_KEYS),
    *(f"{key}:oneway" for key in CYCLEWAY_KEYS),
    *(f"{key}:{heading}" for key in (*ACCESS_KEYS, "maxspeed") for heading in HEADINGS),
)
NODE_KEYS = ("barrier", "bollard", "locked", *ACCESS_KEYS)
# People travel on these ways, though they need no `highway` tag.
OTHER_CLASSES = {("man_made", "pier"): "pier", ("railway", "platform"): "platform"}
FERRY = "ferry"

KMH_PER_UNIT = {"": 1, "km/h": 1, "kmh": 1, "kph": 1, "mph": 1.609344, "knots": 1.852}
SPEED = re.compile(rf"(\d+(?:[.,]\d+)?) *({'|'.join(KMH_PER_UNIT)})")
ZONE = re.compile(r"[a-z-]+:(?:zone:?(\d+)|urban)")  # It matches "de:zone30" and "ro:urban".
URBAN_LIMIT = 50  # Most countries allow this many km/h in towns.
CLOCK = re.compile(r"(\d+):(\d\d?)(?::(\d\d))?")
ISO_DURATION = re.compile(r"pt(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?")


def translate(fields: Tags) -> list[Section]:
    """Return one section, since these fields are OpenStreetMap's tags already."""
    return [Section(1, [fields])]


def get_class(tags: Tags) -> str:
    """Return a way's class, such as "residential", "pier" or "ferry". Of two, the first counts."""
    if tags["route"] == FERRY:
        return FERRY
    others = (name for (key, value), name in OTHER_CLASSES.items() if tags[key] == value)
    return tags["highway"].partition(";")[0] or next(others, "")


def is_set(value: str) -> bool:
    """Tell whether a tag such as `bridge` holds. Any value but a no says that it does."""
    return value not in ("", "no", "f", "false", "0")


def parse_speed(text: str) -> float:
    """Return a speed in km/h, or 0 for what is no single speed, such as "none" or "50;70"."""
    match = SPEED.fullmatch(text)
    return float(match[1].replace(",", ".")) * KMH_PER_UNIT[match[2]] if match else 0


def parse_limit(text: str) -> float:
    """Return a `maxspeed` in km/h, or 0 if it gives no single limit. It may name an urban zone."""
    zone = ZONE.fullmatch(text)
    return float(zone[1] or URBAN_LIMIT) if zone else parse_speed(text)


def parse_duration(text: str) -> float:
    """Return the minutes in "25", "1:30", "01:30:00" or "pt1h30m", and 0 for anything else."""
    if match := CLOCK.fullmatch(text) or ISO_DURATION.fullmatch(text):
        hours, minutes, seconds = (int(each or 0) for each in match.groups())
        return 60 * hours + minutes + seconds / 60
    return int(text) if text.isdecimal() else 0
