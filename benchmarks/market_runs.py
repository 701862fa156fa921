"""“Win market share” from file to file."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from osgeo import gdal

from . import datasets
from .measure import Row
from .runs import porto_files, run, saved_points
from .yardstick import yardstick

BRANDS = ("Morrisons", "Aldi")  # One has large stores, and the other small ones.
LAYERS = ("OUTPUT", "OUTPUT_NEW_CENTERS", "OUTPUT_ALL_CENTERS")


def leeds_market(data: Path) -> Iterator[Row]:
    """One brand against the rest, with five new stores anywhere and then among the areas."""
    with tempfile.TemporaryDirectory() as name:
        folder, stores = Path(name), data / "leeds/stores.csv"
        areas = _save_points(data / "leeds/demand.csv", folder / "areas.gpkg", "C_")
        for brand in BRANDS:
            given = {
                "INPUT": areas,
                "WEIGHT_FIELD": "Expenditure",
                "FIXED": _save_points(stores, folder / "own.gpkg", where=f"Brand = '{brand}'"),
                "COMPETITORS": _save_points(
                    stores, folder / "rest.gpkg", where=f"Brand <> '{brand}'"
                ),
                **dict.fromkeys(("FIXED_SIZE_FIELD", "COMPETITOR_SIZE_FIELD"), "Footage"),
                "NEW_COUNT": 5,
                **_name_outputs(folder),
            }
            runs = [run("fckmeans:compete", **given, SEED=seed) for seed in range(5)]
            on_areas = run("fckmeans:compete", **given, CANDIDATES=areas).results["WON"]
            gains, seconds = (
                [each.results["WON"] for each in runs],
                max(each.seconds for each in runs),
            )
            spread, relative = 1 - min(gains) / max(gains), seconds / yardstick(data)
            yield Row(
                f"Leeds, {brand} against the rest, 5 new anywhere, file to file",
                "at most 0.4 Y; five seeds within 0.1% of the gain; no worse than with every area "
                "as a candidate",
                f"{relative:.2f} Y ({seconds:.1f} s); seeds within {spread:.3%}; the worst gains "
                f"{min(gains) / on_areas - 1:+.2%} over the areas",
                relative <= 0.4 and spread <= 1e-3 and min(gains) >= on_areas,
            )


def porto_market(data: Path) -> Iterator[Row]:
    """The 12 depots as own stores, and 40 homes drawn at random as the rivals."""
    homes = datasets.porto_points(data, "homes")
    with porto_files(data) as (folder, given):
        rivals = saved_points(folder / "rivals", np.random.default_rng(0).permutation(homes)[:40])
        cost = run(
            "fckmeans:compete", **given, COMPETITORS=rivals, NEW_COUNT=5, **_name_outputs(folder)
        )
    relative = cost.seconds / yardstick(data)
    yield Row(
        "Porto by road, 100,000 homes, 12 own and 40 rival stores, 5 new, file to file",
        "at most 3 Y and 2 GB",
        f"{relative:.1f} Y ({cost.seconds:.1f} s), {cost.peak_bytes / 1e9:.2f} GB; the share goes "
        f"from {cost.results['SHARE_BEFORE']:.1%} to {cost.results['SHARE']:.1%}",
        relative <= 3 and cost.peak_bytes <= 2e9,
    )


def _name_outputs(folder: Path) -> dict[str, str]:
    return {name: str(folder / f"{name}.gpkg") for name in LAYERS}


def _save_points(table: Path, target: Path, prefix: str = "", where: str | None = None) -> str:
    """Save the rows of a table with British eastings and northings as a GeoPackage."""
    columns = [f"X_POSSIBLE_NAMES={prefix}Easting", f"Y_POSSIBLE_NAMES={prefix}Northing"]
    source = gdal.OpenEx(str(table), open_options=[*columns, "AUTODETECT_TYPE=YES"])
    target.unlink(missing_ok=True)
    gdal.VectorTranslate(str(target), source, dstSRS="EPSG:27700", reproject=False, where=where)
    return str(target)
