"""From the attributes of road lines to who may use them, which way and how fast."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from qgis.core import QgsFeature, QgsHstoreUtils, QgsProcessingFeedback

from ....i18n import tr
from ...questions import Mode, RoadsInput
from ...wording import amount, quoted
from ..layers.sources import Source
from ..layers.values import as_text
from . import osm

LEG_SPEED = 20  # km/h at most, between a point and its road: a drive, a yard or a car park


class Attributes(NamedTuple):
    """All that matters of a line's fields. Many lines have the same."""

    tags: tuple[str, ...]  # in the order of `osm.KEYS`
    direction: str
    speed: str


class Way(NamedTuple):
    """Speeds in km/h. 0 where a line may not be used that way, or may not be joined."""

    forward: float
    backward: float
    leg: float


class AttributeReader:
    """Reads the attributes of a road layer's features, whichever form its tags have."""

    def __init__(self, source: Source, wanted: RoadsInput) -> None:
        names = [name.lower() for name in source.fields.names()]
        self._tags = {key: names.index(key) for key in (*osm.KEYS, "other_tags") if key in names}
        self._own = source.column(wanted.direction_field), source.column(wanted.speed_field)
        self.columns = [*self._tags.values(), *(each for each in self._own if each is not None)]

    def __call__(self, feature: QgsFeature) -> Attributes:
        values = feature.attributes()
        tags = {key: values[column] for key, column in self._tags.items()}
        if more := tags.pop("other_tags", None):  # a .pbf keeps most tags in one field
            more = more if isinstance(more, dict) else QgsHstoreUtils.parse(str(more))
            tags = {**more, **{key: value for key, value in tags.items() if value}}
        direction, speed = ("" if each is None else as_text(values[each]) for each in self._own)
        found = tuple(as_text(tags[key]).strip().lower() if key in tags else "" for key in osm.KEYS)
        return Attributes(found, direction.strip(), speed.strip().lower())


@dataclass
class Rules:
    """Turns attributes into ways, and counts the lines whose values it cannot use."""

    wanted: RoadsInput
    is_osm: bool
    usable: int = 0
    one_way: int = 0
    odd_directions: Counter[str] = field(default_factory=Counter)
    odd_speeds: Counter[str] = field(default_factory=Counter)

    @classmethod
    def for_layer(cls, wanted: RoadsInput, counts: Counter[Attributes]) -> Rules:
        """Another layer's `highway` or `fclass` field may hold anything, so the values decide."""
        classes: Counter[str] = Counter()
        for attributes, count in counts.items():
            classes[osm.class_of(dict(zip(osm.KEYS, attributes.tags)))] += count
        del classes[""]
        known = sum(count for name, count in classes.items() if name in osm.CLASS_SPEEDS)
        return cls(wanted, is_osm=known > 0 and 2 * known >= sum(classes.values()))

    def way(self, attributes: Attributes, count: int) -> Way:
        """The way of `count` lines with these attributes."""
        tags, mode = dict(zip(osm.KEYS, attributes.tags)), self.wanted.mode
        usual = osm.class_speed(tags, mode) if self.is_osm else osm.MODE_SPEEDS[mode]
        forward, backward = self._directions(attributes, tags, count) if usual else osm.CLOSED
        if not (forward or backward):
            return Way(0, 0, 0)
        self.usable += count
        self.one_way += count * (forward != backward)
        speed = self._speed(attributes, tags, count) or self.wanted.default_speed or usual
        joinable = not self.is_osm or osm.has_frontage(tags)
        return Way(speed * forward, speed * backward, min(speed, LEG_SPEED) * joinable)

    def _directions(self, attributes: Attributes, tags: osm.Tags, count: int) -> osm.Directions:
        wanted, words = self.wanted, osm.ONE_WAY
        value, implied = osm.one_way(tags, wanted.mode) if self.is_osm else ("", osm.BOTH)
        if wanted.direction_field:
            value, implied = attributes.direction.lower(), osm.BOTH
        if wanted.direction_field and any(wanted.direction_values):
            meanings = zip(wanted.direction_values, (osm.FORWARD, osm.BACKWARD, osm.BOTH))
            value, words = attributes.direction, {word: each for word, each in meanings if word}
        if value and value not in words:
            self.odd_directions[value] += count
        return words.get(value, implied)

    def _speed(self, attributes: Attributes, tags: osm.Tags, count: int) -> float:
        """The line's own speed, or 0."""
        limited = self.is_osm and self.wanted.mode is Mode.DRIVING
        if not (self.wanted.speed_field or limited):
            return 0
        text = attributes.speed if self.wanted.speed_field else tags["maxspeed"]
        if not 0 < (speed := osm.speed_of(text)) < math.inf:
            self.odd_speeds[text] += count
            return 0
        return speed

    def tell(self, feedback: QgsProcessingFeedback, layer: str, lines: int) -> None:
        """Say what was recognised, and what was not."""
        kind = tr("OpenStreetMap roads") if self.is_osm else tr("plain lines")
        feedback.pushInfo(
            tr(
                "Layer “{layer}” is read as {kind}. Usable for {mode}: {usable} of {lines}, of "
                "which {one_way} are one-way.",
                layer=layer,
                kind=kind,
                mode=mode_name(self.wanted.mode),
                usable=amount(self.usable),
                lines=amount(lines),
                one_way=amount(self.one_way),
            )
        )
        if self.odd_directions:
            feedback.pushWarning(
                tr(
                    "Roads with an unknown direction: {count}, with {values}. They count as if "
                    "they had none.",
                    **_counted(self.odd_directions),
                )
            )
        if self.wanted.fastest and self.odd_speeds:
            # Most ways in OpenStreetMap have no speed limit, which is nothing to warn of.
            usual = not self.wanted.speed_field and set(self.odd_speeds) <= {"", "0"}
            (feedback.pushInfo if usual else feedback.pushWarning)(
                tr(
                    "Roads without a usable speed: {count}, with {values}. They take the default.",
                    **_counted(self.odd_speeds),
                )
            )


def mode_name(mode: Mode) -> str:
    """Within a sentence."""
    return (tr("driving"), tr("walking"), tr("cycling"))[mode]


def _counted(values: Counter[str]) -> dict[str, str]:
    commonest = [value or "NULL" for value, _ in values.most_common()]
    return {"count": amount(sum(values.values())), "values": quoted(commonest)}
