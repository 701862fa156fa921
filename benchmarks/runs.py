"""Running an algorithm from file to file, in a process of its own."""

from __future__ import annotations

import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal

from fckmeans.core.arrays import Floats
from fckmeans.scripts.headless import qgis

from .measure import timed

gdal.UseExceptions()


@dataclass(frozen=True)
class Cost:
    """Of one run, QGIS's start left out."""

    results: dict[str, Any]
    seconds: float
    idle_bytes: int
    peak_bytes: int


def run(algorithm: str, **parameters: Any) -> Cost:
    """The results that are numbers, and what the run took."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_in_qgis, algorithm, parameters).result()


def _in_qgis(algorithm: str, parameters: dict[str, Any]) -> Cost:
    with qgis():
        import processing

        idle = _memory("VmRSS")
        results, seconds = timed(lambda: processing.run(algorithm, parameters))
        numbers = {name: value for name, value in results.items() if isinstance(value, float)}
        return Cost(numbers, seconds, idle, _memory("VmHWM"))


def _memory(kind: str) -> int:
    """Linux's figure for this process, in bytes."""
    return 1024 * int(re.findall(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def saved_points(stem: Path, degrees: Floats) -> str:
    """Longitudes and latitudes, as a GeoPackage."""
    table = stem.with_suffix(".csv")
    np.savetxt(table, degrees, "%.10f", ",", header="Lon,Lat", comments="")
    return packaged(table)


def packaged(table: Path) -> str:
    """A CSV file with Lon and Lat, as a GeoPackage."""
    options = ["X_POSSIBLE_NAMES=Lon", "Y_POSSIBLE_NAMES=Lat"]
    source = gdal.OpenEx(str(table), open_options=options)
    target = str(table.with_suffix(".gpkg"))
    gdal.VectorTranslate(target, source, dstSRS="EPSG:4326", reproject=False)
    return target
