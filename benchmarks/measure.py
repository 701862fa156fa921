"""What a benchmark reports, and how it times."""

from __future__ import annotations

import time
from dataclasses import dataclass
from statistics import median
from typing import Callable, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """One result, which docs/performance.md puts into words."""

    work: str
    target: str
    measured: str
    met: bool

    def __str__(self) -> str:
        return f"| {self.work} | {self.target} | {self.measured} | {'yes' if self.met else 'NO'} |"


def timed(job: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The job's last answer and its median time in seconds."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        answer = job()
        seconds.append(time.perf_counter() - began)
    return answer, median(seconds)
