"""The report of “Compare methods”."""

from __future__ import annotations

from statistics import fmean
from typing import Callable

from ...core.analysis.comparison import CONTENDERS, Record, Spread
from ...core.model.options import Method
from ...i18n import tr
from ..messages.comparison import method_title
from ..reading.study import Study
from ..styles.legend import PALETTE
from ..wording import amount, percent
from .charts import GREY, axis, chart, curve
from .page import page, section, table
from .provenance import Provenance

COLOURS = (GREY, PALETTE[8], PALETTE[0], PALETTE[2], PALETTE[1])


def build(provenance: Provenance, study: Study, records: list[Record]) -> str:
    """The whole page."""
    series = {name: [each for each in records if each.method == name] for name in CONTENDERS}
    *_, searched = series.values()

    def excess(method: Method) -> str:
        pairs = zip(series[method.value], searched)
        ratios = [(one.sse.mean or 0) / other.sse.mean for one, other in pairs if other.sse.mean]
        return percent(round(fmean(ratios or [1]) - 1, 3))

    def curves(pick: Callable[[Record], Spread], title: str, unit: str = "") -> str:
        traces = [
            curve(
                method_title(line[0]),
                [each.new_count for each in line],
                [pick(each).mean for each in line],
                colour,
                error_y={
                    "array": [pick(each).deviation for each in line],
                    "color": colour,
                    "thickness": 1,
                },
            )
            for line, colour in zip(series.values(), COLOURS)
        ]
        counts = axis(tr("Number of new centers"), tickvals=[each.new_count for each in searched])
        return chart(traces, 330, xaxis=counts, yaxis=axis(title, unit, exponentformat="power"))

    answer = tr(
        "One published run ends {first} (FC-Kmeans) or {second} (FC-Kmeans 2) above the default "
        "search's SSE, on average.",
        first=excess(Method.FC_KMEANS),
        second=excess(Method.FC_KMEANS2),
    )
    remarks = [
        tr(
            "K-means and K-means++ move every center, the existing ones too, so they show what "
            "keeping those costs. Whiskers and ± give one standard deviation over the runs."
        )
    ]
    unit = study.unit.symbol and f"{study.unit.symbol}²"
    lower, higher = tr("Lower is better."), tr("Higher is better.")
    sections = [
        section(tr("Sum of squared distances (SSE)"), lower, curves(lambda r: r.sse, "SSE", unit)),
        section(tr("Davies-Bouldin index"), lower, curves(lambda r: r.davies_bouldin, "")),
        section(tr("Silhouette"), higher, curves(lambda r: r.silhouette, "")),
        section(tr("The figures"), "", _figures(records)),
    ]
    return page(provenance, study, answer, remarks, sections)


def _figures(records: list[Record]) -> str:
    head = [
        tr("Method"),
        "k",
        tr("Fixed"),
        "SSE",
        tr("Davies-Bouldin index"),
        tr("Silhouette"),
        tr("Seconds"),
    ]
    rows = [
        [
            method_title(record),
            str(record.k),
            percent(record.fixed_ratio, 2),
            *map(_cell, (record.sse, record.davies_bouldin, record.silhouette)),
            amount(record.seconds.mean or 0, 2),
        ]
        for record in records
    ]
    return table(head, rows)


def _cell(spread: Spread) -> str:
    if spread.mean is None:
        return ""
    mean = f"{spread.mean:.2e}" if spread.mean >= 1e6 else amount(spread.mean, 3)
    if spread.deviation is None or not spread.mean:
        return mean
    return f"{mean} ± {percent(round(abs(spread.deviation / spread.mean), 2))}"
