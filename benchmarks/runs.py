"""Saving inputs as files, and running an algorithm on them in a process of its own."""

from __future__ import annotations

import re
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal

from fckmeans.core.arrays import Floats
from fckmeans.scripts.headless import qgis

from . import datasets
from .measure import timed

gdal.UseExceptions()


@dataclass(frozen=True)
class Cost:
    """What one run returned, and the time and memory that it took after QGIS had started."""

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


@contextmanager
def porto_files(data: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A scratch folder, and Porto's roads, homes and depots as parameters."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with zipfile.ZipFile(data / "porto/roads.gpkg.zip") as archive:
            network = archive.extract("roads.gpkg", folder)
        homes, depots = (
            saved_points(folder / each, datasets.porto_points(data, each))
            for each in ("homes", "depots")
        )
        yield folder, {"NETWORK": network, "INPUT": homes, "FIXED": depots}


def packaged(table: Path) -> str:
    """A CSV file with Lon and Lat, as a GeoPackage."""
    options = ["X_POSSIBLE_NAMES=Lon", "Y_POSSIBLE_NAMES=Lat"]
    source = gdal.OpenEx(str(table), open_options=options)
    target = str(table.with_suffix(".gpkg"))
    gdal.VectorTranslate(target, source, dstSRS="EPSG:4326", reproject=False)
    return target
