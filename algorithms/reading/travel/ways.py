"""From a line's attributes to how it is travelled, by its tags and the user's own fields."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import harmonic_mean
from typing import NamedTuple

from qgis.core import QgsProcessingException

from ....i18n import tr
from ...inputs import Mode, RoadsInput
from . import access, geofabrik, osm, overture, speeds
from .access import Access
from .drawn import Attributes
from .osm import Tags
from .schemas import GEOFABRIK, OVERTURE, PLAIN, Schema

DIRECTION_WORDS = access.ONE_WAY | {
    letter: access.ONE_WAY[word] for letter, word in geofabrik.DIRECTIONS.items()
}


class Way(NamedTuple):
    """Speeds in km/h, which are 0 where a line may not be used that way, or not be joined."""

    forward: float = 0
    backward: float = 0
    leg: float = 0
    delay: float = 0  # minutes for giving way at a junction, or waiting for a ferry
    access_only: bool = False
    ferry: bool = False
    duration: float = 0  # the minutes that a ferry takes, in place of its speed; 0 if unknown

    @property
    def is_usable(self) -> bool:
        """Whether the mode may go in either direction."""
        return bool(self.forward or self.backward)


@dataclass
class Tally:
    """How many lines of each kind a layer has, for the log."""

    lines: int = 0
    usable: int = 0
    one_way: int = 0
    access_only: int = 0
    ferries: int = 0
    cut_short: int = 0
    odd_directions: Counter[str] = field(default_factory=Counter)
    odd_speeds: Counter[str] = field(default_factory=Counter)


@dataclass
class Rules:
    """Turns attributes into ways, and keeps a tally."""

    wanted: RoadsInput
    schema: Schema
    tally: Tally = field(default_factory=Tally)

    def find_ways(self, attributes: Attributes, count: int) -> list[tuple[float, Way]]:
        """The sections of `count` lines with these attributes: where each ends, and its way."""
        fields, odd = attributes.tags, Tally()  # `odd` collects this line's unusable values
        sections = self.schema.translate(fields)
        ways = [
            _merge([self._find_way(attributes, tags, odd) for tags in section.ways])
            for section in sections
        ]
        usable, tally = [way for way in ways if way.is_usable], self.tally
        tally.lines += count
        if usable:
            tally.usable += count
            tally.one_way += count * any(not (way.forward and way.backward) for way in usable)
            tally.access_only += count * any(way.access_only for way in usable)
            tally.ferries += count * any(way.ferry for way in usable)
            unreadable = self.schema is OVERTURE and overture.has_unreadable_rules(fields)
            tally.cut_short += count * (attributes.is_cut or unreadable)
        # However many sections a line has, it is counted once.
        tally.odd_directions.update(dict.fromkeys(list(odd.odd_directions)[:1], count))
        tally.odd_speeds.update(dict.fromkeys(list(odd.odd_speeds)[:1], count))
        return [(section.end, way) for section, way in zip(sections, ways)]

    def _find_way(self, attributes: Attributes, tags: Tags, odd: Tally) -> Way:
        mode, is_plain = self.wanted.mode, self.schema is PLAIN
        rights = [
            Access.YES if is_plain else access.find_way_access(tags, mode, heading)
            for heading in osm.HEADINGS
        ]
        if not any(rights):
            return Way()
        directions = self._find_directions(attributes, tags, odd)
        rights = [right if is_open else Access.NO for right, is_open in zip(rights, directions)]
        if not any(rights):
            return Way()
        found = [
            self._find_speed(attributes, tags, heading, odd) if right else (0.0, False)
            for heading, right in zip(osm.HEADINGS, rights)
        ]
        (forward, backward), estimates = zip(*found)
        is_estimated = any(estimates)
        if osm.get_class(tags) == osm.FERRY:
            duration = osm.parse_duration(tags["duration"]) * is_estimated
            return Way(
                forward, backward, delay=speeds.FERRY_WAIT_MINUTES, ferry=True, duration=duration
            )
        return Way(
            forward,
            backward,
            leg=min(max(forward, backward), speeds.LEG_SPEED) * access.has_frontage(tags),
            delay=speeds.GIVE_WAY_MINUTES * (is_estimated and mode is Mode.DRIVING),
            access_only=max(rights) is Access.DESTINATION,
        )

    def _find_directions(self, attributes: Attributes, tags: Tags, odd: Tally) -> access.Directions:
        wanted, words = self.wanted, DIRECTION_WORDS
        value = access.get_one_way(tags, wanted.mode)
        if any(wanted.direction_values):
            meanings = zip(wanted.direction_values, (access.FORWARD, access.BACKWARD, access.BOTH))
            value, words = attributes.direction, {word: each for word, each in meanings if word}
        elif wanted.direction_field:
            value = attributes.direction.lower()
        if value and value not in words:
            odd.odd_directions[value] += 1
        return words.get(value, access.find_implied_directions(tags, wanted.mode))

    def _find_speed(
        self, attributes: Attributes, tags: Tags, heading: str, odd: Tally
    ) -> tuple[float, bool]:
        """The speed, and whether it is estimated from tags. The user's own is taken as it is."""
        wanted, is_ferry, limit = self.wanted, osm.get_class(tags) == osm.FERRY, 0.0
        if wanted.speed_field:
            if 0 < (own := osm.parse_speed(attributes.speed)) < math.inf:
                return own, False
            if not is_ferry:
                odd.odd_speeds[attributes.speed] += 1
        elif wanted.mode is Mode.DRIVING and self.schema is not PLAIN and not is_ferry:
            text = speeds.get_limit(tags, heading)
            if not 0 < (limit := osm.parse_limit(text)) < math.inf:
                odd.odd_speeds[text] += 1
                limit = 0
        if self.schema is PLAIN or (wanted.default_speed and not (limit or is_ferry)):
            return wanted.default_speed or speeds.PLAIN_SPEEDS[wanted.mode], False
        return speeds.estimate_speed(tags, wanted.mode, limit), True


def refuse_ambiguous_letters(
    lines: Sequence[Attributes], wanted: RoadsInput, schema: Schema, layer: str
) -> None:
    """T and F are true and false to most programs, but Geofabrik's F marks a one-way street.

    They are Geofabrik's beside its third letter B, or beside OpenStreetMap's own values.
    """
    if schema is GEOFABRIK or any(wanted.direction_values):
        return
    if wanted.direction_field:
        values = {each.direction.lower() for each in lines}
    else:
        values = {each.tags["oneway"] for each in lines if wanted.mode is not Mode.WALKING}
    others = values - {"t", "f"}
    if others != values and ("b" not in others if schema is PLAIN else not others):
        raise QgsProcessingException(
            tr(
                "Field “{field}” of layer “{layer}” is ambiguous: T and F may mean true and false, "
                "or backward and forward as in Geofabrik's files. Choose it as “Direction field”, "
                "and give its values for forward only, backward only and both ways.",
                field=wanted.direction_field or "oneway",
                layer=layer,
            )
        )


def _merge(ways: Sequence[Way]) -> Way:
    """One way for several in a row, taken to be equally long. A route must use them all."""
    if len(ways) == 1:
        return ways[0]
    forward, backward, leg, delay, access_only, ferry, duration = zip(*ways)
    return Way(
        harmonic_mean(forward),
        harmonic_mean(backward),
        *map(max, (leg, delay, access_only, ferry, duration)),
    )
