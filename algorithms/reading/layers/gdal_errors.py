"""Reports GDAL's errors while a layer is read. QGIS ignores them, and ends the layer early."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from osgeo import gdal
from qgis.core import QgsProcessingException

from ....i18n import tr

# An error that begins like one of these loses no feature.
HARMLESS = re.compile(
    r"""
    \w+Exception\b | PROJ\b  # GEOS or PROJ complains, perhaps of another layer of the file.
    | OGRGeoJSON | Invalid\ \w+\ object | Invalid\ .*coord  # The feature comes without a location.
    | SQL\ Expression\ Parsing  # QGIS 3.44 also tries a layer's SELECT as a filter, and goes on.
    """,
    re.VERBOSE,
)


@contextmanager
def refusing_gdal_errors(layer: str, notices: list[str]) -> Iterator[None]:
    """Refuse a layer if GDAL fails inside the block. A mere warning is added to `notices`.

    This reads the thread's last error, which is set whatever handlers QGIS has pushed. A handler
    in Python would crash on a message that quotes text which is not UTF-8.
    """
    gdal.ErrorReset()
    yield
    level = gdal.GetLastErrorType()
    if level < gdal.CE_Warning:
        return
    message = " ".join(gdal.GetLastErrorMsg().encode(errors="replace").decode().split())
    if level == gdal.CE_Warning or HARMLESS.match(message):
        notices.append(message)
        return
    raise QgsProcessingException(
        tr(
            "Layer “{layer}” cannot be read in full, so its file may be cut off or damaged. "
            "Download or export it again. GDAL says: {message}",
            layer=layer,
            message=message,
        )
    )
