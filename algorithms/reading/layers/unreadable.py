"""Why QGIS cannot open a file that exists. Its own word for that is “not found”."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsProcessingParameterFeatureSource,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QUrl, QUrlQuery

from ....i18n import tr
from ...parameters.arguments import Arguments
from .columns import first_line, misread

DELIMITED = "delimitedtext"
GEOMETRY_KEYS = ("xField", "yField", "wktField")


def unreadable_input(arguments: Arguments) -> str:
    """The complaint about the first such input, or an empty text."""
    for definition in arguments.algorithm.parameterDefinitions():
        if not isinstance(definition, QgsProcessingParameterFeatureSource):
            continue
        text = arguments.value(definition.name())
        if not isinstance(text, str) or QgsProcessingUtils.mapLayerFromString(
            text, arguments.context
        ):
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
    if provider == DELIMITED:
        names, query = as_table(uri).fields().names(), QUrlQuery(QUrl.fromEncoded(uri.encode()))
        for key in GEOMETRY_KEYS:
            if (wanted := query.queryItemValue(key)) and wanted not in names:
                return tr(
                    "QGIS cannot read “{file}”, because it finds no column “{column}”. {cause}",
                    file=file.name,
                    column=wanted,
                    cause=misread(names) or first_line(names),
                )
    if table := parts.get("layerName"):
        return tr("QGIS cannot read a layer “{layer}” from “{file}”.", layer=table, file=file.name)
    if file.suffix.lower() in (".csv", ".tsv", ".txt") and file.stat().st_size:
        return tr(
            "QGIS cannot read “{file}”. A text file must end in .csv, be saved as UTF-8 and start "
            "with its header, with no title or empty line above it.",
            file=file.name,
        )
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
