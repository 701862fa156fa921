"""Demand as a raster, in straight lines, against turning it into points first."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from osgeo import gdal

from .measure import Row
from .runs import Cost, run

REPEATS = 3


def raster_demand(data: Path) -> Iterator[Row]:
    """Five new centers for Comoros, and for ten times its cells."""
    people = str(data / "comoros/population.tif")
    with tempfile.TemporaryDirectory() as folder:
        common = {"FIXED": str(data / "comoros/health.gpkg"), "NEW_COUNT": 5}

        def from_raster(raster: str) -> Cost:
            outputs = {"OUTPUT_RASTER": f"{folder}/a.tif", "OUTPUT_NEW_CENTERS": f"{folder}/a.gpkg"}
            return run("fckmeans:locate", INPUT_RASTER=raster, **common, **outputs)

        def from_points() -> tuple[Cost, Cost]:
            points = f"{folder}/points.gpkg"
            outputs = {"OUTPUT": f"{folder}/b.gpkg", "OUTPUT_NEW_CENTERS": f"{folder}/c.gpkg"}
            band = {"INPUT_RASTER": people, "RASTER_BAND": 1, "FIELD_NAME": "VALUE"}
            converted = run("native:pixelstopoints", **band, OUTPUT=points)
            demand = {"INPUT": points, "WEIGHT_FIELD": "VALUE"}
            return converted, run("fckmeans:locate", **demand, **common, **outputs)

        runs = [(from_raster(people), *from_points()) for _ in range(REPEATS)]
        ours, *steps = np.median([[each.seconds for each in one] for one in runs], axis=0)
        cells, _, points = (each.results.get("MEAN_DISTANCE", 0) for each in runs[0])
        yield Row(
            "Comoros in straight lines, 5 new, file to file",
            "the answer of *Raster pixels to points* and the same run, in a third of that time",
            f"{ours / sum(steps):.2f} × ({ours:.2f} s, {sum(steps):.2f} s); the mean trip differs "
            f"by {abs(cells / points - 1):.0e}",
            3 * ours <= sum(steps) and abs(cells / points - 1) < 1e-9,
        )
        small, large = runs[0][0], from_raster(refine(people, f"{folder}/fine.tif", 10))
    memory = (large.peak_bytes - large.idle_bytes) / (small.peak_bytes - small.idle_bytes)
    yield Row(
        "The same with ten times the cells",
        "at most 15 × the time and 12 × the memory",
        f"{large.seconds / ours:.1f} × ({large.seconds:.1f} s); {memory:.1f} × the memory "
        f"({large.peak_bytes / 1e9:.2f} GB with QGIS)",
        large.seconds <= 15 * ours and memory <= 12,
    )


def refine(source: str, target: str, times: int) -> str:
    """Resample a raster to so many `times` its cells."""
    percent = 100 * times**0.5
    gdal.Translate(target, source, widthPct=percent, heightPct=percent)
    return target
