"""The report of “Compare methods”."""

from __future__ import annotations

from functools import partial
from statistics import fmean
from typing import Callable

from ...core.analysis.comparison import METHODS, MethodResult, Statistic
from ...core.model.options import Method
from ...i18n import tr
from ..messages.comparison import name_method
from ..messages.wording import amount, percent
from ..reading.study import Study
from ..styles.legend import PALETTE
from .charts import MUTED, make_axis, make_curve, write_chart
from .page import Column, write_page, write_section, write_table
from .provenance import Provenance

Picker = Callable[[MethodResult], Statistic]
COLOURS = (MUTED, PALETTE[8], PALETTE[0], PALETTE[2], PALETTE[1])
METHOD_SPACING = 0.12  # Two methods stand this share of the way between two counts apart.


def build_page(provenance: Provenance, study: Study, records: list[MethodResult]) -> str:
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
    reasons = [
        tr("The score, SSE, adds up the squared distances from the demand to its centers."),
        tr(
            "K-means and K-means++ move every center, the existing ones too, so they show what "
            "keeping those costs. Whiskers and ± give one standard deviation over the runs."
        ),
    ]
    scores = {each.new_count: each.sse.mean for each in searched}

    def scale_sse(record: MethodResult) -> Statistic:
        """Scale the SSE by the default search's, as its fall with the count hides all else."""
        base, sse = scores[record.new_count], record.sse
        if not base or sse.mean is None:
            return Statistic(None, None)
        return Statistic(sse.mean / base - 1, sse.deviation and sse.deviation / base)

    lower, higher = tr("Lower is better."), tr("Higher is better.")
    shape = tr("How compact and apart the clusters are.")
    chart = partial(_chart_methods, list(series.values()))
    sections = [
        chart(tr("Score against the default search"), lower, scale_sse, "+.1~%"),
        chart(tr("Davies-Bouldin index"), f"{shape} {lower}", lambda each: each.davies_bouldin),
        chart(tr("Silhouette"), f"{shape} {higher}", lambda each: each.silhouette),
        write_section(tr("The figures"), "", _tabulate(records)),
    ]
    return write_page(provenance, study, answer, reasons, sections)


def _chart_methods(
    lines: list[list[MethodResult]], title: str, caption: str, pick: Picker, form: str = ""
) -> str:
    """Chart a statistic. At each count the methods stand apart, so no whisker hides another."""
    places = list(range(len(lines[0])))
    traces = [
        make_curve(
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
    xaxis = make_axis(tr("Number of new centers"), showgrid=False, zeroline=False)
    xaxis.update(tickvals=places, ticktext=[each.new_count for each in lines[0]])
    yaxis = make_axis("", tickformat=form)
    return write_chart(title, caption, traces, 330, xaxis=xaxis, yaxis=yaxis)


def _tabulate(records: list[MethodResult]) -> str:
    columns = [
        Column(tr("Method"), list(map(name_method, records)), "name"),
        Column(tr("New centers"), [amount(each.new_count) for each in records]),
        Column(tr("Fixed"), [percent(each.fixed_ratio, 2) for each in records]),
        Column("SSE", [_format(each.sse) for each in records]),
        Column(tr("Davies-Bouldin index"), [_format(each.davies_bouldin) for each in records]),
        Column(tr("Silhouette"), [_format(each.silhouette) for each in records]),
        Column(tr("Seconds"), [amount(each.seconds.mean or 0, 2) for each in records]),
    ]
    return write_table(columns)


def _format(statistic: Statistic) -> str:
    if statistic.mean is None:
        return ""
    mean = f"{statistic.mean:.2e}" if statistic.mean >= 1e6 else amount(statistic.mean, 3)
    if statistic.deviation is None or not statistic.mean:
        return mean
    return f"{mean} ± {percent(round(abs(statistic.deviation / statistic.mean), 2))}"
