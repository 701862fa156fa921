"""Demand that is spread over shapes: several of the caller's rows then sample one feature."""

from __future__ import annotations

from dataclasses import dataclass

from ..arrays import Floats, Ints
from ..geometry.places import Places


@dataclass(frozen=True)
class Spread:
    """Which feature each row samples. A row has its share of the feature's weight and load."""

    features: Places  # each at one point
    loads: Floats | None  # what each uses of a capacity, if not its weight
    owners: Ints  # (n,) ascending; every feature has a row
    shares: Floats  # (n,) a feature's add up to 1
