"""How fast each mode travels on a way in free-flowing traffic, by OpenStreetMap's tags.

The figures for driving are those of the OSRM router's car profile, and those for cycling on poor
surfaces are rounded from its bicycle profile. All speeds are in km/h.
"""

from __future__ import annotations

from ...parameters.inputs import Mode
from . import osm
from .osm import Tags

# Each row is for driving, walking and cycling, in the order of `Mode`.
PLAIN_SPEEDS = (50, 5, 15)  # These hold on lines without a class.
GRANTED_SPEEDS = (15, 5, 15)  # These hold where only an access tag opens the class to the mode.
CLASS_SPEEDS = {  # A speed is 0 where the class is not meant for the mode.
    "motorway": (90, 0, 0),
    "motorway_link": (45, 0, 0),
    "trunk": (85, 5, 15),
    "trunk_link": (40, 5, 15),
    "primary": (65, 5, 15),
    "primary_link": (30, 5, 15),
    "secondary": (55, 5, 15),
    "secondary_link": (25, 5, 15),
    "tertiary": (40, 5, 15),
    "tertiary_link": (20, 5, 15),
    "unclassified": (25, 5, 15),
    "residential": (25, 5, 15),
    "road": (25, 5, 15),
    "service": (15, 5, 15),
    "living_street": (10, 5, 10),
    "track": (0, 5, 10),
    "cycleway": (0, 5, 15),
    "path": (0, 5, 10),
    "pedestrian": (0, 5, 5),
    "pier": (0, 5, 5),
    "footway": (0, 5, 0),
    "bridleway": (0, 5, 0),
    "corridor": (0, 5, 0),
    "platform": (0, 5, 0),
    "elevator": (0, 5, 0),
    "steps": (0, 3, 0),
    "busway": (0, 0, 0),
    osm.FERRY: (15, 15, 15),
}
# These are the top speeds of a car and a bicycle on a poor `surface`, `smoothness` or `tracktype`.
SURFACE_LIMITS = {
    **dict.fromkeys(("compacted", "fine_gravel", "intermediate"), (80, 10)),
    **dict.fromkeys(("paving_stones", "bricks", "metal", "grade1"), (60, 10)),
    **dict.fromkeys(("sett", "wood", "ground", "dirt", "bad", "grade2"), (40, 10)),
    **dict.fromkeys(("unpaved", "gravel", "pebblestone", "grass", "grass_paver"), (40, 6)),
    **dict.fromkeys(("cobblestone", "unhewn_cobblestone", "clay", "grade3"), (30, 6)),
    "grade4": (25, 6),
    **dict.fromkeys(("earth", "rock", "very_bad", "grade5"), (20, 6)),
    "sand": (20, 3),
    **dict.fromkeys(("mud", "horrible"), (10, 3)),
    "very_horrible": (5, 3),
}
SHARE_OF_LIMIT = 0.8  # Bends, slopes and other vehicles keep a car below the speed limit.
LEG_SPEED = 20  # This is the top speed between a point and its road, as on a driveway.
# A car loses this at a junction with a faster road. OSRM adds about as much for a right-angle turn.
GIVE_WAY_MINUTES = 4 / 60
FERRY_WAIT_MINUTES = 10


def estimate_speed(tags: Tags, mode: Mode, limit: float) -> float:
    """Estimate the speed on a way that the mode may use. `limit` is 0 if none is known."""
    name = osm.get_class(tags)
    speed = SHARE_OF_LIMIT * limit or CLASS_SPEEDS[name][mode] or GRANTED_SPEEDS[mode]
    if mode is Mode.WALKING or name == osm.FERRY:
        return speed
    if mode is Mode.CYCLING and (tags["bicycle"] == "dismount" or name == "steps"):
        speed = estimate_speed(tags, Mode.WALKING, 0)
    poor = [SURFACE_LIMITS[tags[key]] for key in osm.SURFACE_KEYS if tags[key] in SURFACE_LIMITS]
    return min([speed, *(car if mode is Mode.DRIVING else bicycle for car, bicycle in poor)])
