"""Recognizing which provider's schema a road layer has, and what information it lacks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import Callable, NamedTuple

from ....i18n import tr
from . import geofabrik, osm, osmnx, overture
from .access import UNUSABLE_CLASSES
from .osm import OTHER_TAGS, Section, Tags
from .speeds import CLASS_SPEEDS

# These are the fields of all schemas. `other_tags` may hold any of them.
FIELDS = tuple(dict.fromkeys((*osm.WAY_KEYS, *geofabrik.FIELDS, *overture.FIELDS)))


class Schema(NamedTuple):
    """The way in which one provider of roads names and fills its fields."""

    title: Callable[[], str]  # It returns the name to use within a sentence.
    translate: Callable[[Tags], list[Section]]  # It turns fields into OpenStreetMap's tags.


OSM = Schema(lambda: tr("OpenStreetMap roads"), osm.translate)
GEOFABRIK = Schema(lambda: tr("Geofabrik's OpenStreetMap roads"), geofabrik.translate)
OSMNX = Schema(lambda: tr("OpenStreetMap roads from OSMnx"), osmnx.translate)
OVERTURE = Schema(lambda: tr("Overture segments"), overture.translate)
PLAIN = Schema(
    lambda: tr("plain lines"), lambda fields: osm.translate(Tags(oneway=fields["oneway"]))
)


def recognize_schema(names: Collection[str], lines: list[tuple[Tags, int]]) -> Schema:
    """Recognize a schema from the fields' names, and each distinct set of values with its count.

    Another layer's `highway` or `class` may hold anything, so most values must be classes of way.
    """
    has_lists = any(osmnx.LIST.fullmatch(text) for fields, _ in lines for text in fields.values())
    likely = {
        OVERTURE: "class" in names and any(mark in names for mark in overture.MARKER_FIELDS),
        GEOFABRIK: "fclass" in names,
        OSMNX: (has_lists and OTHER_TAGS not in names)
        or all(mark in names for mark in osmnx.MARKER_FIELDS),
        OSM: True,
    }
    for schema in filter(likely.get, likely):
        known: Counter[bool] = Counter()
        for fields, count in lines:
            if name := schema.translate(fields)[0].ways[0]["highway"].partition(";")[0]:
                known[name in CLASS_SPEEDS or name in UNUSABLE_CLASSES] += count
        if known[True] and known[True] >= known[False]:
            return schema
    return PLAIN


def list_missing_topics(schema: Schema, keys: set[str], *, has_obstacles: bool) -> list[str]:
    """List what bears on routes, but is not recorded in a layer with these `keys`."""
    if schema is PLAIN:
        return []
    topics = {
        tr("who may use a way"): (*osm.ACCESS_KEYS, "access_restrictions"),
        tr("one-way streets"): ("oneway", "access_restrictions"),
        tr("speed limits"): ("maxspeed", "speed_limits"),
        tr("surfaces"): ("surface", "road_surface"),
        tr("ferries"): ("route", "subtype"),
    }
    missing = [topic for topic, tags in topics.items() if keys.isdisjoint([*tags, OTHER_TAGS])]
    if schema is OSMNX:
        missing.append(tr("how far steps, bridges and tunnels reach"))
    return missing if has_obstacles else [*missing, tr("gates and bollards")]
