"""Writes the outputs without geometry: the tables of counts, of methods and of trips."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, compress

from ...core.analysis.comparison import MethodResult
from ...core.arrays import chunks
from ...core.progress import Progress
from ...core.travel.pairs import TripTable
from ...i18n import tr
from ..messages.wording import quoted
from ..reading.layers.sources import recycle_features
from ..reading.study import Study
from ..reading.travel import matrix_checks
from ..results.advice import Advice
from ..results.figures import BACKED_UP, COVERED_AND_BACKED_UP
from .outputs import Outputs, split_into_batches
from .schema import Columns, Features, LayerSchema, make_feature, make_fields

COUNT_FIGURES = ("SSE", "MEAN_DIST", "P95_DIST", "MAX_DIST", "COVERED", "GAIN", "UNSERVED")
MONEY_FIGURES = ("OPENING", "TRAVEL", "COST")


def write_counts(outputs: Outputs, study: Study, advice: Advice, progress: Progress) -> None:
    """Write the figures of each count of new centers."""
    priced, own = study.inputs.prices is not None, study.inputs.aim.own_figures
    own += () if study.backup_distance is None else (BACKED_UP, COVERED_AND_BACKED_UP)
    figures = [*COUNT_FIGURES, *(MONEY_FIGURES if priced else ()), *(figure.id for figure in own)]
    records = []
    for plan, gain, totals in zip(advice.series, advice.gains, advice.totals):
        service, money = plan.service, plan.money
        values: list[object] = [plan.count, service.sse, service.mean, plan.p95, service.longest]
        values += [plan.covered, gain, service.unserved + study.unlocated_weight]
        if priced:
            values += [money.opening, money.travel, money.total]
        records.append([*values, *(figure.compute(study, totals) for figure in own)])
    features = (make_feature(each) for each in records)
    _write_table(outputs, {"NEW_COUNT": int, **dict.fromkeys(figures, float)}, features, progress)


def write_comparison(outputs: Outputs, results: list[MethodResult], progress: Progress) -> None:
    """Write the statistics of each method at each count."""
    columns: Columns = {"METHOD": str, "NEW_COUNT": int, "K": int, "FIXED_RATIO": float}
    for name in ("SSE", "DB", "SIL", "SECS"):
        columns |= {f"{name}_MEAN": float, f"{name}_SD": float}
    features = (make_feature(_list_statistics(each)) for each in results)
    _write_table(outputs, columns, features, progress)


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
    trips = (
        [starts[row], ends[site], cost]
        for some in progress.over(list(chunks(len(pairs.rows), 8)))
        for row, site, cost in zip(*(column[some].tolist() for column in pairs))
    )
    features = _fill_features(chain(trips, ([None, name, None] for name in unreached)))
    _write_table(outputs, {"FROM_ID": str, "TO_ID": str, "COST": float}, features, progress)


def _fill_features(records: Iterable[Sequence[object]]) -> Features:
    """Put records without NaN into reused features, in a fifth of the time of `make_feature`."""
    for values, feature in zip(records, recycle_features()):
        feature.setAttributes(values)
        yield feature


def _write_table(
    outputs: Outputs, columns: Columns, features: Features, progress: Progress
) -> None:
    if outputs.wants("OUTPUT"):
        schema = LayerSchema(make_fields(columns))
        outputs.write_layer("OUTPUT", schema, split_into_batches(features, progress))


def _list_statistics(record: MethodResult) -> list[object]:
    statistics = (record.sse, record.davies_bouldin, record.silhouette, record.seconds)
    figures = [value for each in statistics for value in (each.mean, each.deviation)]
    return [record.method, record.new_count, record.k, record.fixed_ratio, *figures]
