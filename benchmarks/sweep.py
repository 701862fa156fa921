"""Every algorithm, aim, kind of travel and optional output, at two sizes.

The inputs are made from Malta's buildings and roads, on which no search was tuned. The larger has
ten times the demand, facilities, candidate sites and raster cells of the smaller.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from osgeo import gdal

from fckmeans.core.arrays import Floats
from fckmeans.scripts.headless import qgis

from . import datasets, road_data
from .measure import Row, timed
from .runs import saved_points
from .yardstick import yardstick

SIZES = (2000, 20_000)
MOST_GROWTH, MOST_YARDSTICKS = 15, 2
NEW_COUNT = 8
AIMS = ("total distance", "squared distance", "coverage", "longest trip", "visits")
OUTPUTS = ("LINES", "AREAS", "ALTERNATIVES", "HTML_FILE")
WALKING, DRIVING = 0.012, 0.0015  # These are frictions, in minutes per metre.


class Case(NamedTuple):
    """One run of an algorithm."""

    work: str
    algorithm: str
    parameters: dict[str, Any]


def sweep(data: Path) -> Iterator[Row]:
    """Time each case from file to file. All runs of one size share a QGIS."""
    unit, times = yardstick(data), []
    for size in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            times.append(pool.submit(_time_cases, data, size).result())
    for work, small in times[0].items():
        large = times[1][work]
        yield Row(
            f"{work}; {SIZES[0]:,} and {SIZES[1]:,} points",
            f"at most {MOST_GROWTH} × as long, and {MOST_YARDSTICKS} Y",
            f"{small / unit:.2f} Y ({small:.1f} s), {large / unit:.2f} Y ({large:.1f} s)",
            large <= min(MOST_GROWTH * small, MOST_YARDSTICKS * unit),
        )


def _time_cases(data: Path, size: int) -> dict[str, float]:
    with qgis(), tempfile.TemporaryDirectory() as name:
        import processing

        return {
            work: timed(partial(processing.run, f"fckmeans:{algorithm}", parameters))[1]
            for work, algorithm, parameters in list_cases(data, size, Path(name))
        }


def list_cases(data: Path, size: int, folder: Path) -> Iterator[Case]:
    """List the runs for `size` points. Some read what an earlier one wrote."""
    layers = _save_layers(data, size, folder)
    demand = {"INPUT": layers["homes"], "OUTPUT": f"{folder}/out.gpkg"}
    today = {**demand, "FIXED": layers["facilities"], "SERVICE_DISTANCE": 1500}
    plan = {**today, "NEW_COUNT": NEW_COUNT, "OUTPUT_NEW_CENTERS": f"{folder}/new.gpkg"}
    travels: dict[str, dict[str, Any]] = {
        "in straight lines": {},
        "by road": {"NETWORK": layers["roads"]},
        "over terrain": {"FRICTION": layers["friction"], "SERVICE_DISTANCE": 4},
    }
    matrix = f"{folder}/matrix.csv"
    for travel, given in travels.items():
        pairs = {**demand, **given, "FIXED": layers["all sites"], "FIXED_NAME_FIELD": "Lon"}
        pairs |= {"NEAREST_COUNT": 30, "SERVICE_DISTANCE": None, "OUTPUT": matrix}
        yield Case(f"Travel matrix {travel}", "matrix", pairs)
    travels["by matrix"] = {
        "MATRIX": matrix,
        "SERVICE_DISTANCE": 4,
        "CANDIDATES": layers["candidates"],
        **dict.fromkeys(("FIXED_NAME_FIELD", "CANDIDATE_NAME_FIELD"), "Lon"),
    }
    for travel, given in travels.items():
        for index, aim in enumerate(AIMS):
            yield Case(
                f"Locate for {aim} {travel}", "locate", {**plan, **given, "OBJECTIVE": index}
            )
    for travel in ("in straight lines", "by road"):
        for case in _list_other_plans({**plan, **travels[travel]}, layers, folder, size):
            yield case._replace(work=f"{case.work} {travel}")
    flows = {**plan, **travels["by road"], "OUTPUT_ROADS": f"{folder}/flows.gpkg"}
    yield Case("Locate with OUTPUT_ROADS", "locate", flows)
    cells = {"INPUT": None, "OUTPUT": None, "INPUT_RASTER": layers["people"]}
    cells["OUTPUT_RASTER"] = f"{folder}/trips.tif"
    yield Case("Locate with OUTPUT_RASTER", "locate", {**plan, **cells})
    yield Case("FC-Kmeans", "fckmeans", plan)
    yield Case("FC-Kmeans 2", "fckmeans2", plan)
    yield Case("K-means", "kmeans", {**demand, "CLUSTERS": NEW_COUNT})
    yield Case("Compare methods, 60 runs", "compare", {**today, "RUNS": 3})


def _list_other_plans(
    plan: dict[str, Any], layers: dict[str, str], folder: Path, size: int
) -> Iterator[Case]:
    """List the other planning algorithms, and the options and outputs of *Locate*."""
    for index, aim in enumerate(AIMS):
        yield Case(f"How many for {aim}", "howmany", {**plan, "OBJECTIVE": index})
    yield Case("Move two", "reorganize", {**plan, "CLOSE_COUNT": 2, "NEW_COUNT": 2})
    yield Case("Evaluate", "evaluate", {**plan, "PROPOSED": layers["proposed"]})
    yield Case("Map the gain", "gains", plan)
    yield Case("Win market share", "compete", {**plan, "COMPETITORS": layers["rivals"]})
    capacity = {"CAPACITY": np.ceil(size / (size // 500 + NEW_COUNT) / 0.8)}
    options: dict[str, dict[str, Any]] = {
        "candidates": {"CANDIDATES": layers["candidates"]},
        "an excluded area": {"EXCLUDED_AREA": layers["squares"]},
        "a backup": {"OBJECTIVE": 2, "BACKUP_DISTANCE": 2500},
        "a capacity": capacity,
        "a capacity for coverage": {**capacity, "OBJECTIVE": 2},
        "a capacity for the longest trip": {**capacity, "OBJECTIVE": 3},
        "OUTPUT_GROUPS": {"ZONES": layers["squares"], "OUTPUT_GROUPS": f"{folder}/groups.gpkg"},
    }
    for name in OUTPUTS:
        ending = "html" if name == "HTML_FILE" else "gpkg"
        options[f"OUTPUT_{name}"] = {f"OUTPUT_{name}": f"{folder}/{name}.{ending}"}
    for option, given in options.items():
        yield Case(f"Locate with {option}", "locate", {**plan, **given})


def _save_layers(data: Path, size: int, folder: Path) -> dict[str, str]:
    """Save the inputs, and name their files."""
    buildings = road_data.read(data / "malta/places.gpkg", "buildings")
    homes = datasets.scattered(np.vstack([each.degrees for each in buildings]), size)
    counts = np.cumsum([size // 500, size // 50, size // 500, NEW_COUNT])
    facilities, candidates, rivals, proposed, _ = np.split(homes, counts)
    points = {
        "homes": homes,
        "facilities": facilities,
        "candidates": candidates,
        "all sites": homes[: counts[1]],
        "rivals": rivals,
        "proposed": proposed,
    }
    layers = {name: saved_points(folder / name, each) for name, each in points.items()}
    roads = layers["roads"] = f"{folder}/roads.gpkg"
    extract = str(data / "malta/malta.osm.pbf")
    gdal.VectorTranslate(
        roads, extract, layers=["lines"], where="highway != '' OR other_tags LIKE '%ferry%'"
    )
    side = 0.1 / np.sqrt(size)  # This is in degrees, and gives about 15 cells for each point.
    grid = {"xRes": side, "yRes": side, "outputType": gdal.GDT_Float32}
    layers["friction"], layers["people"] = f"{folder}/friction.tif", f"{folder}/people.tif"
    gdal.Rasterize(layers["friction"], roads, initValues=WALKING, burnValues=DRIVING, **grid)
    gdal.Rasterize(layers["people"], layers["homes"], burnValues=1, add=True, **grid)
    layers["squares"] = _save_squares(homes[: size // 100], folder / "squares.csv")
    return layers


def _save_squares(corners: Floats, table: Path) -> str:
    """Save squares of about 500 m as a GeoPackage."""
    rings = corners[:, None] + 0.005 * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    outlines = (", ".join(f"{x} {y}" for x, y in ring) for ring in rings)
    rows = (f'{index},"POLYGON (({each}))"' for index, each in enumerate(outlines))
    table.write_text("\n".join(["id,WKT", *rows]))
    target = str(table.with_suffix(".gpkg"))
    gdal.VectorTranslate(
        target, str(table), dstSRS="EPSG:4326", reproject=False, geometryType="POLYGON"
    )
    return target
