"""The report's part on what else is nearly as good: a close-up and a few words for each center.

On the report's main map, most contours would lie hidden under their center's symbol.
"""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from ...core.progress import Progress
from ...i18n import tr
from ..messages.alternatives import define_shares, describe_alternatives
from ..messages.wording import amount
from ..reading.study import Study
from ..results.alternatives import Alternatives
from .maps.close_ups import draw_close_ups
from .maps.marginalia import write_credits, write_key
from .page import Column, write_section, write_table
from .provenance import Provenance

MOST_CLOSE_UPS = 10  # Further centers get a row in a table, and no picture.
MOST_LISTED = 50  # The section describes no more centers than this.
GRID = "display:grid;grid-template-columns:repeat(auto-fill,minmax(280px,1fr));gap:0.3em 1.2em"


def write_alternatives_section(
    provenance: Provenance, study: Study, found: Sequence[Alternatives], progress: Progress
) -> str:
    """Show and say for each new center whether its place matters."""
    if not found:
        return ""
    caption, drawn = define_shares(found), [each for each in found if each.has_any][:MOST_CLOSE_UPS]
    if (left := len(found) - MOST_LISTED) > 0:
        caption += " " + tr("Not listed: {count}.", count=amount(left))
    close_ups = draw_close_ups(study, drawn, provenance.basemaps, progress)
    cards = "".join(
        f'<div style="break-inside:avoid;font-size:0.88em"><div class="map">{picture}</div>'
        f"<p><strong>{escape(each.name)}.</strong> "
        f"{escape(describe_alternatives(study, each))}</p></div>"
        for each, picture in zip(drawn, close_ups.pictures)
    )
    markup = ""
    if drawn:
        key, credits = write_key(close_ups.key.items()), write_credits(close_ups.credits)
        markup = f'{key}<div style="{GRID}">{cards}</div>{credits}'
    shown = {each.center for each in drawn}
    if rest := [each for each in found[:MOST_LISTED] if each.center not in shown]:
        sentences = [describe_alternatives(study, each) for each in rest]
        names = Column(tr("Center"), [each.name for each in rest], "name")
        markup += write_table([names, Column(tr("Alternatives"), sentences, "words")])
    return write_section(tr("What else is nearly as good"), caption, markup)
