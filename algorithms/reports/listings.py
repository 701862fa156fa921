"""The tables that lead a report. A long one is cut short there, and continues at the end."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...core.arrays import Floats
from ...i18n import tr
from ..messages.wording import amount
from ..reading.study import Study
from .page import Column, write_section, write_table

FIRST_ROWS = 14  # These tables together show so many rows first, and the rest at the end.
MOST_ROWS = 500  # A table lists no more than this, its continuation at the end included.


@dataclass(frozen=True)
class Listing:
    """A table that may be too long to lead the report."""

    heading: str
    caption: str
    columns: list[Column]
    count: int  # This counts all its rows, although the columns stop at MOST_ROWS.

    def write(self, rows: slice, heading: str, caption: str) -> str:
        columns = [replace(each, cells=each.cells[rows]) for each in self.columns]
        return write_section(heading, caption, write_table(columns))


def write_listings(listings: list[Listing]) -> tuple[str, str]:
    """Write the first rows of the tables, and then the rest of them."""
    shown = FIRST_ROWS
    while sum(min(each.count, shown) for each in listings) > FIRST_ROWS:
        shown -= 1
    first = rest = ""
    for each in listings:
        caption = each.caption
        if each.count > shown:
            count = amount(each.count)
            more = tr("The first {shown} of {count}; more follow below.", shown=shown, count=count)
            caption = f"{caption} {more}".strip()
            left = each.count - MOST_ROWS
            ending = tr("Not listed: {count}.", count=amount(left)) if left > 0 else ""
            heading = tr("{heading}, continued", heading=each.heading)
            rest += each.write(slice(shown, None), heading, ending)
        first += each.write(slice(shown), each.heading, caption)
    return first, rest


def build_position_column(study: Study, points: Floats) -> Column:
    crs = study.spatial.crs.authid()
    planar = f"x, y ({crs})" if crs else "x, y"
    title = tr("Latitude, longitude") if study.spatial.ground else planar
    return Column(title, study.spatial.format_positions(points), "place")
