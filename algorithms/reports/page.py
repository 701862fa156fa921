"""Writes a report's HTML. Callers pass plain text, which is escaped where it becomes markup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from ...i18n import language, tr
from ..messages.summaries import describe_demand
from ..reading.study import Study
from .provenance import Provenance

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
# The page is this many pixels wide, as in the style sheet. It fits A4 and Letter without scaling.
WIDTH = 700
# On a phone, each row of a table becomes a card if the table has coordinates, more columns than
# this, or more characters that cannot wrap. Otherwise it would run off the screen.
PHONE_COLUMNS, PHONE_CHARACTERS = 4, 27


@dataclass(frozen=True)
class Column:
    title: str
    cells: Sequence[str]
    kind: str = ""  # The CSS class is name, words, place (for coordinates), or none for numbers.
    bars: Sequence[tuple[float, str]] = ()  # Each has a length from 0 to 1 and a colour.

    @property
    def wraps(self) -> bool:
        """Whether its cells may run over several lines."""
        return self.kind not in ("", "place")


def write_page(
    provenance: Provenance,
    study: Study,
    answer: str,
    reasons: Sequence[str],
    sections: list[str],
    tables: str = "",
    remarks: Sequence[str] = (),
) -> str:
    """Write the whole page, of which `tables` and `sections` are HTML already.

    The order is: answer, reasons, tables, remarks, warnings, sections, and how to repeat the run.
    """
    from plotly.offline import get_plotlyjs

    title = provenance.report_title or f"{provenance.title} · {study.demand.source.name}"
    basis = " ".join([*describe_demand(study), study.travel_note])
    warnings = "".join(f"<li>{escape(each)}</li>" for each in provenance.warnings)
    if warnings:
        warnings = write_section(tr("Warnings"), "", f"<ul>{warnings}</ul>", "warnings")
    return f"""<!DOCTYPE html>
<html lang="{language().bcp47Name()}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{STYLE}</style>
<script>{get_plotlyjs()}</script>
</head>
<body>
<header class="{"titled" if provenance.report_title else ""}">
{_write_text(title)}<h1>{escape(answer)}</h1>{_write_text(*reasons, basis)}</header>
{tables}<div class="remarks">{_write_text(*remarks)}</div>
{warnings}{"".join(sections)}{_write_settings(provenance, study)}
</body>
</html>
"""


def write_section(heading: str, caption: str, markup: str, kind: str = "") -> str:
    """Put a heading and a caption over some HTML, which may run on to the next printed page."""
    inner = f"<h2>{escape(heading)}</h2>{_write_text(caption)}{markup}"
    return f'<section class="{kind}">{inner}</section>\n'


def write_figure(heading: str, caption: str, markup: str) -> str:
    """Write a section that is printed in one piece, so it must be well under a page high."""
    return write_section(heading, caption, markup, "figure")


def write_table(columns: Sequence[Column], chosen: int = -1) -> str:
    """Write a table of the columns that are not empty, and highlight the row `chosen`."""
    columns = [each for each in columns if any(each.cells)]
    unwrapped = sum(max(map(len, each.cells)) for each in columns if not each.wraps)
    cards = len(columns) > PHONE_COLUMNS or unwrapped > PHONE_CHARACTERS
    cards |= any(each.kind == "place" for each in columns)
    head = "".join(f'<th class="{each.kind}">{escape(each.title)}</th>' for each in columns)
    body = "".join(
        f'<tr class="{"chosen" if row == chosen else ""}">'
        f"{''.join(_write_cell(each, row) for each in columns)}</tr>"
        for row in range(len(columns[0].cells))
    )
    kind = "cards" if cards else ""
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead>{body}</table>'


def _write_cell(column: Column, row: int) -> str:
    inner = escape(column.cells[row])
    if column.bars:
        length, colour = column.bars[row]
        inner += f'<i class="bar" style="width:{length:.1%};background:{colour}"></i>'
    return f'<td class="{column.kind}" data-title="{escape(column.title)}">{inner}</td>'


def _write_settings(provenance: Provenance, study: Study) -> str:
    made = tr(
        "Made by {algorithm} ({id}) of the FC-Kmeans plugin {version} for QGIS.",
        algorithm=provenance.title,
        id=provenance.algorithm_id,
        version=provenance.version,
    )
    labels, ids, values = zip(*provenance.list_relevant_settings(study))
    columns = [
        Column(tr("Setting"), labels, "name"),
        Column(tr("Id"), ids, "name id"),
        Column(tr("Value"), values, "name"),
    ]
    return write_section(tr("How to repeat this run"), made, write_table(columns), "settings")


def _write_text(*paragraphs: str) -> str:
    return "".join(f"<p>{escape(each)}</p>" for each in paragraphs if each)
