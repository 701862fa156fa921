"""The lines of a text file, which must be in the encoding that its layer reads it in."""

from __future__ import annotations

import codecs
import io
import locale
import re
from collections.abc import Generator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from osgeo import gdal
from qgis.core import QgsProcessingException

from ....i18n import tr
from ...wording import amount

# Python's "surrogateescape" turns each byte that it cannot decode into one of these.
UNDECODED = re.compile("[\udc80-\udcff]")
# UTF-8's byte order mark, also as it looks in a Western one-byte encoding.
BYTE_ORDER_MARK = re.compile("^(\ufeff|ï»¿)")


def read_lines(path: str, encoding: str) -> Generator[str, None, None]:
    """Each line with its line end. `encoding` is QGIS's name for it.

    QGIS would garble a byte that is not UTF-8, and cut a line off at a NUL, so both are refused.
    """
    codec = _python_codec(encoding)
    errors = "surrogateescape" if codec == "utf-8" else "replace"
    stream = io.BufferedReader(GdalFile(path))
    # Python gives up on UTF-16 without a byte order mark. Qt reads it, so it passes unchecked.
    with io.TextIOWrapper(stream, codec, errors, newline="") as lines, suppress(UnicodeError):
        for number, line in enumerate(lines, 1):
            if not line.isascii() and UNDECODED.search(line):
                raise _not_utf_8(path, number)
            if "\0" in line:
                # A NUL in the very first line is UTF-16, which has one beside each ASCII letter.
                raise _not_utf_8(path, number) if number == 1 else _has_nul(path, number)
            yield line if number > 1 else BYTE_ORDER_MARK.sub("", line)


class GdalFile(io.RawIOBase):
    """A file that is read through GDAL, so that it may also be inside an archive."""

    def __init__(self, path: str) -> None:
        self._handle = gdal.VSIFOpenL(path, "rb")
        if self._handle is None:
            raise QgsProcessingException(tr("“{file}” cannot be opened.", file=PurePath(path).name))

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


def _python_codec(encoding: str) -> str:
    name = locale.getpreferredencoding(False) if encoding == "System" else encoding or "UTF-8"
    try:
        return codecs.lookup(name).name
    except LookupError:  # any one-byte encoding shows the separators and quotes as well
        return "latin-1"


def _not_utf_8(path: str, line: int) -> QgsProcessingException:
    return QgsProcessingException(
        tr(
            "“{file}” is not UTF-8 text, as line {line} shows. Save it as “CSV UTF-8”, or load it "
            "with “Add Delimited Text Layer” and choose its encoding there, such as windows-1252 "
            "or UTF-16.",
            file=PurePath(path).name,
            line=amount(line),
        )
    )


def _has_nul(path: str, line: int) -> QgsProcessingException:
    return QgsProcessingException(
        tr(
            "Line {line} of “{file}” has a NUL character, so the file is damaged. Export it again, "
            "or delete that character in a text editor.",
            line=amount(line),
            file=PurePath(path).name,
        )
    )
