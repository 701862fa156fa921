"""The page and its tables. Text passes through `escape` where it becomes markup, never before."""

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
WIDTH = 700  # pixels, as in the style sheet. A4 and Letter hold it, so charts print as drawn
# On a phone, rows become cards in a table with coordinates, more columns or longer figures.
PHONE_COLUMNS, PHONE_CHARACTERS = 4, 27


@dataclass(frozen=True)
class Lead:
    """What comes before all else, the warnings included."""

    answer: str
    reasons: Sequence[str] = ()
    tables: str = ""
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Column:
    """A title and its cells."""

    title: str
    cells: Sequence[str]
    kind: str = ""  # a class of the style sheet: name, words or place. Figures have none
    bars: Sequence[tuple[float, str]] = ()  # under each cell, a length from 0 to 1 and a colour

    @property
    def wraps(self) -> bool:
        """Whether its cells may run over several lines."""
        return self.kind not in ("", "place")

    def cut(self, rows: slice) -> Column:
        """Some of its rows."""
        return replace(self, cells=self.cells[rows], bars=self.bars[rows])


def page(provenance: Provenance, study: Study, lead: Lead, sections: list[str]) -> str:
    """The answer, the warnings, the `sections`, and how to repeat the run."""
    from plotly.offline import get_plotlyjs

    title = f"{provenance.title} · {study.demand.source.name}"
    basis = " ".join([*describe_demand(study), study.travel_note])
    reasons, remarks = (map(_paragraph, each) for each in ([*lead.reasons, basis], lead.remarks))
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
<header>{_paragraph(title)}<h1>{escape(lead.answer)}</h1>{"".join(reasons)}</header>
{lead.tables}<div class="remarks">{"".join(remarks)}</div>
{_warnings(provenance.warnings)}{"".join(sections)}{_settings(provenance, study)}
</body>
</html>
"""


def section(heading: str, caption: str, markup: str, kind: str = "") -> str:
    """A heading, a line of explanation, and a table that may run on to the next printed page."""
    inner = f"<h2>{escape(heading)}</h2>{_paragraph(caption)}{markup}"
    return f'<section class="{kind}">{inner}</section>\n'


def figure(heading: str, caption: str, markup: str) -> str:
    """A section that is printed in one piece, so it must be well under a page high."""
    return section(heading, caption, markup, "figure")


def table(columns: Sequence[Column], chosen: int = -1) -> str:
    """Without the columns that are empty. The row `chosen` stands out."""
    columns = [each for each in columns if any(each.cells)]
    rigid = sum(max(map(len, each.cells)) for each in columns if not each.wraps)
    cards = len(columns) > PHONE_COLUMNS or rigid > PHONE_CHARACTERS
    cards |= any(each.kind == "place" for each in columns)
    head = "".join(f'<th class="{each.kind}">{escape(each.title)}</th>' for each in columns)
    body = "".join(
        f'<tr class="{"chosen" * (row == chosen)}">'
        f"{''.join(_cell(each, row) for each in columns)}</tr>"
        for row in range(len(columns[0].cells))
    )
    return f'<table class="{"cards" * cards}"><thead><tr>{head}</tr></thead>{body}</table>'


def _cell(column: Column, row: int) -> str:
    inner = escape(column.cells[row])
    if column.bars:
        length, colour = column.bars[row]
        inner += f'<i class="bar" style="width:{length:.1%};background:{colour}"></i>'
    return f'<td class="{column.kind}" data-title="{escape(column.title)}">{inner}</td>'


def _warnings(warnings: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(each)}</li>" for each in warnings)
    return section(tr("Warnings"), "", f"<ul>{items}</ul>", "warnings") if warnings else ""


def _settings(provenance: Provenance, study: Study) -> str:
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


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""
