"""Write a made-up city to a GeoPackage: `sample_city.py PATH`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from osgeo import ogr, osr
from scipy.spatial import cKDTree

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
BLOCK = 0.3  # km between streets
MAIN = 5  # every so many streets, one is a main road
BRIDGES = (-6, -1.5, 7.5)  # km north, where main roads cross the river


def write(path: Path) -> None:
    """`homes` weighted by `people`, `depots`, `sites` for sale, `streets` and the `river`."""
    rng = np.random.default_rng(1)
    homes = np.vstack([rng.normal((x, y), spread, (n, 2)) for x, y, spread, n in DISTRICTS])
    sites = homes[rng.choice(len(homes), 30, replace=False)] + rng.normal(0, 0.5, (30, 2))
    ogr.UseExceptions()
    path.unlink(missing_ok=True)
    package = ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    _add(package, "homes", list(homes), {"people": rng.integers(5, 120, len(homes)).tolist()})
    _add(package, "depots", list(np.array([*DEPOTS.values()])), {"name": [*DEPOTS]})
    _add(package, "sites", list(sites), {"name": [f"Lot {number}" for number in range(1, 31)]})
    lines, kinds = zip(*_streets(np.vstack([homes, sites]), rng))
    _add(package, "streets", lines, dict(zip(("highway", "bridge"), zip(*kinds))))
    north = np.linspace(-11, 12, 120)
    _add(package, "river", [np.column_stack([_river(north), north])], {"name": ["River"]})


def _river(north: Floats) -> Floats:
    """How far east it flows."""
    return 4.2 + 0.8 * np.sin(north / 2.2) - 0.12 * north


def _streets(places: Floats, rng: np.random.Generator) -> Iterator[tuple[Floats, tuple[str, str]]]:
    """A bent grid with OpenStreetMap's tags: main roads everywhere, side streets among homes."""
    columns, rows = np.arange(-35, 46), np.arange(-35, 36)
    corners = BLOCK * np.stack(np.meshgrid(columns, rows), axis=-1)
    corners += 0.12 * np.sin(corners[..., ::-1] / 1.3) + rng.normal(0, 0.025, corners.shape)
    remote = cKDTree(places).query(corners)[0]
    for numbers, axis in ((rows, 0), (columns, 1)):
        for number, line, apart in zip(
            numbers, corners.swapaxes(0, axis), remote.swapaxes(0, axis)
        ):
            main = number % MAIN == 0
            built = np.maximum(apart[1:], apart[:-1]) < (2.2 if main else 0.45)
            wet = np.diff(line[:, 0] > _river(line[:, 1]))
            bridged = axis == 0 and np.isclose(number * BLOCK, BRIDGES).any()
            start = 0
            for (exists, over), run in groupby(zip(built & (bridged | ~wet), wet)):
                end = start + len(list(run))
                if exists:
                    kind = "secondary" if main else "residential"
                    yield line[start : end + 1], (kind, "yes" if over else "no")
                start = end


def _add(
    package: ogr.DataSource,
    name: str,
    km: Sequence[Floats],
    columns: Mapping[str, Sequence[object]],
) -> None:
    """A layer of points or of lines."""
    crs, kind = osr.SpatialReference(), ogr.wkbPoint if km[0].ndim == 1 else ogr.wkbLineString
    crs.ImportFromEPSG(32636)
    layer = package.CreateLayer(name, crs, kind, ["SPATIAL_INDEX=NO"])
    for field, values in columns.items():
        text = isinstance(values[0], str)
        layer.CreateField(ogr.FieldDefn(field, ogr.OFTString if text else ogr.OFTInteger))
    layer.StartTransaction()
    for row, shape in enumerate(km):
        feature, geometry = ogr.Feature(layer.GetLayerDefn()), ogr.Geometry(kind)
        for field, values in columns.items():
            feature.SetField(field, values[row])
        for x, y in np.rint(ORIGIN + 1000 * np.atleast_2d(shape)):
            geometry.AddPoint_2D(x, y)
        feature.SetGeometry(geometry)
        layer.CreateFeature(feature)
    layer.CommitTransaction()


if __name__ == "__main__":
    write(Path(sys.argv[1]))
