"""The tables of “How many new centers?” and “Compare methods”."""

from __future__ import annotations

from ...core.analysis.comparison import Record
from ...core.progress import Progress
from ..outcome import Advice
from .fields import Columns, feature_of, fields_of
from .layouts import Layout
from .outputs import Outputs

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


def write_counts(outputs: Outputs, advice: Advice, progress: Progress) -> None:
    """A row for each count."""
    rows = (
        feature_of(
            [s.count, s.service.sse, s.service.mean, s.p95, s.service.longest, s.covered, gain]
        )
        for s, gain in zip(advice.steps, advice.gains)
    )
    outputs.write_layer("OUTPUT", Layout(fields_of(COUNT)), rows, progress)


def write_comparison(outputs: Outputs, records: list[Record], progress: Progress) -> None:
    """A row for each method and count."""
    rows = (feature_of(_values(record)) for record in records)
    outputs.write_layer("OUTPUT", Layout(fields_of(RECORD)), rows, progress)


def _values(record: Record) -> list[object]:
    spreads = (record.sse, record.davies_bouldin, record.silhouette, record.seconds)
    figures = [value for spread in spreads for value in (spread.mean, spread.deviation)]
    return [record.method, record.new_count, record.k, record.fixed_ratio, *figures]
