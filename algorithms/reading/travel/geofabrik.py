"""The fields of Geofabrik's free Shapefiles, as OpenStreetMap's tags."""

from __future__ import annotations

from .osm import Section, Tags

FIELDS = ("fclass", "oneway", "maxspeed", "bridge", "tunnel")
# Its `oneway` is B for both, F for only from the first vertex, and T for only towards it.
DIRECTIONS = {"b": "no", "f": "yes", "t": "-1"}
CLASSES = {"unknown": "road"}  # where its name differs


def translate(fields: Tags) -> list[Section]:
    """One way from end to end. A layer that was merged with another keeps that one's tags."""
    name, _, grade = fields["fclass"].partition("_grade")
    tags = Tags(fields)
    tags["highway"] = fields["highway"] or CLASSES.get(name, name)
    tags["oneway"] = DIRECTIONS.get(fields["oneway"], fields["oneway"])
    if grade:
        tags["tracktype"] = f"grade{grade}"
    return [Section(1, [tags])]
