"""What the core raises. Each error carries the facts that a message needs."""

from __future__ import annotations

from dataclasses import dataclass, fields, is_dataclass
from typing import Any


class CoreError(Exception):
    """The question has no answer, or the caller withdrew it."""

    def __reduce__(self) -> tuple[Any, ...]:
        # An exception is pickled as its `args`, which lack the fields that were given by name.
        if not is_dataclass(self):
            return type(self), self.args
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


class Canceled(CoreError):
    """The progress callback asked to stop."""


@dataclass
class TooFewPlaces(CoreError, ValueError):
    """More new centers were asked for than there are places with demand and no center."""

    asked: int
    most: int

    def __str__(self) -> str:
        return f"asked for {self.asked} new centers, but there is room for at most {self.most}"


@dataclass
class TooFewSites(CoreError, ValueError):
    """More new centers were asked for than there are distinct, free candidate sites."""

    asked: int
    most: int

    def __str__(self) -> str:
        return f"asked for {self.asked} new centers, but only {self.most} sites are free"


@dataclass
class TooFewClosable(CoreError, ValueError):
    """More closures were asked for than may close, or they would leave no center at all."""

    asked: int
    most: int

    def __str__(self) -> str:
        return f"asked for {self.asked} closures, but at most {self.most} are possible"


@dataclass
class Unsupported(CoreError, ValueError):
    """An objective was asked for with something that it cannot be done well with."""

    objective: str  # This is its NAME.
    feature: str  # This is CAPACITY or OPENING_COSTS.

    CAPACITY = "a capacity"
    OPENING_COSTS = "opening costs that differ between sites"

    def __str__(self) -> str:
        return f"{self.objective} cannot be combined with {self.feature}"


@dataclass
class Shortfall(CoreError, ValueError):
    """All the centers together cannot hold the demand."""

    demand: float
    capacity: float

    def __str__(self) -> str:
        return f"the demand is {self.demand:g}, but the centers hold only {self.capacity:g}"


@dataclass
class TooHeavy(CoreError, ValueError):
    """One point weighs more than any center can hold."""

    row: int
    weight: float
    capacity: float

    def __str__(self) -> str:
        return (
            f"point {self.row} weighs {self.weight:g}, but no center holds over {self.capacity:g}"
        )


@dataclass
class NoPacking(CoreError, ValueError):
    """There is enough capacity in all, but the whole points do not fit into it."""

    proven: bool

    def __str__(self) -> str:
        return f"no way {'exists' if self.proven else 'was found'} to fit whole points"


class Unreachable(CoreError, ValueError):
    """No demand at all can reach a site."""

    def __str__(self) -> str:
        return "no demand can reach any site"


@dataclass
class UnjoinedLines(CoreError, ValueError):
    """The roads cross more often than they meet, so they were drawn without junctions."""

    crossings: int
    junctions: int

    def __str__(self) -> str:
        return f"the lines cross {self.crossings} times, but meet only {self.junctions} times"


@dataclass
class OffRoad(CoreError, ValueError):
    """Some sites are too far from every road."""

    sites: list[int]

    def __str__(self) -> str:
        return f"sites {self.sites} are too far from every road"


@dataclass
class TooManyPairs(CoreError, ValueError):
    """A table of trips would pass its limit."""

    most: int

    def __str__(self) -> str:
        return f"there are more than {self.most} pairs"
