"""Progress and cancelling, through one callback."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Optional

from .errors import Canceled

# Hears the fraction done, from 0 to 1, and returns true to cancel.
Callback = Callable[[float], Optional[bool]]


@dataclass(frozen=True)
class Progress:
    """A stretch of the whole job. It is itself a callback, so stretches nest."""

    callback: Callback | None = None
    start: float = 0.0
    end: float = 1.0

    def __call__(self, fraction: float = 0.0) -> None:
        if self.callback and self.callback(self._overall(fraction)):
            raise Canceled

    def part(self, start: float, end: float) -> Progress:
        """The stretch between two fractions of this one."""
        return Progress(self.callback, self._overall(start), self._overall(end))

    def split(self, count: int) -> list[Progress]:
        """This stretch in `count` equal parts."""
        return [self.part(index / count, (index + 1) / count) for index in range(count)]

    def at(self, fraction: float) -> Progress:
        """A stretch that stands still and only listens for a cancel."""
        return self.part(fraction, fraction)

    def _overall(self, fraction: float) -> float:
        return self.start + min(fraction, 1.0) * (self.end - self.start)


SILENT = Progress()
