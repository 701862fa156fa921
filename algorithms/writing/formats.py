"""What each format can hold, and which files it is made of."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import PurePath

from qgis.core import Qgis, QgsVectorFileWriter


@dataclass(frozen=True)
class Format:
    """The defaults describe a single file with a single table of plain values."""

    driver: str = ""  # where QGIS would pick another for the extension
    many_tables: bool = False
    sidecars: tuple[str, ...] = ()  # an old one would misdescribe the new data
    key: str = ""  # the names of its own columns
    geometry: str = ""
    longest_name: int = 63
    longest_text: int | None = None  # in bytes of UTF-8; GDAL cuts a longer value short
    tells_case: bool = False  # whether `type` and `TYPE` are two fields
    ascii_names: bool = False  # GDAL would mangle any other letter into invalid text
    holds_json: bool = False
    holds_bytes: bool = False
    typed: bool = True  # whether a table declares its kind of geometry
    drawn: bool = True  # whether QGIS opens it with its geometry
    options: tuple[str, ...] = ()  # GDAL's layer creation options


STYLES = "layer_styles"  # QGIS's table of them in a database, which it lists as no layer
WRITES_JSON = Qgis.QGIS_VERSION_INT >= 34400  # 3.22 has such fields only on a server
SERVER = Format(tells_case=True, holds_json=True, holds_bytes=True)
MEMORY = Format(tells_case=True, holds_json=WRITES_JSON, holds_bytes=True)
GEOPACKAGE = Format(
    many_tables=True,
    key="fid",
    geometry="geom",
    holds_json=WRITES_JSON,
    holds_bytes=True,
)
SQLITE = Format(
    many_tables=True, key="ogc_fid", geometry="geometry", holds_bytes=True, options=("LAUNDER=NO",)
)
GEODATABASE = Format(many_tables=True, key="OBJECTID", geometry="SHAPE", holds_bytes=True)
SHAPEFILE = Format(
    sidecars=(
        ".shp",
        ".shx",
        ".dbf",
        ".prj",
        ".qpj",
        ".cpg",
        ".qix",
        ".sbn",
        ".sbx",
        ".idm",
    ),
    longest_name=10,
    longest_text=254,
)
MAPINFO = Format(longest_name=31, longest_text=254, ascii_names=True, typed=False)
GEOJSON = Format(tells_case=True)
FORMATS = {
    ".gpkg": GEOPACKAGE,
    ".sqlite": SQLITE,
    ".db": SQLITE,
    ".gdb": GEODATABASE,
    ".shp": SHAPEFILE,
    ".dbf": SHAPEFILE,
    ".geojson": GEOJSON,
    ".json": GEOJSON,
    ".csv": Format(sidecars=(".csvt",), drawn=False),
    ".fgb": Format(options=("SPATIAL_INDEX=NO",)),  # an index refuses rows without geometry
    ".tsv": Format(options=("SEPARATOR=TAB",), drawn=False),
    **dict.fromkeys((".xlsx", ".ods", ".sql"), Format(drawn=False)),
    ".gml": Format(sidecars=(".xsd", ".gfs")),
    ".tab": replace(MAPINFO, sidecars=(".dat", ".map", ".id", ".ind")),
    ".mif": replace(MAPINFO, sidecars=(".mid",), driver="MapInfo MIF", longest_text=None),
    ".kml": Format(typed=False),
}
# QGIS offers these, but their fields are fixed by a standard or a schema, or they hold no tables.
UNFIT = ("000", "dgn", "dxf", "gpx", "gxt", "ili", "itf", "txt", "xml", "xtf")


def format_of(path: PurePath) -> Format:
    """By the file's extension."""
    return FORMATS.get(path.suffix.lower(), Format())


def driver_of(path: PurePath) -> str:
    """QGIS's name for the writer of this file."""
    return format_of(path).driver or str(QgsVectorFileWriter.driverForExtension(path.suffix))


def usual_suffix(path: PurePath) -> str:
    """The extension that QGIS's writer insists on for this file's format."""
    known = QgsVectorFileWriter.MetaData()
    QgsVectorFileWriter.driverMetadata(driver_of(path), known)
    accepted = [f".{extension}" for extension in known.ext.split()]
    return path.suffix if not accepted or path.suffix.lower() in accepted else accepted[0]


def offered_extensions() -> list[str]:
    """Those of QGIS's formats that can hold the outputs."""
    return [
        extension
        for extension in QgsVectorFileWriter.supportedFormatExtensions()
        if extension not in UNFIT and "." not in extension  # a zipped one, such as gpkg.zip
        if QgsVectorFileWriter.driverForExtension(extension)
    ]
