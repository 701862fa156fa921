"""Reporting progress and hearing a cancel, through one callback."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from time import monotonic
from typing import Callable, Optional, TypeVar

from .errors import Canceled

# The callback is given the fraction done, from 0 to 1, and returns true to cancel.
Callback = Callable[[float], Optional[bool]]
Item = TypeVar("Item")


class Progress:
    """A progress bar that runs from `start` to `end`.

    Long work calls it often, without saying how far it has got, since a search cannot know that.
    The bar then moves with the time: half of the way in three seconds, and 90% in a hundred. An
    outermost loop that knows its length uses `over`, which moves the bar in even steps.
    """

    def __init__(self, callback: Callback | None = None, start: float = 0, end: float = 1) -> None:
        self._callback = callback
        self._begin_step(start, end)

    def __call__(self) -> None:
        """Report that the work goes on. Raises `Canceled` if the callback asks to stop."""
        if self._callback is not None:
            share = 1 - (1 + monotonic() - self._began) ** -0.5
            self._done = self._start + share * (self._end - self._start)
            if self._callback(self._done):
                raise Canceled

    def over(self, items: Sequence[Item]) -> Iterator[Item]:
        """Yield the items, and give each an equal part of what is left of the bar."""
        start, end = self._done, self._end
        for index, item in enumerate(items, 1):
            stop = end - (end - start) * (1 - index / len(items))
            self._begin_step(self._done, stop)
            self()
            yield item
            self._begin_step(stop, stop)
        self.finish()

    def finish(self) -> None:
        """Move the bar to its end."""
        self._begin_step(self._end, self._end)
        self()

    def _begin_step(self, start: float, end: float) -> None:
        self._start, self._end, self._done = start, end, start
        self._began: float = monotonic()


SILENT = Progress()
