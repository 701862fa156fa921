"""Translating the transportation segments of Overture Maps into OpenStreetMap's tags.

Most of a segment's properties are lists of rules in JSON. A rule may hold only `between` two
fractions of the segment, and only `when` some conditions are met. Later rules override earlier.
"""

from __future__ import annotations

import json
from typing import Any

from .geofabrik import CLASSES
from .osm import FERRY, Section, Tags

Rule = dict[str, Any]

MARKER_FIELDS = ("subtype", "access_restrictions")  # Beside either, a field `class` is Overture's.
RULE_FIELDS = ("access_restrictions", "speed_limits", "road_surface", "road_flags")
FIELDS = ("subtype", "class", "subclass", *RULE_FIELDS)
SUBTYPES = {"rail": {"railway": "rail"}, "water": {"route": FERRY}}  # Any other is a road.
MODES = {  # Rules for other modes, such as buses and lorries, are ignored.
    "vehicle": "vehicle",
    "motor_vehicle": "motor_vehicle",
    "car": "motorcar",
    "foot": "foot",
    "bicycle": "bicycle",
}
ACCESS_TYPES = {"allowed": "yes", "designated": "designated", "denied": "no"}
USERS = {  # A rule's `using` and `recognized` open a way to some people only.
    "at_destination": "destination",
    "as_customer": "customers",
    "to_deliver": "delivery",
    "to_farm": "agricultural",
    "for_forestry": "forestry",
    "as_permitted": "permit",
}
FLAGS = {
    "is_bridge": ("bridge", "yes"),
    "is_tunnel": ("tunnel", "yes"),
    "is_under_construction": ("highway", "construction"),
    "is_abandoned": ("highway", "abandoned"),
}
LINKED_CLASSES = ("motorway", "trunk", "primary", "secondary", "tertiary")
ONE_WAY_IF_DENIED = {"backward": "yes", "forward": "-1"}


def translate(fields: Tags) -> list[Section]:
    """Return a section for each part of the segment on which the same rules hold."""
    rules = [(field, rule) for field in RULE_FIELDS for rule in _parse_rules(fields[field]) or []]
    spans = [rule.get("between") or (0, 1) for _, rule in rules]
    ends = sorted({1, *(end for span in spans for end in span if 0 < end < 1)})
    sections = []
    for start, end in zip([0, *ends], ends):
        tags = _translate_class(fields)
        for (field, rule), (first, last) in zip(rules, spans):
            if first <= (start + end) / 2 <= last:
                _apply_rule(tags, field, rule)
        sections.append(Section(end, [tags]))
    return sections


def has_unreadable_rules(fields: Tags) -> bool:
    """Tell whether a list of rules is not valid JSON, as when a Shapefile has cut it short."""
    return any(_parse_rules(fields[field]) is None for field in RULE_FIELDS)


def _parse_rules(text: str) -> list[Rule] | None:
    try:
        rules = json.loads(text or "[]") or []
    except ValueError:
        return None
    is_valid = isinstance(rules, list) and all(isinstance(rule, dict) for rule in rules)
    return rules if is_valid else None


def _translate_class(fields: Tags) -> Tags:
    if fields["subtype"] in SUBTYPES:
        return Tags(SUBTYPES[fields["subtype"]])
    name = CLASSES.get(fields["class"], fields["class"])
    if fields["subclass"] == "link" and name in LINKED_CLASSES:
        name += "_link"
    # Overture states every one-way street, so not even a motorway is one without a rule.
    stated = "no" if "access_restrictions" in fields else ""
    return Tags(highway=name, service=fields["subclass"], oneway=fields["oneway"] or stated)


def _apply_rule(tags: Tags, field: str, rule: Rule) -> None:
    when = rule.get("when") or {}
    if when.get("during") or when.get("vehicle"):
        return  # The rule holds only for some hours, or for some sizes of vehicle.
    if field == "access_restrictions":
        _apply_access(tags, ACCESS_TYPES.get(rule.get("access_type", ""), ""), when)
    elif field == "speed_limits":
        limit, modes = rule.get("max_speed"), when.get("mode") or ["car"]
        if limit and {"car", "motor_vehicle", "vehicle"}.intersection(modes):
            tags[_add_heading("maxspeed", when)] = f"{limit.get('value')} {limit.get('unit')}"
    elif field == "road_surface":
        tags["surface"] = rule.get("value") or ""
    else:
        tags.update(FLAGS[flag] for flag in rule.get("values") or [] if flag in FLAGS)


def _apply_access(tags: Tags, value: str, when: Rule) -> None:
    if users := [*(when.get("using") or []), *(when.get("recognized") or [])]:
        if value == "no":
            return
        value = ";".join(USERS.get(user, "private") for user in users)
    if modes := when.get("mode"):
        tags.update((_add_heading(MODES[mode], when), value) for mode in modes if mode in MODES)
    elif when.get("heading") in ONE_WAY_IF_DENIED and value == "no":
        # This is how Overture writes a one-way street, which does not bind people on foot.
        one_way = ONE_WAY_IF_DENIED[when["heading"]]
        if {tags["oneway"], one_way} == {*ONE_WAY_IF_DENIED.values()}:
            tags["vehicle"] = "no"
        tags["oneway"] = one_way
    else:
        tags[_add_heading("access", when)] = value


def _add_heading(key: str, when: Rule) -> str:
    return f"{key}:{when['heading']}" if when.get("heading") else key
