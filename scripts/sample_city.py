"""Write a made-up city to a GeoPackage: `sample_city.py PATH`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from osgeo import ogr, osr
from scipy.spatial import Voronoi, cKDTree

from fckmeans.core.arrays import Floats

ORIGIN = np.array([480_000, 4_250_000])  # This lies in UTM zone 36N. All else is in km from it.
# Each neighbourhood has an easting, a northing, a spread and a number of homes.
NEIGHBOURHOODS = [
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
# If the depots are taken for stores, these are the stores of a rival chain.
RIVALS = {
    "Rival Castle": (-0.9, 1.9),
    "Rival University": (0.9, -1.1),
    "Rival Quays": (3.1, 2.6),
    "Rival Westfield": (-6.6, 2.7),
    "Rival Northgate": (1.7, 6.7),
}
BLOCK = 0.3  # Streets are this far apart.
MAIN = 5  # One in so many streets is a main road.
BRIDGES = (-6, -1.5, 7.5)  # Main roads cross the river at these northings.
# A district is the built-up ground that is nearest to its place here.
DISTRICTS = {
    "Old Town": (-0.2, 0.6),
    "Castle": (-1.2, 2.8),
    "University": (0.4, -1.6),
    "Station": (-2.9, -2.3),
    "Mills": (-3.0, 0.4),
    "Market": (2.6, 0.8),
    "Quays": (3.2, 3.0),
    "East Bank": (5.4, 1.0),
    "Westfield": (-7.2, 3.2),
    "Eastwood": (8.8, -2.6),
    "Northgate": (2.0, 6.6),
    "Southmead": (2.6, -5.8),
}
# Each protected area has an easting, a northing and a radius.
PROTECTED = {"Westfield old village": (-7.3, 3.3, 0.9), "Eastwood wells": (9.3, -2.3, 1.2)}
FLOOD_PLAIN = 0.4  # It reaches this far on each side of the river.


def write(path: Path) -> None:
    """Write the demand as homes and as districts, the centers and sites, and the ground."""
    rng = np.random.default_rng(1)
    homes = np.vstack([rng.normal((x, y), spread, (n, 2)) for x, y, spread, n in NEIGHBOURHOODS])
    sites = homes[rng.choice(len(homes), 30, replace=False)] + rng.normal(0, 0.5, (30, 2))
    people = rng.integers(5, 120, len(homes))
    lines, kinds = zip(*_streets(np.vstack([homes, sites]), rng))
    north = np.linspace(-11, 12, 120)
    river = np.column_stack([_river(north), north])
    seats = np.array([*DISTRICTS.values()])
    census = np.bincount(cKDTree(seats).query(homes)[1], people).astype(int)
    zones = [_shape(np.array(at)).Buffer(1000 * radius, 8) for *at, radius in PROTECTED.values()]

    path.unlink(missing_ok=True)
    # The GDAL of QGIS 3.22 warns about later versions of the format.
    package = ogr.GetDriverByName("GPKG").CreateDataSource(str(path), ["VERSION=1.2"])
    _add(package, "homes", map(_shape, homes), people=people.tolist())
    _add(package, "depots", map(_shape, np.array([*DEPOTS.values()])), name=[*DEPOTS])
    _add(package, "sites", map(_shape, sites), name=[f"Lot {number}" for number in range(1, 31)])
    _add(package, "streets", map(_shape, lines), **dict(zip(("highway", "bridge"), zip(*kinds))))
    _add(package, "river", [_shape(river)], name=["River"])
    _add(package, "districts", _districts(seats, homes), name=[*DISTRICTS], people=census.tolist())
    flood_plain = _shape(river).Buffer(1000 * FLOOD_PLAIN, 4)
    _add(package, "protected", [*zones, flood_plain], name=[*PROTECTED, "Flood plain"])
    _add(package, "rivals", map(_shape, np.array([*RIVALS.values()])), name=[*RIVALS])


def _river(north: Floats) -> Floats:
    """Find the river's easting at each northing."""
    return 4.2 + 0.8 * np.sin(north / 2.2) - 0.12 * north


def _streets(places: Floats, rng: np.random.Generator) -> Iterator[tuple[Floats, tuple[str, str]]]:
    """Yield a bent grid's lines with `highway` and `bridge`. Side streets keep near the places."""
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


def _districts(seats: Floats, homes: Floats) -> Iterator[ogr.Geometry]:
    """Yield the seats' Voronoi cells, cut to the ground near the homes that have neighbours."""
    built = ogr.Geometry(ogr.wkbMultiPolygon)
    for home in homes[cKDTree(homes).query(homes, 4)[0][:, -1] < 0.8]:
        built.AddGeometry(_shape(home).Buffer(1500, 4))
    outline = built.UnionCascaded().Buffer(-1100, 4).Simplify(60)
    far = 100 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])  # These close every cell.
    voronoi = Voronoi(np.vstack([seats, far]))
    for region in voronoi.point_region[: len(seats)]:
        cell = _shape(voronoi.vertices[voronoi.regions[region]]).ConvexHull()
        yield ogr.ForceToMultiPolygon(cell.Intersection(outline))


def _shape(km: Floats) -> ogr.Geometry:
    """Make a point, or a line through several."""
    shape = ogr.Geometry(ogr.wkbPoint if km.ndim == 1 else ogr.wkbLineString)
    for x, y in np.rint(ORIGIN + 1000 * np.atleast_2d(km)):
        shape.AddPoint_2D(x, y)
    return shape


def _add(
    package: ogr.DataSource, table: str, shapes: Iterable[ogr.Geometry], **columns: Sequence[object]
) -> None:
    crs, shapes = osr.SpatialReference(), list(shapes)
    crs.ImportFromEPSG(32636)
    layer = package.CreateLayer(table, crs, shapes[0].GetGeometryType(), ["SPATIAL_INDEX=NO"])
    for field, values in columns.items():
        text = isinstance(values[0], str)
        layer.CreateField(ogr.FieldDefn(field, ogr.OFTString if text else ogr.OFTInteger))
    layer.StartTransaction()
    for row, shape in enumerate(shapes):
        feature = ogr.Feature(layer.GetLayerDefn())
        for field, values in columns.items():
            feature.SetField(field, values[row])
        feature.SetGeometry(shape)
        layer.CreateFeature(feature)
    layer.CommitTransaction()


if __name__ == "__main__":
    ogr.UseExceptions()
    write(Path(sys.argv[1]))
