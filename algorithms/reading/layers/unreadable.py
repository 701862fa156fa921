"""Files that exist and that QGIS does not open. Its own word for that is “not found”."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingParameterFeatureSource,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QFileInfo, QUrl, QUrlQuery

from ....i18n import tr
from ...parameters.arguments import Arguments
from .columns import first_line, misread
from .text_lines import read_lines

DELIMITED = "delimitedtext"
GEOMETRY_KEYS = ("xField", "yField", "wktField")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")


def load_layer(text: str, context: QgsProcessingContext) -> QgsVectorLayer | None:
    """The layer that a parameter's text names.

    GDAL does not open a text file that has no separator in its first line, such as one with a
    title. QGIS's own reader does, so that its header can be looked for further down.
    """
    hint = QgsProcessingUtils.LayerHint.Vector
    layer = QgsProcessingUtils.mapLayerFromString(text, context, True, hint)
    if layer is None and text.lower().endswith(TEXT_SUFFIXES) and QFileInfo(text).isFile():
        uri = f"{DELIMITED}://{table_uri(text)}"
        return QgsProcessingUtils.mapLayerFromString(uri, context, True, hint)
    return layer


def with_text_files_loaded(arguments: Arguments) -> dict[str, Any]:
    """The parameters with layers for the paths of text files, which Processing may not accept."""
    loaded = {
        name: layer
        for name, text in _inputs_given_as_text(arguments).items()
        if text.lower().endswith(TEXT_SUFFIXES)
        if (layer := load_layer(text, arguments.context)) is not None
    }
    return {**arguments.parameters, **loaded}


def unreadable_input(arguments: Arguments) -> str:
    """The complaint about the first such input, or an empty text."""
    for text in _inputs_given_as_text(arguments).values():
        if load_layer(text, arguments.context) is not None:
            continue
        provider = DELIMITED if text.startswith(f"{DELIMITED}://") else "ogr"
        if complaint := why_unreadable(provider, text.removeprefix(f"{DELIMITED}://")):
            return complaint
    return ""


def why_unreadable(provider: str, uri: str) -> str:
    """The cause, or an empty text if there is no such file."""
    parts = QgsProviderRegistry.instance().decodeUri(provider, uri)
    file = Path(parts.get("path") or "")
    if not file.is_file():
        return ""
    if provider == DELIMITED and (complaint := _why_no_geometry(file, uri)):
        return complaint
    if table := parts.get("layerName"):
        return tr("QGIS cannot read a layer “{layer}” from “{file}”.", layer=table, file=file.name)
    return tr(
        "QGIS cannot read “{file}”: it is empty, damaged or no vector format.", file=file.name
    )


def as_table(uri: str) -> QgsVectorLayer:
    """A delimited text layer without its geometry."""
    url = QUrl.fromEncoded(uri.encode())
    query = QUrlQuery(url)
    for key in (*GEOMETRY_KEYS, "geomType"):
        query.removeAllQueryItems(key)
    query.addQueryItem("geomType", "none")
    url.setQuery(query)
    return QgsVectorLayer(url.toEncoded().data().decode(), "", DELIMITED)


def table_uri(path: str, **settings: str) -> str:
    """The delimited text provider's URI for a table whose cells all stay text."""
    query = urlencode(
        {"geomType": "none", "detectTypes": "no", **settings}, quote_via=quote, safe=",;"
    )
    return f"{QUrl.fromLocalFile(str(Path(path).absolute())).toEncoded().data().decode()}?{query}"


def _inputs_given_as_text(arguments: Arguments) -> dict[str, str]:
    return {
        definition.name(): value
        for definition in arguments.algorithm.parameterDefinitions()
        if isinstance(definition, QgsProcessingParameterFeatureSource)
        if isinstance(value := arguments.value(definition.name()), str)
    }


def _why_no_geometry(file: Path, uri: str) -> str:
    """Why a delimited text layer does not find the columns that its URI names, if it does not."""
    query = QUrlQuery(QUrl.fromEncoded(uri.encode()))
    try:
        with closing(read_lines(str(file), query.queryItemValue("encoding"))) as lines:
            next(lines, None)
    except QgsProcessingException as wrong_encoding:
        return str(wrong_encoding)
    names = as_table(uri).fields().names()
    for key in GEOMETRY_KEYS:
        if (wanted := query.queryItemValue(key)) and wanted not in names:
            return tr(
                "QGIS cannot read “{file}”, because it finds no column “{column}”. {cause}",
                file=file.name,
                column=wanted,
                cause=misread(names) or first_line(names),
            )
    return ""
