"""Translating the fields of Geofabrik's free Shapefiles into OpenStreetMap's tags."""

from __future__ import annotations

from .osm import Section, Tags

FIELDS = ("fclass", "oneway", "maxspeed", "bridge", "tunnel")
# Its `oneway` is B for both, F for only from the first vertex, and T for only towards it.
DIRECTIONS = {"b": "no", "f": "yes", "t": "-1"}
CLASSES = {"unknown": "road"}  # OpenStreetMap has another name for these classes.


def translate(fields: Tags) -> list[Section]:
    """Return one section. If the layer was merged with OpenStreetMap's, those tags are kept."""
    name, _, grade = fields["fclass"].partition("_grade")
    tags = Tags(fields)
    tags["highway"] = fields["highway"] or CLASSES.get(name, name)
    tags["oneway"] = DIRECTIONS.get(fields["oneway"], fields["oneway"])
    if grade:
        tags["tracktype"] = f"grade{grade}"
    return [Section(1, [tags])]
