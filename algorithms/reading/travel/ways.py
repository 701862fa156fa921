"""Deciding in which directions and how fast a line is travelled, by its tags and named fields."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import harmonic_mean
from typing import NamedTuple

from ...framework.refusal import build_refusal
from ...parameters.inputs import Mode, RoadsInput
from . import access, geofabrik, osm, overture, speeds
from .access import Access
from .osm import Tags
from .road_lines import Attributes
from .schemas import GEOFABRIK, OVERTURE, PLAIN, Schema

DIRECTION_WORDS = access.ONE_WAY | {
    letter: access.ONE_WAY[word] for letter, word in geofabrik.DIRECTIONS.items()
}


class Way(NamedTuple):
    """How a mode of travel uses a section of road. Speeds are in km/h, and 0 means no access."""

    forward: float = 0
    backward: float = 0
    leg: float = 0  # The speed between the road and a point beside it.
    delay: float = 0  # The minutes lost in giving way at a junction, or in waiting for a ferry.
    access_only: bool = False  # Whether it is closed to through traffic.
    ferry: bool = False
    duration: float = 0  # The minutes that a ferry takes, which override its speed unless 0.

    @property
    def is_usable(self) -> bool:
        return bool(self.forward or self.backward)


@dataclass
class LineCounts:
    """How many lines of each kind a layer has, for the log."""

    lines: int = 0
    usable: int = 0
    one_way: int = 0
    access_only: int = 0
    ferries: int = 0
    cut_short: int = 0
    odd_directions: Counter[str] = field(default_factory=Counter)
    odd_speeds: Counter[str] = field(default_factory=Counter)


def find_ways(
    attributes: Attributes, count: int, wanted: RoadsInput, schema: Schema, tally: LineCounts
) -> list[tuple[float, Way]]:
    """Return where each section ends and its way, and tally `count` lines with these attributes."""
    rules, fields = LineRules(attributes, wanted, schema), attributes.tags
    sections = [
        (end, _merge(list(map(rules.find_way, ways)))) for end, ways in schema.translate(fields)
    ]
    tally.lines += count
    if usable := [way for _, way in sections if way.is_usable]:
        tally.usable += count
        tally.one_way += count * any(not (way.forward and way.backward) for way in usable)
        tally.access_only += count * any(way.access_only for way in usable)
        tally.ferries += count * any(way.ferry for way in usable)
        unreadable = schema is OVERTURE and overture.has_unreadable_rules(fields)
        tally.cut_short += count * (attributes.is_truncated or unreadable)
    # However many sections a line has, it is counted once.
    tally.odd_directions.update(dict.fromkeys(rules.odd_directions[:1], count))
    tally.odd_speeds.update(dict.fromkeys(rules.odd_speeds[:1], count))
    return sections


@dataclass
class LineRules:
    """Turns the tags of one line's sections into ways, and notes the values that it cannot read."""

    attributes: Attributes
    wanted: RoadsInput
    schema: Schema
    odd_directions: list[str] = field(default_factory=list)
    odd_speeds: list[str] = field(default_factory=list)

    def find_way(self, tags: Tags) -> Way:
        """Decide how the mode uses a section with these tags."""
        mode, is_plain = self.wanted.mode, self.schema is PLAIN
        rights = [
            Access.YES if is_plain else access.find_way_access(tags, mode, heading)
            for heading in osm.HEADINGS
        ]
        if not any(rights):
            return Way()
        directions = self._find_directions(tags)
        rights = [right if is_open else Access.NO for right, is_open in zip(rights, directions)]
        if not any(rights):
            return Way()
        found = [
            self._find_speed(tags, heading) if right else (0.0, False)
            for heading, right in zip(osm.HEADINGS, rights)
        ]
        (forward, backward), estimates = zip(*found)
        is_estimated = any(estimates)
        if osm.get_class(tags) == osm.FERRY:
            duration = osm.parse_duration(tags["duration"]) * is_estimated
            wait = speeds.FERRY_WAIT_MINUTES
            return Way(forward, backward, delay=wait, ferry=True, duration=duration)
        return Way(
            forward,
            backward,
            leg=min(max(forward, backward), speeds.LEG_SPEED) * access.has_frontage(tags),
            delay=speeds.GIVE_WAY_MINUTES * (is_estimated and mode is Mode.DRIVING),
            access_only=max(rights) is Access.DESTINATION,
        )

    def _find_directions(self, tags: Tags) -> access.Directions:
        wanted, direction, words = self.wanted, self.attributes.direction, DIRECTION_WORDS
        value = access.get_one_way(tags, wanted.mode)
        if any(wanted.direction_values):
            meanings = zip(wanted.direction_values, (access.FORWARD, access.BACKWARD, access.BOTH))
            value, words = direction, {word: each for word, each in meanings if word}
        elif wanted.direction_field:
            value = direction.lower()
        if value and value not in words:
            self.odd_directions.append(value)
        return words.get(value, access.find_implied_directions(tags, wanted.mode))

    def _find_speed(self, tags: Tags, heading: str) -> tuple[float, bool]:
        """Return the speed, and whether it is estimated rather than given by the user."""
        wanted, is_ferry, limit = self.wanted, osm.get_class(tags) == osm.FERRY, 0.0
        if wanted.speed_field:
            if 0 < (own := osm.parse_speed(self.attributes.speed)) < math.inf:
                return own, False
            if not is_ferry:
                self.odd_speeds.append(self.attributes.speed)
        elif wanted.mode is Mode.DRIVING and self.schema is not PLAIN and not is_ferry:
            text = tags[f"maxspeed:{heading}"] or tags["maxspeed"]
            if not 0 < (limit := osm.parse_limit(text)) < math.inf:
                self.odd_speeds.append(text)
                limit = 0
        if self.schema is PLAIN or (wanted.default_speed and not (limit or is_ferry)):
            return wanted.default_speed or speeds.PLAIN_SPEEDS[wanted.mode], False
        return speeds.estimate_speed(tags, wanted.mode, limit), True


def refuse_ambiguous_letters(
    lines: Sequence[Attributes], wanted: RoadsInput, schema: Schema, layer: str
) -> None:
    """Refuse directions T and F, unless the layer shows what they mean.

    They are true and false to most programs, but Geofabrik's F marks a one-way street. They are
    read as Geofabrik's if its third letter B occurs too, or OpenStreetMap's own values do.
    """
    if schema is GEOFABRIK or any(wanted.direction_values):
        return
    if wanted.direction_field:
        values = {each.direction.lower() for each in lines}
    else:
        values = {each.tags["oneway"] for each in lines if wanted.mode is not Mode.WALKING}
    others = values - {"t", "f"}
    if others != values and ("b" not in others if schema is PLAIN else not others):
        raise build_refusal(
            "Field “{field}” of layer “{layer}” is ambiguous: T and F may mean true and false, or "
            "backward and forward as in Geofabrik's files. Choose it as “Direction field”, and "
            "give its values for forward only, backward only and both ways.",
            field=wanted.direction_field or "oneway",
            layer=layer,
        )


def _merge(ways: Sequence[Way]) -> Way:
    """Merge consecutive ways, taken to be equally long, into one. A route must use them all."""
    if len(ways) == 1:
        return ways[0]
    forward, backward, leg, delay, access_only, ferry, duration = zip(*ways)
    return Way(
        harmonic_mean(forward),
        harmonic_mean(backward),
        *map(max, (leg, delay, access_only, ferry, duration)),
    )
