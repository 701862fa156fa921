"""The page around the charts. All text passes through `escape` here, and nowhere is markup."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from pathlib import Path

from ...i18n import language, tr
from ..reading.study import Study
from .provenance import Provenance

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def page(
    provenance: Provenance, study: Study, answer: str, remarks: list[str], sections: list[str]
) -> str:
    """The answer, then the `sections`, then how to repeat the run."""
    from plotly.offline import get_plotlyjs

    title = f"{provenance.title} · {study.demand.source.name}"
    repeat = section(
        tr("How to repeat this run"),
        tr(
            "Made by {algorithm} ({id}) of the FC-Kmeans plugin {version} for QGIS.",
            algorithm=provenance.title,
            id=provenance.algorithm,
            version=provenance.version,
        ),
        table([tr("Setting"), tr("Id"), tr("Value")], provenance.settings, words=True),
    )
    remarks = [*remarks, study.travel_note]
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
<header>{_paragraph(title)}<h1>{escape(answer)}</h1>{"".join(map(_paragraph, remarks))}</header>
{"".join(sections)}{repeat}
</body>
</html>
"""


def section(heading: str, caption: str, *markup: str) -> str:
    """A heading, a line of explanation, and charts or tables."""
    return f"<section><h2>{escape(heading)}</h2>{_paragraph(caption)}{''.join(markup)}</section>\n"


def table(
    head: Sequence[str], rows: Sequence[Sequence[str]], chosen: int = -1, *, words: bool = False
) -> str:
    """Figures align right, `words` left. The row `chosen` stands out."""

    def line(cells: Sequence[str], tag: str, kind: str = "") -> str:
        inner = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)
        return f'<tr class="{kind}">{inner}</tr>'

    body = "".join(line(row, "td", "chosen" * (i == chosen)) for i, row in enumerate(rows))
    return f'<table class="{"words" * words}"><thead>{line(head, "th")}</thead>{body}</table>'


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""
