"""Who may use a way or pass a barrier node, and in which direction, by OpenStreetMap's tags.

The meaning of the tags is that of the OpenStreetMap wiki. Where it leaves a choice, these rules
mostly make the one that the OSRM and Valhalla routers do.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

from ...parameters.inputs import Mode
from . import osm
from .osm import Tags
from .speeds import CLASS_SPEEDS

Directions = tuple[bool, bool]  # Whether a line is open from its first vertex, and from its last.
BOTH, FORWARD, BACKWARD, NEITHER = (True, True), (True, False), (False, True), (False, False)
ONE_WAY = {
    **dict.fromkeys(("yes", "y", "true", "1", "ft"), FORWARD),
    **dict.fromkeys(("-1", "reverse", "tf"), BACKWARD),
    **dict.fromkeys(("no", "false", "0", "alternating"), BOTH),
    "reversible": NEITHER,  # It runs one way for hours at a time, so no trip can count on it.
}


class Access(IntEnum):
    """Who may pass, ordered from nobody to everybody."""

    NO = 0
    PRIVATE = 1  # Only those who live or work there may pass.
    DESTINATION = 2  # Anyone may pass whose trip begins or ends there.
    YES = 3


ACCESS_VALUES = {
    **dict.fromkeys(("yes", "designated", "permissive", "public", "dismount"), Access.YES),
    **dict.fromkeys(
        ("destination", "customers", "delivery", "permit", "residents"), Access.DESTINATION
    ),
    "private": Access.PRIVATE,
    **dict.fromkeys(("no", "agricultural", "forestry", "military", "restricted"), Access.NO),
    **dict.fromkeys(("emergency", "psv", "bus", "taxi", "use_sidepath"), Access.NO),
}
# These classes carry nobody, whatever their access tags say.
UNUSABLE_CLASSES = ("construction", "proposed", "abandoned", "raceway", "bus_guideway")
NEVER_DRIVEN = ("steps", "elevator", "corridor", "platform")
# People live on private streets and driveways. Other private ways lie inside works, airports and
# farms, and a home beside their fence must not be sent onto them.
PRIVATE_STREETS = ("residential", "living_street", "unclassified", "tertiary", "road")
# A barrier that is in none of these stops cars and nobody else, as a bollard does.
OPEN_BARRIERS = (
    *("gate", "lift_gate", "swing_gate", "sliding_gate", "bump_gate", "hampshire_gate"),
    *("toll_booth", "border_control", "checkpoint", "cattle_grid", "height_restrictor"),
    *("entrance", "sally_port", "arch", "kerb", "no"),
)
FOOT_BARRIERS = ("stile", "turnstile", "full-height_turnstile", "kissing_gate")
SOLID_BARRIERS = ("wall", "fence", "hedge", "yes")


def find_way_access(tags: Tags, mode: Mode, heading: str) -> Access:
    """Return NO, DESTINATION or YES for travel "forward" or "backward", ignoring `oneway`."""
    name = osm.get_class(tags)
    if name not in CLASS_SPEEDS or _is_impassable(tags, name, mode):
        return Access.NO
    own = _read_access(tags, osm.MODE_KEYS[mode], heading)
    general = _read_access(tags, ["access"], heading)
    if own is not None:
        access = own
    elif _is_meant_for(tags, name, mode):
        access = Access.YES if general is None else general
    else:
        # A general tag does not open a footway to cars, but a track is made for vehicles.
        access = general if name == "track" and general is not None else Access.NO
    if access is Access.PRIVATE:
        has_residents = name in PRIVATE_STREETS or tags["service"] == "driveway"
        return Access.DESTINATION if has_residents else Access.NO
    return access


def find_node_access(tags: Tags, mode: Mode) -> Access:
    """Return NO, DESTINATION or YES for a node with a `barrier`."""
    access = _read_access(tags, osm.MODE_KEYS[mode])
    if access is None:
        access = _read_access(tags, ["access"])
        if access is None:
            access = Access.YES if _lets_through(tags, mode) else Access.NO
        if tags["locked"] == "yes":
            access = min(access, Access.PRIVATE)
    # Whoever lives behind a private or a locked gate has its key.
    return Access.DESTINATION if access is Access.PRIVATE else access


def get_one_way(tags: Tags, mode: Mode) -> str:
    """Return the `oneway` value that holds for the mode, or an empty text if there is none."""
    own = next(filter(None, (tags[f"oneway:{key}"] for key in osm.MODE_KEYS[mode])), "")
    if own or mode is Mode.WALKING:
        return own
    return "no" if mode is Mode.CYCLING and _has_contraflow(tags) else tags["oneway"]


def find_implied_directions(tags: Tags, mode: Mode) -> Directions:
    """Return the directions of a way that has no `oneway` value."""
    one_way = osm.get_class(tags) == "motorway" or tags["junction"] in ("roundabout", "circular")
    return FORWARD if one_way and mode is not Mode.WALKING else BOTH


def has_frontage(tags: Tags) -> bool:
    """Tell whether one can step onto the way from beside it."""
    name, raised_or_sunk = osm.get_class(tags), map(osm.is_set, (tags["bridge"], tags["tunnel"]))
    return not (any(raised_or_sunk) or name == osm.FERRY or name.startswith("motorway"))


def _read_access(tags: Tags, keys: Iterable[str], heading: str = "") -> Access | None:
    """Read the first key with a known value. In "private;delivery", the more generous one holds."""
    for key in keys:
        for text in (tags[f"{key}:{heading}"], tags[key]):
            values = (ACCESS_VALUES.get(value.strip()) for value in text.split(";"))
            if known := [access for access in values if access is not None]:
                return max(known)
    return None


def _is_impassable(tags: Tags, name: str, mode: Mode) -> bool:
    too_rough = tags["smoothness"] == "impassable" and mode is not Mode.WALKING
    is_undrivable = mode is Mode.DRIVING and name in NEVER_DRIVEN
    return too_rough or is_undrivable or tags["impassable"] == "yes"


def _is_meant_for(tags: Tags, name: str, mode: Mode) -> bool:
    """Tell whether the mode may use such a way unless an access tag forbids it."""
    if mode is Mode.DRIVING:
        excluded = tags["service"] == "emergency_access"
    else:
        excluded = tags["motorroad"] == "yes"
    return CLASS_SPEEDS[name][mode] > 0 and not excluded


def _lets_through(tags: Tags, mode: Mode) -> bool:
    barrier = tags["barrier"]
    if mode is Mode.DRIVING:
        return barrier in OPEN_BARRIERS or tags["bollard"] == "rising"
    return barrier not in SOLID_BARRIERS and (mode is Mode.WALKING or barrier not in FOOT_BARRIERS)


def _has_contraflow(tags: Tags) -> bool:
    """Tell whether bicycles may ride against a one-way street."""
    against = "forward" if ONE_WAY.get(tags["oneway"]) == BACKWARD else "backward"
    return ACCESS_VALUES.get(tags[f"bicycle:{against}"]) is Access.YES or any(
        tags[key].startswith("opposite") or tags[f"{key}:oneway"] in ("-1", "no")
        for key in osm.CYCLEWAY_KEYS
    )
