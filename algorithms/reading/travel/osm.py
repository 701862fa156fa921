"""What OpenStreetMap's tags say about a way, for driving, walking and cycling."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ...questions import Mode

Tags = Mapping[str, str]
Directions = tuple[bool, bool]  # whether a line may be used as it is drawn, and against that
BOTH, FORWARD, BACKWARD, CLOSED = (True, True), (True, False), (False, True), (False, False)

MODE_SPEEDS = (50, 5, 15)  # km/h, for driving, walking and cycling
# The same for each class of way, 0 where the mode may not use it. Driving speeds are those of
# an ordinary day with its junctions, and so under the usual limits.
CLASS_SPEEDS = {
    "motorway": (100, 0, 0),
    "motorway_link": (60, 0, 0),
    "trunk": (70, 5, 15),
    "trunk_link": (45, 5, 15),
    "primary": (50, 5, 15),
    "primary_link": (40, 5, 15),
    "secondary": (45, 5, 15),
    "secondary_link": (35, 5, 15),
    "tertiary": (40, 5, 15),
    "tertiary_link": (30, 5, 15),
    "unclassified": (30, 5, 15),
    "residential": (30, 5, 15),
    "road": (30, 5, 15),
    "unknown": (30, 5, 15),  # Geofabrik's word for "road"
    "service": (15, 5, 15),
    "living_street": (10, 5, 10),
    "track": (0, 5, 10),
    "cycleway": (0, 5, 15),
    "path": (0, 5, 10),
    "pedestrian": (0, 5, 5),
    "footway": (0, 5, 0),
    "bridleway": (0, 5, 0),
    "corridor": (0, 5, 0),
    "platform": (0, 5, 0),
    "steps": (0, 3, 0),
}
# For each mode, the tags that grant or deny access. The first that is there decides.
ACCESS = (("motorcar", "motor_vehicle", "vehicle"), ("foot",), ("bicycle", "vehicle"))
DENIED = ("no", "private", "agricultural", "forestry", "military", "use_sidepath")
GRANTED = ("yes", "designated", "permissive")
NO = ("", "no", "f", "false", "0")
ONE_WAY = {
    **dict.fromkeys(("yes", "true", "1", "f"), FORWARD),  # Geofabrik writes F, T and B
    **dict.fromkeys(("-1", "reverse", "t"), BACKWARD),
    **dict.fromkeys(("no", "false", "0", "alternating", "b"), BOTH),
    "reversible": CLOSED,  # one way at a time for hours, so no trip can count on it
}
CLASS_KEYS = ("highway", "fclass")
KEYS = (
    *CLASS_KEYS,
    *("oneway", "oneway:bicycle", "junction", "maxspeed", "bridge", "tunnel", "access"),
    *dict.fromkeys(key for keys in ACCESS for key in keys),
)
KILOMETRES = {"": 1, "km/h": 1, "kmh": 1, "kph": 1, "mph": 1.609344, "knots": 1.852}
SPEED = re.compile(rf"(\d+(?:[.,]\d+)?) *({'|'.join(KILOMETRES)})")


def class_of(tags: Tags) -> str:
    """Such as "residential". Geofabrik adds a track's grade, and a few ways list two classes."""
    return re.split("_grade|;", tags["highway"] or tags["fclass"])[0]


def class_speed(tags: Tags, mode: Mode) -> float:
    """The usual speed on this way, or 0 if the mode may not use it."""
    speeds = CLASS_SPEEDS.get(class_of(tags))
    access = next(filter(None, (tags[key] for key in (*ACCESS[mode], "access"))), "")
    if speeds is None or access in DENIED:
        return 0
    # A footway may be open to bicycles and a track to cars, but only a tag for them says so.
    granted = any(tags[key] in GRANTED for key in ACCESS[mode])
    return speeds[mode] or granted * min(MODE_SPEEDS[mode], CLASS_SPEEDS["service"][mode])


def one_way(tags: Tags, mode: Mode) -> tuple[str, Directions]:
    """The tag that gives the way's direction, and what holds if that says nothing."""
    if mode is Mode.WALKING:
        return "", BOTH
    implied = class_of(tags) == "motorway" or tags["junction"] in ("roundabout", "circular")
    own = tags["oneway:bicycle"] if mode is Mode.CYCLING else ""
    return own or tags["oneway"], FORWARD if implied else BOTH


def has_frontage(tags: Tags) -> bool:
    """Whether one can step onto the way from beside it."""
    raised_or_sunk = tags["bridge"] not in NO or tags["tunnel"] not in NO
    return not (raised_or_sunk or class_of(tags).startswith("motorway"))


def speed_of(text: str) -> float:
    """In km/h. 0 for what is no single speed, such as "none", "DE:urban" or "50;70"."""
    match = SPEED.fullmatch(text)
    return float(match[1].replace(",", ".")) * KILOMETRES[match[2]] if match else 0
