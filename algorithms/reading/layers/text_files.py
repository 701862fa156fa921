"""Describes the text file behind a layer, and reads its lines. The Toolbox imports this file."""

from __future__ import annotations

import codecs
import csv
import io
import locale
import re
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from osgeo import gdal
from qgis.core import QgsProviderRegistry, QgsVectorLayer
from qgis.PyQt.QtCore import QUrl, QUrlQuery

from ...framework.refusal import build_refusal
from ...messages.wording import amount

DELIMITED = "delimitedtext"  # This is the key of QGIS's own provider for text files.
GEOMETRY_KEYS = ("xField", "yField", "wktField")  # These settings of its URI name columns.
SEPARATORS = ",;\t|"
FIRST_ROWS = 200  # A header is looked for in this many rows. A longer title would hide it.
# Python's "surrogateescape" turns each byte that it cannot decode into one of these characters.
UNDECODED = re.compile("[\udc80-\udcff]")
# This is UTF-8's byte order mark, also as it looks in a Western one-byte encoding.
BYTE_ORDER_MARK = re.compile("^(\ufeff|ï»¿)")
# A value may be a large polygon as WKT, and Python's own limit is 131,072 characters.
csv.field_size_limit(2**31 - 1)


class StrayQuotes(Enum):
    """What a layer does with a quotation mark inside an unquoted value, as in 5" pipe."""

    KEPT = auto()  # GDAL from 3.10.2 reads it like any other character.
    PAIRED = auto()  # Older GDAL reads on to the next mark, through separators and line ends.
    ROW_DROPPED = auto()  # QGIS's delimited text provider drops the row.


@dataclass(frozen=True)
class TextFile:
    """The file behind a CSV or delimited text layer, and how the layer reads it.

    Attributes:
        encoding: QGIS's name for the encoding.
        separator: It is empty if the layer has rules of its own, such as a regular expression.
        header_line: The number of lines above the header.
    """

    path: str
    encoding: str
    separator: str
    header_line: int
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
