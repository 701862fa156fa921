"""Writes the outputs without geometry: the tables of counts, of methods and of trips."""

from __future__ import annotations

from itertools import compress

from ...core.analysis.comparison import MethodResult
from ...core.arrays import chunks
from ...core.progress import Progress
from ...core.travel.pairs import TripTable
from ...i18n import tr
from ..outcome import Advice
from ..reading.study import Study
from ..reading.travel import matrix_checks
from ..wording import quoted
from .fields import Columns, make_feature, make_fields
from .layouts import Features, LayerSchema
from .outputs import Outputs

COUNT_FIELDS: Columns = {
    "NEW_COUNT": int,
    **dict.fromkeys(("SSE", "MEAN_DIST", "P95_DIST", "MAX_DIST"), float),
    **dict.fromkeys(("COVERED", "GAIN", "UNSERVED"), float),
}
MONEY_FIELDS: Columns = dict.fromkeys(("OPENING", "TRAVEL", "COST"), float)
PAIR_FIELDS: Columns = {"FROM_ID": str, "TO_ID": str, "COST": float}
COMPARISON_FIELDS: Columns = {
    "METHOD": str,
    "NEW_COUNT": int,
    "K": int,
    "FIXED_RATIO": float,
    **{f"{name}_{part}": float for name in ("SSE", "DB", "SIL", "SECS") for part in ("MEAN", "SD")},
}


def write_counts(outputs: Outputs, study: Study, advice: Advice, progress: Progress) -> None:
    """Write the figures of each count of new centers."""
    priced, unlocated = study.inputs.prices is not None, study.demand.unlocated_weight
    features = (
        make_feature(
            [
                *(s.count, s.service.sse, s.service.mean, s.p95, s.service.longest),
                *(s.covered, gain, s.service.unserved + unlocated),
                *[s.money.opening, s.money.travel, s.money.total] * priced,
                *(figure.compute(study, totals) for figure in study.inputs.aim.own_figures),
            ]
        )
        for s, gain, totals in zip(advice.steps, advice.gains, advice.totals)
    )
    columns = {**COUNT_FIELDS, **MONEY_FIELDS} if priced else COUNT_FIELDS
    columns = {**columns, **{figure.id: float for figure in study.inputs.aim.own_figures}}
    outputs.write_layer("OUTPUT", LayerSchema(make_fields(columns)), features, progress)


def write_comparison(outputs: Outputs, records: list[MethodResult], progress: Progress) -> None:
    """Write the statistics of each method at each count."""
    features = (make_feature(_list_statistics(record)) for record in records)
    outputs.write_layer("OUTPUT", LayerSchema(make_fields(COMPARISON_FIELDS)), features, progress)


def write_pairs(outputs: Outputs, study: Study, pairs: TripTable, progress: Progress) -> None:
    """Write a travel matrix, with one feature for each trip.

    By road, a facility may be near in a straight line and still have no trip in the table. It then
    gets a feature with its name alone, or a run that reads the matrix would take it as missing.
    """
    starts = list(compress(study.demand.identities, study.demand.located))
    ends, unreached = study.fixed.identities, []
    if study.inputs.travel is not None:
        listed = matrix_checks.LocatedPairs(study.problem.given.points, study.fixed.points, *pairs)
        unreached = [ends[site] for site in matrix_checks.find_seemingly_forgotten(listed)]
    if unreached:
        outputs.feedback.pushInfo(
            tr(
                "No listed trip leads to {names}. Each gets one more row, with only its TO_ID.",
                names=quoted(unreached),
            )
        )

    def make_features() -> Features:
        for some in progress.over(list(chunks(len(pairs.rows), 8))):
            for row, site, cost in zip(*(column[some].tolist() for column in pairs)):
                yield make_feature([starts[row], ends[site], cost])
        for name in unreached:
            yield make_feature([None, name, None])

    outputs.write_layer("OUTPUT", LayerSchema(make_fields(PAIR_FIELDS)), make_features(), progress)


def _list_statistics(record: MethodResult) -> list[object]:
    statistics = (record.sse, record.davies_bouldin, record.silhouette, record.seconds)
    figures = [value for each in statistics for value in (each.mean, each.deviation)]
    return [record.method, record.new_count, record.k, record.fixed_ratio, *figures]
