"""Describes what each file format can hold, and which files it consists of."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import PurePath

from qgis.core import Qgis, QgsVectorFileWriter


@dataclass(frozen=True)
class Format:
    """What a format can hold. The defaults describe one file with one table of plain values."""

    driver: str = ""  # This is set where QGIS would pick the wrong driver for the extension.
    many_tables: bool = False
    sidecars: tuple[str, ...] = ()  # Files with these extensions belong to the main file.
    key_column: str = ""
    geometry_column: str = ""
    longest_name: int = 63
    longest_text: int = 0  # GDAL cuts text at this many bytes of UTF-8. Zero means no limit.
    case_sensitive: bool = False  # If so, `type` and `TYPE` are two fields.
    ascii_names: bool = False  # If so, GDAL would turn any other letter into invalid text.
    holds_json: bool = False
    holds_bytes: bool = False
    declares_geometry_type: bool = True
    opens_with_geometry: bool = True
    layer_options: tuple[str, ...] = ()  # These are GDAL's layer creation options.


STYLE_TABLE = "layer_styles"  # QGIS keeps a database's styles in this table.
WRITES_JSON = Qgis.QGIS_VERSION_INT >= 34400  # QGIS 3.22 writes JSON fields only to a server.
SERVER = Format(case_sensitive=True, holds_json=True, holds_bytes=True)
MEMORY = replace(SERVER, holds_json=WRITES_JSON)
DATABASE = Format(many_tables=True, holds_bytes=True)
GEOPACKAGE = replace(DATABASE, key_column="fid", geometry_column="geom", holds_json=WRITES_JSON)
SQLITE = replace(
    DATABASE, key_column="ogc_fid", geometry_column="geometry", layer_options=("LAUNDER=NO",)
)
GEODATABASE = replace(DATABASE, key_column="OBJECTID", geometry_column="SHAPE")
SHAPEFILE = Format(
    sidecars=(".shp", ".shx", ".dbf", ".prj", ".qpj", ".cpg", ".qix", ".sbn", ".sbx", ".idm"),
    longest_name=10,
    longest_text=254,
)
MAPINFO = Format(longest_name=31, longest_text=254, ascii_names=True, declares_geometry_type=False)
GEOJSON = Format(case_sensitive=True)
# GDAL would apply an earlier raster's statistics, overviews or position to the new one.
GEOTIFF = Format(
    sidecars=(".tfw", *(f".{a}.{b}" for a in ("tif", "tiff") for b in ("aux.xml", "ovr", "msk")))
)
FORMATS = {
    **dict.fromkeys((".tif", ".tiff"), GEOTIFF),
    ".gpkg": GEOPACKAGE,
    ".sqlite": SQLITE,
    ".db": SQLITE,
    ".gdb": GEODATABASE,
    ".shp": SHAPEFILE,
    ".dbf": SHAPEFILE,
    ".geojson": GEOJSON,
    ".json": GEOJSON,
    ".csv": Format(sidecars=(".csvt",), opens_with_geometry=False),
    ".fgb": Format(layer_options=("SPATIAL_INDEX=NO",)),  # An index refuses NULL geometry.
    ".tsv": Format(layer_options=("SEPARATOR=TAB",), opens_with_geometry=False),
    **dict.fromkeys((".xlsx", ".ods", ".sql"), Format(opens_with_geometry=False)),
    ".gml": Format(sidecars=(".xsd", ".gfs")),
    ".tab": replace(MAPINFO, sidecars=(".dat", ".map", ".id", ".ind")),
    ".mif": replace(MAPINFO, sidecars=(".mid",), driver="MapInfo MIF", longest_text=0),
    ".kml": Format(declares_geometry_type=False),
}
# QGIS offers these, but their fields are fixed by a standard or a schema, or they hold no tables.
UNSUITABLE = ("000", "dgn", "dxf", "gpx", "gxt", "ili", "itf", "txt", "xml", "xtf")


def get_format(path: PurePath) -> Format:
    return FORMATS.get(path.suffix.lower(), Format())


def list_offered_extensions() -> list[str]:
    """Return the extensions of those of QGIS's formats that can hold the outputs."""
    return [
        extension
        for extension in QgsVectorFileWriter.supportedFormatExtensions()
        if extension not in UNSUITABLE and "." not in extension  # A dot means a zipped format.
        if QgsVectorFileWriter.driverForExtension(extension)
    ]
