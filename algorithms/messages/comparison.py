"""The comparison of methods in plain sentences."""

from __future__ import annotations

from ...core.analysis.comparison import MethodResult
from ...core.model.options import Method
from ...i18n import tr
from ..reading.study import Study
from .summaries import describe_counting
from .wording import new_centers, percent


def summarize_comparison(study: Study, records: list[MethodResult]) -> list[str]:
    """Give a line for each count, with every method's mean SSE as a share of K-means'."""
    lines = list(describe_counting(study))
    for base in (record for record in records if record.method == Method.KMEANS.value):
        ratios = [
            f"{name_method(record)} {percent((record.sse.mean or 0) / base.sse.mean)}"
            for record in records
            if record.new_count == base.new_count and record is not base and base.sse.mean
        ]
        lines.append(
            tr(
                "With {centers} ({ratio} fixed), mean SSE as a share of K-means': {ratios}.",
                centers=new_centers(base.new_count),
                ratio=percent(base.fixed_ratio, 2),
                ratios=", ".join(ratios) or "0",
            )
        )
    return lines


def name_method(record: MethodResult) -> str:
    """Name a record's method. The published ones keep their names in every language."""
    published = {method.value for method in Method}
    return record.method if record.method in published else tr("Default search")
