"""Write a made-up city to a GeoPackage: `sample_city.py PATH`."""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np
from osgeo import ogr, osr

from fckmeans.core.arrays import Floats

ORIGIN = np.array([480_000, 4_250_000])  # in UTM zone 36N
# East and north in km, spread in km, and the number of blocks.
DISTRICTS = [
    (0, 0, 1.3, 420),
    (3.4, 1.6, 1.0, 220),
    (-2.8, -2.2, 0.9, 170),
    (-7.5, 3.2, 1.0, 200),
    (9.2, -2.6, 1.1, 210),
    (2.0, 7.0, 0.8, 140),
    (2.6, -6.6, 0.7, 110),
    (0.5, 0, 3.4, 130),
]
DEPOTS = {"Old Town": (-0.3, 0.4), "Market": (3.2, 1.0), "Station": (-2.4, -2.4)}


def write(path: Path) -> None:
    """Three layers: `homes` weighted by `people`, `depots`, and `sites` that are for sale."""
    rng = np.random.default_rng(1)
    homes = np.vstack([rng.normal((x, y), spread, (n, 2)) for x, y, spread, n in DISTRICTS])
    sites = homes[rng.choice(len(homes), 30, replace=False)] + rng.normal(0, 0.5, (30, 2))
    ogr.UseExceptions()
    path.unlink(missing_ok=True)
    package = ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    _add(package, "homes", homes, "people", rng.integers(5, 120, len(homes)).tolist())
    _add(package, "depots", np.array([*DEPOTS.values()]), "name", [*DEPOTS])
    _add(package, "sites", sites, "name", [f"Lot {number}" for number in range(1, 31)])


def _add(package: ogr.DataSource, name: str, km: Floats, field: str, values: list[str]) -> None:
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(32636)
    layer = package.CreateLayer(name, crs, ogr.wkbPoint, ["SPATIAL_INDEX=NO"])
    kind = ogr.OFTString if isinstance(values[0], str) else ogr.OFTInteger
    layer.CreateField(ogr.FieldDefn(field, kind))
    layer.StartTransaction()
    for (x, y), value in zip(np.rint(ORIGIN + 1000 * km), values):
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetField(field, value)
        feature.SetGeometry(ogr.CreateGeometryFromWkt(f"POINT ({x} {y})"))
        layer.CreateFeature(feature)
    layer.CommitTransaction()


if __name__ == "__main__":
    write(Path(sys.argv[1]))
