"""Reads the text file behind a layer, and refuses the rows that the layer would misread."""

from __future__ import annotations

import codecs
import csv
import io
import locale
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote, urlencode

from osgeo import gdal
from qgis.core import QgsProviderRegistry, QgsVectorLayer
from qgis.PyQt.QtCore import QUrl, QUrlQuery

from ....core.progress import SILENT, Progress
from ...refusal import build_refusal
from ...wording import amount

DELIMITED = "delimitedtext"  # the key of QGIS's own provider for text files
GEOMETRY_KEYS = ("xField", "yField", "wktField")  # These settings of its URI name columns.
SEPARATORS = ",;\t|"
FIRST_ROWS = 200  # A header is looked for in this many rows. A longer title would hide it.
# Python's "surrogateescape" turns each byte that it cannot decode into one of these characters.
UNDECODED = re.compile("[\udc80-\udcff]")
# This is UTF-8's byte order mark, also as it looks in a Western one-byte encoding.
BYTE_ORDER_MARK = re.compile("^(\ufeff|ï»¿)")
# A value may be a large polygon as WKT, and Python's own limit is 131,072 characters.
csv.field_size_limit(2**31 - 1)
LINES_PER_PROGRESS = 2**15
LONGEST_EXCERPT = 60  # A message quotes this many characters of a line.

# A row is given as the number of its first line, its values, and the text of its first line.
TextRow = tuple[int, list[str], str]


class StrayQuotes(Enum):
    """What a layer does with a quotation mark inside an unquoted value, as in 5" pipe."""

    KEPT = auto()  # GDAL from 3.10.2 reads it like any other character.
    PAIRED = auto()  # Older GDAL reads on to the next mark, through separators and line ends.
    ROW_DROPPED = auto()  # QGIS's delimited text provider drops the row.


@dataclass(frozen=True)
class TextFile:
    """The file behind a CSV or delimited text layer, and how the layer reads it."""

    path: str
    encoding: str  # as QGIS names it
    separator: str  # empty if the layer has rules of its own, such as a regular expression
    header_line: int  # the number of lines above the header
    stray_quotes: StrayQuotes

    def read_lines(self) -> Generator[str, None, None]:
        """Yield each line with its line end. Refuse a line that QGIS would garble or cut short."""
        codec, name = _find_codec(self.encoding), Path(self.path).name
        errors = "surrogateescape" if codec == "utf-8" else "replace"
        stream = io.BufferedReader(GdalFile(self.path))
        # Python gives up on UTF-16 without a byte order mark. Qt reads it, so it passes unchecked.
        with io.TextIOWrapper(stream, codec, errors, newline="") as lines, suppress(UnicodeError):
            for number, line in enumerate(lines, 1):
                if "\0" in line or (not line.isascii() and UNDECODED.search(line)):
                    raise _build_bad_bytes_refusal(name, number, line)
                yield line if number > 1 else BYTE_ORDER_MARK.sub("", line)

    def read_first_lines(self) -> list[str]:
        """Return the first lines of those that the layer does not skip."""
        with closing(self.read_lines()) as lines:
            return list(islice(lines, self.header_line, self.header_line + FIRST_ROWS))


class GdalFile(io.RawIOBase):
    """A binary file that is read through GDAL, so that it may be inside an archive."""

    def __init__(self, path: str) -> None:
        self._handle = gdal.VSIFOpenL(path, "rb")
        if self._handle is None:
            raise build_refusal("“{file}” cannot be opened.", file=Path(path).name)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = gdal.VSIFReadL(1, len(buffer), self._handle) or b""
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if self._handle is not None:
            gdal.VSIFCloseL(self._handle)
            self._handle = None
        super().close()


def describe_text_file(layer: QgsVectorLayer) -> TextFile | None:
    """Describe the file of a CSV or delimited text layer. Any other layer gives None."""
    if layer.providerType() == DELIMITED:
        return describe_uri(layer.source())
    if layer.providerType() != "ogr" or layer.storageType() != "CSV":
        return None
    parts = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())
    path = "".join(parts.get(key) or "" for key in ("vsiPrefix", "path", "vsiSuffix"))
    path = path.removeprefix("CSV:")
    if Path(path).is_dir():
        path = f"{path}/{parts.get('layerName') or ''}.csv"
    if (status := gdal.VSIStatL(path)) is None or status.IsDirectory():
        return None
    quotes = StrayQuotes.KEPT if int(gdal.VersionInfo()) >= 3_10_02_00 else StrayQuotes.PAIRED
    file = TextFile(path, layer.dataProvider().encoding(), "", 0, quotes)
    # GDAL does not tell which separator it chose, but the number of its columns does.
    lines, width = file.read_first_lines(), layer.dataProvider().fields().count()
    widths = {each: len(next(csv.reader(lines, delimiter=each), [])) for each in SEPARATORS + " "}
    separator = min(widths, key=lambda each: abs(widths[each] - width))
    merges_separators = separator == " " or "MERGE_SEPARATOR=YES" in layer.source().upper()
    return file if merges_separators else replace(file, separator=separator)


def describe_uri(uri: str) -> TextFile:
    """Describe the file that a URI of the delimited text provider names."""
    settings = parse_settings(uri)
    separator = settings.get("delimiter", ",").replace(r"\t", "\t")
    is_ordinary = (
        len(separator) == 1
        and settings.get("type", settings.get("delimiterType", "csv")) == "csv"
        and settings.get("quote", '"') == settings.get("escape", '"') == '"'
        and not settings.get("skipEmptyFields", "no").lower().startswith("y")
        and not settings.get("useHeader", "yes").lower().startswith("n")
    )
    skipped = settings.get("skipLines", "")
    return TextFile(
        QUrl.fromEncoded(uri.encode()).toLocalFile(),
        settings.get("encoding", "UTF-8"),
        separator if is_ordinary else "",
        int(skipped) if skipped.isdecimal() else 0,
        StrayQuotes.ROW_DROPPED,
    )


def parse_settings(uri: str) -> dict[str, str]:
    """Return the settings in a URI of the delimited text provider."""
    query = QUrlQuery(QUrl.fromEncoded(uri.encode()))
    return dict(query.queryItems(QUrl.ComponentFormattingOption.FullyDecoded))


def build_table_uri(path: str, **settings: str) -> str:
    """Build the delimited text provider's URI for a table whose values all stay text."""
    settings = {"geomType": "none", "detectTypes": "no", **settings}
    url = QUrl.fromLocalFile(str(Path(path).absolute())).toEncoded().data().decode()
    return f"{url}?{urlencode(settings, quote_via=quote, safe=',;')}"


def open_without_geometry(uri: str) -> QgsVectorLayer:
    """Open a URI of the delimited text provider as a table."""
    location, _, query = uri.partition("?")
    kept = [each for each in query.split("&") if not each.startswith(("geomType", *GEOMETRY_KEYS))]
    return QgsVectorLayer(f"{location}?{'&'.join(['geomType=none', *kept])}", "", DELIMITED)


def _find_codec(encoding: str) -> str:
    """Translate QGIS's name for an encoding into Python's."""
    name = locale.getpreferredencoding(False) if encoding == "System" else encoding or "UTF-8"
    try:
        return codecs.lookup(name).name
    except LookupError:  # Any one-byte encoding is enough to find the separators and quotes.
        return "latin-1"


def _build_bad_bytes_refusal(file: str, number: int, line: str) -> Exception:
    # A NUL in the very first line means UTF-16, which has one beside each ASCII letter.
    if number == 1 or UNDECODED.search(line):
        return build_refusal(
            "“{file}” is not UTF-8 text, as line {line} shows. Save it as “CSV UTF-8”, or load it "
            "with “Add Delimited Text Layer” and choose its encoding there, such as windows-1252 "
            "or UTF-16.",
            file=file,
            line=amount(number),
        )
    return build_refusal(
        "Line {line} of “{file}” has a NUL character, so the file is damaged. Export it again, "
        "or delete that character in a text editor.",
        line=amount(number),
        file=file,
    )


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
