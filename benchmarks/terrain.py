"""Travel over a friction surface."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal
from skimage.graph import MCP_Geometric

from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.places import Places
from fckmeans.core.progress import SILENT
from fckmeans.core.travel.terrain.grid import Surface, build_grid
from fckmeans.core.travel.terrain.snapping import snap
from fckmeans.core.travel.terrain.travel import RESOLUTION, Terrain

from . import road_data
from .measure import Row, timed
from .rasters import refine
from .runs import Cost, run, saved_points
from .yardstick import yardstick

SIDE = 100  # The cells of Comoros are taken to be this many metres wide in the plane.
REPEATS = 15
SEEDS = 5
CANDIDATES = 2000


def malawi(data: Path) -> Iterator[Row]:
    """Today's trip from every cell of AccessMod's demo, against that program's own test."""
    friction = str(data / "malawi/friction.tif")
    with tempfile.TemporaryDirectory() as folder:
        # The friction itself is the demand, since AccessMod counts the empty cells too.
        layers = {"INPUT_RASTER": friction, "FIXED": str(data / "malawi/facilities.gpkg")}
        terms = {"FRICTION": friction, "MEASURE": 1, "NEW_COUNT": 0}
        run("fckmeans:locate", **layers, **terms, OUTPUT_RASTER=f"{folder}/trips.tif")
        trips = _read(f"{folder}/trips.tif")
    minutes = np.ceil(trips[trips >= 0] - RESOLUTION)
    count, mean = np.count_nonzero(minutes <= 60), minutes[minutes <= 60].mean()
    yield Row(
        "AccessMod's demo in Malawi, planar",
        "its own result: 12,209 cells within 60 minutes, at a mean of 29.419",
        f"{count:,} cells, at a mean of {mean:.3f}",
        count == 12_209 and round(mean, 3) == 29.419,
    )


def terrain_trips(data: Path) -> Iterator[Row]:
    """Today's trips in Comoros from arrays, the building of the graph included."""
    path = str(data / "comoros/friction.tif")
    friction, (west, width, _, north, _, height) = _read(path), gdal.Open(path).GetGeoTransform()
    degrees = np.vstack([each.degrees for each in road_data.read(data / "comoros/health.gpkg")])
    clinics = np.floor((degrees - (west, north)) / (width, height)).astype(int)
    clinics = clinics[friction[clinics[:, 1], clinics[:, 0]] > 0]
    rows, columns = np.nonzero(friction > 0)
    homes = Places.of(SIDE * (np.column_stack([columns, rows]) + 0.5))

    def ours() -> Floats:
        surface = Surface(
            friction, lambda cells: SIDE * cells, lambda points: points / SIDE, even=True
        )
        grid = build_grid(surface, None, SILENT)
        starts, ends = (
            snap(grid, each, 0, SILENT) for each in (homes.points, SIDE * (clinics + 0.5))
        )
        return Terrain(grid, starts, ends).nearest(homes, np.arange(len(clinics)), SILENT).distances

    def theirs() -> Floats:
        search = MCP_Geometric(friction, sampling=(SIDE, SIDE))
        return search.find_costs(clinics[:, ::-1].tolist())[0][rows, columns]

    # The two take turns, so that a slow spell of the machine falls on both.
    turns = [(timed(ours)[1], timed(theirs)[1]) for _ in range(REPEATS)]
    (seconds, their_seconds), found, expected = np.median(turns, axis=0), ours(), theirs()
    reached = np.isfinite(expected)
    error = np.abs(found[reached] - expected[reached]).max()
    yield Row(
        f"Comoros by friction: today's trips from {len(homes):,} cells, from arrays",
        "equal to scikit-image's `MCP_Geometric`, in at most half its time",
        f"they differ by {error:.0e} minutes at most; {seconds / their_seconds:.2f} × "
        f"({seconds:.3f} s, {their_seconds:.3f} s)",
        error < 1e-6 and bool(np.isinf(found[~reached]).all()) and 2 * seconds <= their_seconds,
    )


def terrain_cover(data: Path) -> Iterator[Row]:
    """Five new centers for the most people within an hour, in Comoros and ten times its cells."""
    people, friction = (str(data / f"comoros/{name}.tif") for name in ("population", "friction"))
    with tempfile.TemporaryDirectory() as folder:

        def plan(people: str, friction: str, **more: Any) -> Cost:
            return run(
                "fckmeans:locate",
                INPUT_RASTER=people,
                FRICTION=friction,
                FIXED=str(data / "comoros/health.gpkg"),
                NEW_COUNT=5,
                OBJECTIVE=2,
                SERVICE_DISTANCE=60,
                OUTPUT_RASTER=f"{folder}/trips.tif",
                OUTPUT_NEW_CENTERS=f"{folder}/new.gpkg",
                **more,
            )

        runs = [plan(people, friction, SEED=seed) for seed in range(SEEDS)]
        candidates = saved_points(Path(folder, "sites"), _draw_inhabited(people))
        among = plan(people, friction, CANDIDATES=candidates).results["COVERED"]
        large = plan(refine(people, f"{folder}/p.tif", 10), refine(friction, f"{folder}/f.tif", 10))
    covered, y = [each.results["COVERED"] for each in runs], yardstick(data)
    slowest, peak = max(each.seconds for each in runs), max(each.peak_bytes for each in runs)
    yield Row(
        "Comoros by friction, 5 new for the most people within 60 minutes, file to file",
        "at most 2 Y and 1.5 GB; five seeds within 0.2 points; no worse than among 2,000 cells",
        f"at most {slowest / y:.2f} Y ({slowest:.1f} s) and {peak / 1e9:.2f} GB; from "
        f"{min(covered):.3%} to {max(covered):.3%}, against {among:.3%} among the cells",
        slowest <= 2 * y and peak <= 1.5e9 and np.ptp(covered) <= 0.002 and min(covered) >= among,
    )
    seconds = np.median([each.seconds for each in runs])
    memory = (large.peak_bytes - large.idle_bytes) / (runs[0].peak_bytes - runs[0].idle_bytes)
    yield Row(
        "The same with ten times the cells",
        "at most 15 × the time and 12 × the memory",
        f"{large.seconds / seconds:.1f} × ({large.seconds:.0f} s); {memory:.1f} × the memory "
        f"({large.peak_bytes / 1e9:.2f} GB with QGIS)",
        large.seconds <= 15 * seconds and memory <= 12,
    )


def _read(path: str) -> Floats:
    """Read a raster's first band, with its NoData as it is stored."""
    dataset = gdal.Open(path)
    values = np.frombuffer(dataset.GetRasterBand(1).ReadRaster(buf_type=gdal.GDT_Float64))
    return values.reshape(dataset.RasterYSize, dataset.RasterXSize).copy()


def _draw_inhabited(path: str) -> Floats:
    """Draw the longitudes and latitudes of inhabited cells, each as likely as any other."""
    west, width, _, north, _, height = gdal.Open(path).GetGeoTransform()
    cells = np.random.default_rng(0).permutation(np.argwhere(_read(path) > 0))[:CANDIDATES]
    return (cells[:, ::-1] + 0.5) * (width, height) + (west, north)
