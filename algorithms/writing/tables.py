"""The outputs that are tables: of counts, of methods and of trips."""

from __future__ import annotations

from itertools import compress

from ...core.analysis.comparison import MethodResult
from ...core.arrays import chunks
from ...core.progress import Progress
from ...core.travel.pairs import Pairs
from ...i18n import tr
from ..outcome import Advice
from ..reading.study import Study
from ..reading.travel import matrix_gaps
from ..wording import quoted
from .fields import Columns, feature_of, fields_of
from .layouts import Features, Layout
from .outputs import Outputs

COUNT: Columns = {
    "NEW_COUNT": int,
    **dict.fromkeys(
        ("SSE", "MEAN_DIST", "P95_DIST", "MAX_DIST", "COVERED", "GAIN", "UNSERVED"), float
    ),
}
MONEY: Columns = dict.fromkeys(("OPENING", "TRAVEL", "COST"), float)
PAIR: Columns = {"FROM_ID": str, "TO_ID": str, "COST": float}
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


def write_counts(outputs: Outputs, study: Study, advice: Advice, progress: Progress) -> None:
    """A row for each count."""
    priced, unlocated = study.inputs.money is not None, study.demand.unlocated_weight
    rows = (
        feature_of(
            [
                *(s.count, s.service.sse, s.service.mean, s.p95, s.service.longest),
                *(s.covered, gain, s.service.unserved + unlocated),
                *[s.money.opening, s.money.travel, s.money.total] * priced,
            ]
        )
        for s, gain in zip(advice.steps, advice.gains)
    )
    columns = {**COUNT, **MONEY} if priced else COUNT
    outputs.write_layer("OUTPUT", Layout(fields_of(columns)), rows, progress)


def write_comparison(outputs: Outputs, records: list[MethodResult], progress: Progress) -> None:
    """A row for each method and count."""
    rows = (feature_of(_values(record)) for record in records)
    outputs.write_layer("OUTPUT", Layout(fields_of(RECORD)), rows, progress)


def write_pairs(outputs: Outputs, study: Study, pairs: Pairs, progress: Progress) -> None:
    """A row for each trip.

    By road, a facility may be near in a straight line and still have no trip in the table.
    It then gets a row with its name alone, or the matrix would seem to have forgotten it.
    """
    starts = list(compress(study.demand.identities, study.demand.located))
    ends, unreached = study.fixed.identities, []
    if study.inputs.travel is not None:
        listed = matrix_gaps.Pairs(study.problem.given.points, study.fixed.points, *pairs)
        unreached = [ends[site] for site in matrix_gaps.find_seemingly_forgotten(listed)]
    if unreached:
        outputs.feedback.pushInfo(
            tr(
                "No listed trip leads to {names}. Each gets one more row, with only its TO_ID.",
                names=quoted(unreached),
            )
        )

    def rows() -> Features:
        for some in chunks(len(pairs.rows), 8):
            progress(some.start / len(pairs.rows))
            for row, site, cost in zip(*(column[some].tolist() for column in pairs)):
                yield feature_of([starts[row], ends[site], cost])
        for name in unreached:
            yield feature_of([None, name, None])

    outputs.write_layer("OUTPUT", Layout(fields_of(PAIR)), rows(), progress.at(0))


def _values(record: MethodResult) -> list[object]:
    statistics = (record.sse, record.davies_bouldin, record.silhouette, record.seconds)
    figures = [value for each in statistics for value in (each.mean, each.deviation)]
    return [record.method, record.new_count, record.k, record.fixed_ratio, *figures]
