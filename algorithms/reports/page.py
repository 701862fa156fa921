"""Writes a report's HTML. Callers pass plain text, which is escaped where it becomes markup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
class Lead:
    """The top of the page, above the warnings: the answer and what it rests on."""

    answer: str
    reasons: Sequence[str] = ()
    tables: str = ""  # This is HTML, while the other fields are plain text.
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Column:
    """One column of a table."""

    title: str
    cells: Sequence[str]
    kind: str = ""  # The CSS class is name, words, place (for coordinates), or none for numbers.
    bars: Sequence[tuple[float, str]] = ()  # Each has a length from 0 to 1 and a colour.

    @property
    def wraps(self) -> bool:
        """Whether its cells may run over several lines."""
        return self.kind not in ("", "place")

    def cut(self, rows: slice) -> Column:
        """Keep only some of the rows."""
        return replace(self, cells=self.cells[rows], bars=self.bars[rows])


def page(provenance: Provenance, study: Study, lead: Lead, sections: list[str]) -> str:
    """Write the whole page: the lead, the warnings, the `sections`, and how to repeat the run."""
    from plotly.offline import get_plotlyjs

    title = f"{provenance.title} · {study.demand.source.name}"
    basis = " ".join([*describe_demand(study), study.travel_note])
    reasons, remarks = (
        map(_write_paragraph, each) for each in ([*lead.reasons, basis], lead.remarks)
    )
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
<header>{_write_paragraph(title)}<h1>{escape(lead.answer)}</h1>{"".join(reasons)}</header>
{lead.tables}<div class="remarks">{"".join(remarks)}</div>
{_write_warnings(provenance.warnings)}{"".join(sections)}{_write_settings(provenance, study)}
</body>
</html>
"""


def section(heading: str, caption: str, markup: str, kind: str = "") -> str:
    """Put a heading and a caption over some HTML, which may run on to the next printed page."""
    inner = f"<h2>{escape(heading)}</h2>{_write_paragraph(caption)}{markup}"
    return f'<section class="{kind}">{inner}</section>\n'


def figure(heading: str, caption: str, markup: str) -> str:
    """Write a section that is printed in one piece, so it must be well under a page high."""
    return section(heading, caption, markup, "figure")


def table(columns: Sequence[Column], chosen: int = -1) -> str:
    """Write a table of the columns that are not empty, and highlight the row `chosen`."""
    columns = [each for each in columns if any(each.cells)]
    unwrapped = sum(max(map(len, each.cells)) for each in columns if not each.wraps)
    cards = len(columns) > PHONE_COLUMNS or unwrapped > PHONE_CHARACTERS
    cards |= any(each.kind == "place" for each in columns)
    head = "".join(f'<th class="{each.kind}">{escape(each.title)}</th>' for each in columns)
    body = "".join(
        f'<tr class="{"chosen" * (row == chosen)}">'
        f"{''.join(_write_cell(each, row) for each in columns)}</tr>"
        for row in range(len(columns[0].cells))
    )
    return f'<table class="{"cards" * cards}"><thead><tr>{head}</tr></thead>{body}</table>'


def _write_cell(column: Column, row: int) -> str:
    inner = escape(column.cells[row])
    if column.bars:
        length, colour = column.bars[row]
        inner += f'<i class="bar" style="width:{length:.1%};background:{colour}"></i>'
    return f'<td class="{column.kind}" data-title="{escape(column.title)}">{inner}</td>'


def _write_warnings(warnings: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(each)}</li>" for each in warnings)
    return section(tr("Warnings"), "", f"<ul>{items}</ul>", "warnings") if warnings else ""


def _write_settings(provenance: Provenance, study: Study) -> str:
    made = tr(
        "Made by {algorithm} ({id}) of the FC-Kmeans plugin {version} for QGIS.",
        algorithm=provenance.title,
        id=provenance.algorithm,
        version=provenance.version,
    )
    titles, cells = (
        (tr("Setting"), tr("Id"), tr("Value")),
        zip(*provenance.list_relevant_settings(study)),
    )
    columns = list(map(Column, titles, cells, ("name", "name id", "name")))
    return section(tr("How to repeat this run"), made, table(columns), "settings")


def _write_paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""
