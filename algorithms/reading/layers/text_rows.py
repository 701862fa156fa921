"""Refusing the rows of a text file that GDAL and QGIS would misread without a word."""

from __future__ import annotations

import csv
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import PurePath

from qgis.core import QgsProcessingException

from ....core.progress import SILENT, Progress
from ....i18n import tr
from ...wording import amount
from .text_files import StrayQuotes, TextFile
from .text_lines import read_lines

LINES_PER_PROGRESS = 2**15
LONGEST_EXCERPT = 60

# The number of a row's first line, its cells, and its lines as they stand in the file.
Row = tuple[int, list[str], list[str]]


def check_rows(file: TextFile, progress: Progress) -> None:
    """Go through the whole file, and refuse the first line that would lose or shift a value."""
    with closing(read_lines(file.path, file.encoding)) as lines:
        if file.separator:
            _check_widths(file, _split_rows(file, lines, progress))
        while list(islice(lines, LINES_PER_PROGRESS)):  # of other files only the encoding counts
            progress()


def read_cells(file: TextFile, fields: list[str]) -> Generator[tuple[int, str, str], None, None]:
    """The line, the field and the text of each cell in some fields, as the file has them."""
    with closing(read_lines(file.path, file.encoding)) as lines:
        rows = (row for row in _split_rows(file, lines, SILENT) if any(row[1]))
        _, header, _ = next(rows, (0, [], []))
        names = {at: name.strip() for at, name in enumerate(header) if name.strip() in fields}
        for number, cells, _ in rows:
            yield from ((number, name, cells[at]) for at, name in names.items() if cells[at:])


def _split_rows(file: TextFile, lines: Iterator[str], progress: Progress) -> Iterator[Row]:
    """The rows from the header on. A quotation mark that is out of place is refused."""
    row_lines: list[str] = []

    def noted_lines() -> Iterator[str]:
        for line in islice(lines, file.header_line, None):
            row_lines.append(line)
            yield line

    lenient = file.stray_quotes is StrayQuotes.KEPT
    # A reader that opens a quotation anywhere in a cell also opens one after a space.
    reader = csv.reader(
        noted_lines(), delimiter=file.separator, skipinitialspace=not lenient, strict=True
    )
    number = file.header_line + 1
    try:
        for cells in reader:
            if not lenient and '"' in "".join(cells) and _has_stray_quote(file, cells, row_lines):
                raise _misplaced_quote(file, number, row_lines)
            if not number % LINES_PER_PROGRESS:
                progress()
            yield number, cells, row_lines
            number += len(row_lines)
            row_lines.clear()
    except csv.Error:
        raise _misplaced_quote(file, number, row_lines) from None


def _has_stray_quote(file: TextFile, cells: list[str], row_lines: list[str]) -> bool:
    text = "".join(row_lines)
    # In a cell that is properly quoted, the file has each quotation mark twice.
    stray = [cell for cell in cells if cell.replace('"', '""') not in text]
    if file.stray_quotes is StrayQuotes.PAIRED:
        return any(cell.count('"') % 2 for cell in stray)
    return bool(stray)


def _check_widths(file: TextFile, rows: Iterable[Row]) -> None:
    """Refuse a row with more cells than the header.

    Extra cells that are empty are a trailing separator, unless other rows end in an empty cell:
    then that cell may have been pushed out by a separator further left.
    """
    width, some_end_empty, padded = 0, False, None
    for number, cells, row_lines in rows:
        if len(cells) == width and width and cells[-1]:
            continue
        if not "".join(cells).strip():
            continue
        if not width:
            width = len(cells)
        elif len(cells) == width:
            some_end_empty = True
        elif len(cells) > width:
            if "".join(cells[width:]).strip():
                raise _extra_cells(file, (number, cells, row_lines), width)
            padded = padded or (number, cells, row_lines.copy())
        if padded and some_end_empty:
            raise _extra_cells(file, padded, width)


def _extra_cells(file: TextFile, row: Row, width: int) -> QgsProcessingException:
    number, cells, row_lines = row
    return QgsProcessingException(
        tr(
            "Line {line} of “{file}” has {count} cells, but the header has {width}: {text}. Write "
            "numbers without a thousands separator, and put quotation marks around a value that "
            "holds the file's separator.",
            line=amount(number),
            file=PurePath(file.path).name,
            count=amount(len(cells)),
            width=amount(width),
            text=_excerpt(row_lines),
        )
    )


def _misplaced_quote(file: TextFile, number: int, row_lines: list[str]) -> QgsProcessingException:
    return QgsProcessingException(
        tr(
            "Line {line} of “{file}” has a quotation mark that is not closed, or stands inside a "
            "value: {text}. Rows would be lost. Delete the mark, or put quotation marks around "
            "the whole value and double those inside it.",
            line=amount(number),
            file=PurePath(file.path).name,
            text=_excerpt(row_lines),
        )
    )


def _excerpt(row_lines: list[str]) -> str:
    line = row_lines[0].strip()
    return f"“{line}”" if len(line) <= LONGEST_EXCERPT else f"“{line[:LONGEST_EXCERPT]}…”"
