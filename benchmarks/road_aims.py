"""Coverage by road."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from .measure import Row
from .roads import porto_files
from .runs import run


def porto_cover(data: Path) -> Iterator[Row]:
    """Ten new centers for the most homes within ten minutes, against the least travel."""
    with porto_files(data) as (folder, given):
        given = {**given, "NEW_COUNT": 10, "STRATEGY": 1, "SERVICE_DISTANCE": 10}
        least, most = (
            run("fckmeans:locate", **given, OBJECTIVE=aim, OUTPUT=f"{folder}/out{aim}.gpkg")
            for aim in (0, 2)
        )
    shares = most.results["COVERED"], least.results["COVERED"]
    ratio = most.seconds / least.seconds
    yield Row(
        "Porto by road, 100,000 homes, 10 new, most covered within 10 minutes",
        "at most 3 × the least-travel run, under 2 GB, covering no fewer",
        f"{ratio:.1f} × ({most.seconds:.0f} s, {least.seconds:.0f} s), "
        f"{most.peak_bytes / 1e9:.2f} GB; {shares[0]:.2%} against {shares[1]:.2%}",
        ratio <= 3 and most.peak_bytes < 2e9 and shares[0] >= shares[1],
    )
