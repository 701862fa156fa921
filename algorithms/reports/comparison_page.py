"""The report of “Compare methods”."""

from __future__ import annotations

from dataclasses import astuple
from statistics import fmean
from typing import Callable

from ...core.analysis.comparison import METHODS, MethodResult, Statistic
from ...core.model.options import Method
from ...i18n import tr
from ..messages.comparison import name_method
from ..reading.study import Study
from ..styles.legend import PALETTE
from ..wording import amount, percent
from .charts import GREY, axis, chart, curve
from .page import Column, Lead, figure, page, section, table
from .provenance import Provenance

COLOURS = (GREY, PALETTE[8], PALETTE[0], PALETTE[2], PALETTE[1])
METHOD_SPACING = 0.12  # between two methods, as a share of the way from one count to the next


def build_page(provenance: Provenance, study: Study, records: list[MethodResult]) -> str:
    """Build the whole page."""
    series = {name: [each for each in records if each.method == name] for name in METHODS}
    *_, searched = series.values()

    def format_excess(method: Method) -> str:
        pairs = zip(series[method.value], searched)
        ratios = [(one.sse.mean or 0) / other.sse.mean for one, other in pairs if other.sse.mean]
        return percent(round(fmean(ratios or [1]) - 1, 3))

    answer = tr(
        "On average, one run of FC-Kmeans scores {first} worse than the default search, and "
        "FC-Kmeans 2 scores {second} worse.",
        first=format_excess(Method.FC_KMEANS),
        second=format_excess(Method.FC_KMEANS2),
    )
    remarks = [
        tr("The score, SSE, adds up the squared distances from the demand to its centers."),
        tr(
            "K-means and K-means++ move every center, the existing ones too, so they show what "
            "keeping those costs. Whiskers and ± give one standard deviation over the runs."
        ),
    ]
    scores = {each.new_count: each.sse.mean for each in searched}

    def scale_sse(record: MethodResult) -> Statistic:
        """Scale the SSE by the default search's, as its fall with the count hides all else."""
        base, (mean, deviation) = scores[record.new_count], astuple(record.sse)
        return (
            Statistic(mean / base - 1, deviation and deviation / base)
            if base
            else Statistic(None, None)
        )

    lower, higher = tr("Lower is better."), tr("Higher is better.")
    shape = tr("How compact and apart the clusters are.")
    lines = list(series.values())
    sections = [
        figure(tr("Score against the default search"), lower, _chart(lines, scale_sse, "+.1~%")),
        figure(
            tr("Davies-Bouldin index"),
            f"{shape} {lower}",
            _chart(lines, lambda each: each.davies_bouldin),
        ),
        figure(tr("Silhouette"), f"{shape} {higher}", _chart(lines, lambda each: each.silhouette)),
        section(tr("The figures"), "", _tabulate(records)),
    ]
    return page(provenance, study, Lead(answer, remarks), sections)


def _chart(
    lines: list[list[MethodResult]], pick: Callable[[MethodResult], Statistic], form: str = ""
) -> str:
    """Chart a statistic. At each count the methods stand apart, so no whisker hides another."""
    places = list(range(len(lines[0])))
    traces = [
        curve(
            name_method(line[0]),
            [place + METHOD_SPACING * (index - (len(lines) - 1) / 2) for place in places],
            [pick(each).mean for each in line],
            colour,
            mode="markers",
            marker={"color": colour, "size": 8},
            error_y={"array": [pick(each).deviation for each in line], "color": colour, "width": 0},
            hoverinfo="y+name",
        )
        for index, (line, colour) in enumerate(zip(lines, COLOURS))
    ]
    counts = [each.new_count for each in lines[0]]
    xaxis = axis(
        tr("Number of new centers"),
        tickvals=places,
        ticktext=counts,
        showgrid=False,
        zeroline=False,
    )
    return chart(traces, 330, xaxis=xaxis, yaxis=axis("", tickformat=form))


def _tabulate(records: list[MethodResult]) -> str:
    columns = [
        Column(tr("Method"), list(map(name_method, records)), "name"),
        Column(tr("New centers"), [amount(each.new_count) for each in records]),
        Column(tr("Fixed"), [percent(each.fixed_ratio, 2) for each in records]),
        Column("SSE", [_format_statistic(each.sse) for each in records]),
        Column(
            tr("Davies-Bouldin index"), [_format_statistic(each.davies_bouldin) for each in records]
        ),
        Column(tr("Silhouette"), [_format_statistic(each.silhouette) for each in records]),
        Column(tr("Seconds"), [amount(each.seconds.mean or 0, 2) for each in records]),
    ]
    return table(columns)


def _format_statistic(statistic: Statistic) -> str:
    if statistic.mean is None:
        return ""
    mean = f"{statistic.mean:.2e}" if statistic.mean >= 1e6 else amount(statistic.mean, 3)
    if statistic.deviation is None or not statistic.mean:
        return mean
    return f"{mean} ± {percent(round(abs(statistic.deviation / statistic.mean), 2))}"
