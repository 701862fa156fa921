"""How a layer splits its delimited text file into cells, and a better way if that is wrong."""

from __future__ import annotations

import csv
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from osgeo import gdal
from qgis.core import QgsProviderRegistry, QgsVectorLayer
from qgis.PyQt.QtCore import QUrl, QUrlQuery

from .headers import FIRST_ROWS, HeaderFinder
from .text_lines import read_lines
from .unreadable import DELIMITED, table_uri

SEPARATORS = ",;\t|"
# A cell may hold a large polygon as WKT, and Python's own limit is 131,072 characters.
csv.field_size_limit(2**31 - 1)


class StrayQuotes(Enum):
    """What a reader makes of quotation marks inside a cell that is not quoted, as in 5" pipe."""

    KEPT = auto()  # GDAL from 3.10.2
    PAIRED = auto()  # older GDAL reads on to the next one, through separators and line ends
    ROW_DROPPED = auto()  # QGIS's delimited text provider


@dataclass(frozen=True)
class TextFile:
    """The file behind a CSV or delimited text layer."""

    path: str
    encoding: str
    separator: str  # empty if the layer has rules of its own, such as a regular expression
    header_line: int  # how many lines are above the header
    stray_quotes: StrayQuotes


def describe_text_file(layer: QgsVectorLayer) -> TextFile | None:
    """The file as the layer reads it, or None for any other kind of layer."""
    if layer.providerType() == DELIMITED:
        return _describe_delimited_text(layer)
    if layer.providerType() == "ogr" and layer.storageType() == "CSV":
        return _describe_csv(layer)
    return None


def locate_header(file: TextFile, find: HeaderFinder) -> tuple[TextFile, int]:
    """The file with the separator that gives the earliest header, and that header's width.

    Without any header, the file is as it was and the width is 0.
    """
    lines, found = _first_lines(file), []
    for separator in dict.fromkeys(file.separator + SEPARATORS):
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows, starts = [], [file.header_line]
        for cells in reader:
            rows.append([cell.strip() for cell in cells])
            starts.append(file.header_line + reader.line_num)
        if (index := find(rows)) is not None:
            with_header = replace(file, separator=separator, header_line=starts[index])
            found.append((with_header, len(rows[index])))
    return min(found, key=lambda each: each[0].header_line, default=(file, 0))


def open_from_header(file: TextFile, name: str) -> QgsVectorLayer:
    """A table of the file that skips the lines above its header."""
    settings = {
        "delimiter": file.separator.replace("\t", r"\t"),
        "skipLines": str(file.header_line),
        "encoding": file.encoding,
    }
    return QgsVectorLayer(table_uri(file.path, **settings), name, DELIMITED)


def _describe_delimited_text(layer: QgsVectorLayer) -> TextFile:
    url = QUrl.fromEncoded(layer.source().encode())
    settings = dict(QUrlQuery(url).queryItems(QUrl.ComponentFormattingOption.FullyDecoded))
    separator = settings.get("delimiter", ",").replace(r"\t", "\t")
    ordinary = (
        len(separator) == 1
        and settings.get("type", settings.get("delimiterType", "csv")) == "csv"
        and settings.get("quote", '"') == settings.get("escape", '"') == '"'
        and not settings.get("skipEmptyFields", "no").lower().startswith("y")
        and not settings.get("useHeader", "yes").lower().startswith("n")
    )
    skipped = settings.get("skipLines", "")
    return TextFile(
        url.toLocalFile(),
        settings.get("encoding", "UTF-8"),
        separator if ordinary else "",
        int(skipped) if skipped.isdecimal() else 0,
        StrayQuotes.ROW_DROPPED,
    )


def _describe_csv(layer: QgsVectorLayer) -> TextFile | None:
    parts = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())
    path = "".join(parts.get(key) or "" for key in ("vsiPrefix", "path", "vsiSuffix"))
    path = path.removeprefix("CSV:")
    if Path(path).is_dir():
        path = f"{path}/{parts.get('layerName') or ''}.csv"
    if (status := gdal.VSIStatL(path)) is None or status.IsDirectory():
        return None
    keeps_quotes = int(gdal.VersionInfo()) >= 3_10_02_00
    quotes = StrayQuotes.KEPT if keeps_quotes else StrayQuotes.PAIRED
    file = TextFile(path, layer.dataProvider().encoding(), "", 0, quotes)
    lines, width = _first_lines(file), layer.dataProvider().fields().count()

    def misfit(separator: str) -> int:
        return abs(len(next(csv.reader(lines, delimiter=separator), [])) - width)

    # GDAL does not tell which separator it chose, but the number of its columns does.
    separator = min(SEPARATORS + " ", key=misfit)
    merges = separator == " " or "MERGE_SEPARATOR=YES" in layer.source().upper()
    return file if merges else replace(file, separator=separator)


def _first_lines(file: TextFile) -> list[str]:
    with closing(read_lines(file.path, file.encoding)) as lines:
        return list(islice(lines, file.header_line, file.header_line + FIRST_ROWS))
