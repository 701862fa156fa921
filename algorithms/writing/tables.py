"""The tables of “How many new centers?” and “Compare methods”."""

from __future__ import annotations

from ...core.comparison import Record
from ...core.progress import Progress
from ..outcome import Advice
from ..run import Run
from .sinks import Columns, Layout, feature_of, fields_of, write_layer

COUNT: Columns = {
    "NEW_COUNT": int,
    **dict.fromkeys(("SSE", "MEAN_DIST", "P95_DIST", "MAX_DIST", "COVERED", "GAIN"), float),
}
RECORD: Columns = {
    "METHOD": str,
    "NEW_COUNT": int,
    "K": int,
    "FIXED_RATIO": float,
    **{
        f"{figure}_{part}": float
        for figure in ("SSE", "DB", "SIL", "SECS")
        for part in ("MEAN", "SD")
    },
}


def write_counts(run: Run, advice: Advice, progress: Progress) -> dict[str, str]:
    """A row for each count."""
    rows = (
        [s.count, s.travel.sse, s.travel.mean, s.p95, s.travel.longest, s.covered, gain]
        for s, gain in zip(advice.steps, advice.gains)
    )
    return write_layer(run, "OUTPUT", Layout(fields_of(COUNT)), map(feature_of, rows), progress)


def write_comparison(run: Run, records: list[Record], progress: Progress) -> dict[str, str]:
    """A row for each method and count."""
    rows = (
        [r.method, r.new_count, r.k, r.fixed_ratio]
        + [
            value
            for spread in (r.sse, r.davies_bouldin, r.silhouette, r.seconds)
            for value in (spread.mean, spread.deviation)
        ]
        for r in records
    )
    return write_layer(run, "OUTPUT", Layout(fields_of(RECORD)), map(feature_of, rows), progress)
