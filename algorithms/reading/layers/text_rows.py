"""Splits a text file into rows, and refuses those that its layer would misread."""

from __future__ import annotations

import csv
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import PurePath

from ....core.progress import SILENT, Progress
from ...framework.refusal import build_refusal
from ...messages.wording import amount
from .text_files import StrayQuotes, TextFile

LINES_PER_PROGRESS = 2**15
LONGEST_EXCERPT = 60  # A message quotes this many characters of a line.
# A row is given as the number of its first line, its values, and the text of its first line.
TextRow = tuple[int, list[str], str]


def check_rows(file: TextFile, progress: Progress) -> None:
    """Read the whole file, and refuse the first line that would lose or shift a value."""
    with closing(file.read_lines()) as lines:
        if file.separator:
            _check_widths(file, _split_rows(file, lines, progress))
        # Lines that cannot be split here are still read, which checks their encoding.
        while list(islice(lines, LINES_PER_PROGRESS)):
            progress()


def read_raw_values(
    file: TextFile, fields: set[str]
) -> Generator[tuple[int, str, str], None, None]:
    """Yield the line number, the field and the text of each value in some fields of the file."""
    with closing(file.read_lines()) as lines:
        rows = (row for row in _split_rows(file, lines, SILENT) if any(row[1]))
        _, header, _ = next(rows, (0, [], ""))
        names = {at: name.strip() for at, name in enumerate(header) if name.strip() in fields}
        for number, values, _ in rows:
            yield from ((number, name, values[at]) for at, name in names.items() if values[at:])


def _split_rows(file: TextFile, lines: Iterator[str], progress: Progress) -> Iterator[TextRow]:
    """Yield the rows from the header on. Refuse a quotation mark that is out of place."""
    row_lines: list[str] = []  # A row has several lines if a quoted value has a line end.

    def record_lines() -> Iterator[str]:
        for line in islice(lines, file.header_line, None):
            row_lines.append(line)
            yield line

    lenient = file.stray_quotes is StrayQuotes.KEPT
    # A layer that opens a quotation anywhere in a value also opens one after a space.
    reader = csv.reader(
        record_lines(), delimiter=file.separator, skipinitialspace=not lenient, strict=True
    )
    number = file.header_line + 1
    try:
        for values in reader:
            if not lenient and '"' in "".join(values):
                _check_quotes(file, values, "".join(row_lines))
            if not number % LINES_PER_PROGRESS:
                progress()
            yield number, values, row_lines[0]
            number += len(row_lines)
            row_lines.clear()
    except csv.Error:
        raise build_refusal(
            "Line {line} of “{file}” has a quotation mark that is not closed, or stands inside a "
            "value: {text}. Rows would be lost. Delete the mark, or put quotation marks around "
            "the whole value and double those inside it.",
            **_describe_line(file, number, row_lines[0]),
        ) from None


def _check_quotes(file: TextFile, values: list[str], row_text: str) -> None:
    """Raise `csv.Error` for a quotation mark that Python accepts and the layer would misread."""
    for value in values:
        # In a value that is properly quoted, the file has each quotation mark twice.
        is_stray = value.replace('"', '""') not in row_text
        if is_stray and (file.stray_quotes is StrayQuotes.ROW_DROPPED or value.count('"') % 2):
            raise csv.Error


def _check_widths(file: TextFile, rows: Iterator[TextRow]) -> None:
    """Refuse a row with more values than the header has.

    Extra values that are empty come from a separator at the end of the line, and do no harm. But
    if other rows end in an empty value, an unquoted separator may have pushed that value out.
    """
    width = next((len(values) for _, values, _ in rows if "".join(values).strip()), 0)
    some_end_empty, suspect = False, None
    for row in rows:
        values = row[1]
        if (len(values) == width and values[-1]) or not "".join(values).strip():
            continue
        some_end_empty |= len(values) == width
        has_extra_text = bool("".join(values[width:]).strip())
        if has_extra_text or (suspect is None and len(values) > width):
            suspect = row
        if suspect is not None and (has_extra_text or some_end_empty):
            number, values, line = suspect
            raise build_refusal(
                "Line {line} of “{file}” has {count} cells, but the header has {width}: {text}. "
                "Write numbers without a thousands separator, and put quotation marks around a "
                "value that holds the file's separator.",
                count=amount(len(values)),
                width=amount(width),
                **_describe_line(file, number, line),
            )


def _describe_line(file: TextFile, number: int, line: str) -> dict[str, str]:
    """Fill the placeholders of a message about one line."""
    line = line.strip()
    excerpt = line if len(line) <= LONGEST_EXCERPT else f"{line[:LONGEST_EXCERPT]}…"
    return {"line": amount(number), "file": PurePath(file.path).name, "text": f"“{excerpt}”"}
