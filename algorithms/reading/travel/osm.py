"""OpenStreetMap's tags. They are the common language into which other sources are translated."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...inputs import Mode


class Tags(dict[str, str]):
    """Keys and values in lower case. A tag that is not there reads as an empty text."""

    def __missing__(self, key: str) -> str:
        return ""


class Section(NamedTuple):
    """A part of a line. It begins where the one before it ends."""

    end: float  # as a fraction of the line's length
    ways: Sequence[Tags]  # several if they were merged, and the source does not say where


CLASS_KEYS = ("highway", "fclass")  # fields that mark a layer of roads among a file's layers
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
# Ways that people travel on, though they need no `highway`.
OTHER_CLASSES = {("man_made", "pier"): "pier", ("railway", "platform"): "platform"}
FERRY = "ferry"

KILOMETRES = {"": 1, "km/h": 1, "kmh": 1, "kph": 1, "mph": 1.609344, "knots": 1.852}
SPEED = re.compile(rf"(\d+(?:[.,]\d+)?) *({'|'.join(KILOMETRES)})")
ZONE = re.compile(r"[a-z-]+:(?:zone:?(\d+)|urban)")  # such as "de:zone30" or "ro:urban"
URBAN_LIMIT = 50  # km/h, in most countries
CLOCK = re.compile(r"(\d+):(\d\d?)(?::(\d\d))?")
ISO_DURATION = re.compile(r"pt(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?")


def translate(fields: Tags) -> list[Section]:
    """One way from end to end, with the tags as they are."""
    return [Section(1, [fields])]


def get_class(tags: Tags) -> str:
    """Such as "residential", "pier" or "ferry". Of the few ways that list two, the first."""
    if tags["route"] == FERRY:
        return FERRY
    others = (name for (key, value), name in OTHER_CLASSES.items() if tags[key] == value)
    return tags["highway"].partition(";")[0] or next(others, "")


def is_set(value: str) -> bool:
    """Whether a tag such as `bridge` holds. Any value but a no says that it does."""
    return value not in ("", "no", "f", "false", "0")


def parse_speed(text: str) -> float:
    """In km/h. 0 for what is no single speed, such as "none" or "50;70"."""
    match = SPEED.fullmatch(text)
    return float(match[1].replace(",", ".")) * KILOMETRES[match[2]] if match else 0


def parse_limit(text: str) -> float:
    """A `maxspeed` in km/h, which may also name an urban zone. 0 if it gives no single limit."""
    zone = ZONE.fullmatch(text)
    return float(zone[1] or URBAN_LIMIT) if zone else parse_speed(text)


def parse_duration(text: str) -> float:
    """The minutes in "25", "1:30", "01:30:00" or "pt1h30m". 0 for anything else."""
    if match := CLOCK.fullmatch(text) or ISO_DURATION.fullmatch(text):
        hours, minutes, seconds = (int(each or 0) for each in match.groups())
        return 60 * hours + minutes + seconds / 60
    return int(text) if text.isdecimal() else 0
