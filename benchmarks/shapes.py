"""Demand in polygons, against exact means and against a million random points."""

from __future__ import annotations

import math
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr, osr

from fckmeans.core.arrays import Floats, Mask
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.options import Options, Search
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.travel.straight import build_straight_problem, measure_to_nearest

from . import datasets
from .measure import Row
from .runs import run, saved_points

MILLION = 1_000_000
SERVICE_DISTANCE = 2000


def figures(data: Path) -> Iterator[Row]:
    """One center for a square, a disc and a ring, whose mean distances are known."""
    middle = ogr.CreateGeometryFromWkt("POINT(0 0)")
    disc, hole = middle.Buffer(1000, 500), middle.Buffer(600, 500)
    exact = {
        "POLYGON((0 0,1000 0,1000 1000,0 1000,0 0))": 1000 * (math.sqrt(2) + math.asinh(1)) / 6,
        disc.ExportToWkt(): 1000 * 2 / 3,
        disc.Difference(hole).ExportToWkt(): 2 / 3 * (1000**3 - 600**3) / (1000**2 - 600**2),
    }
    errors = []
    for wkt, mean in exact.items():
        with tempfile.TemporaryDirectory() as folder:
            shape = _saved_polygons(Path(folder) / "shape", [wkt], "EPSG:32635")
            results = run("fckmeans:locate", INPUT=shape, NEW_COUNT=1, MEASURE=1).results
        errors.append(abs(results["MEAN_DISTANCE"] / mean - 1))
    yield Row(
        "A square, a disc and a ring, one center",
        "mean distance within 0.5% of the exact value",
        f"at most {max(errors):.4%} off",
        max(errors) <= 0.005,
    )


def istanbul(data: Path) -> Iterator[Row]:
    """Five new centers for the districts, judged on people placed at random within them."""
    source = data / "istanbul/istanbul.gpkg"
    people = Places.of(GROUND.from_degrees(_random_people(source)), space=GROUND)
    dataset = ogr.Open(str(source))
    toilets = np.array([each.geometry().GetPoint_2D() for each in dataset.GetLayer("toilets")])
    for facilities in (toilets, toilets[::40]):
        with tempfile.TemporaryDirectory() as name:
            new = Path(name) / "new.gpkg"
            results = run(
                "fckmeans:locate",
                INPUT=f"{source}|layername=districts",
                WEIGHT_FIELD="pop",
                FIXED=saved_points(Path(name) / "fixed", facilities),
                NEW_COUNT=5,
                SERVICE_DISTANCE=SERVICE_DISTANCE,
                OUTPUT_NEW_CENTERS=str(new),
            ).results
            with closing(sqlite3.connect(new)) as database:
                sites = np.array(database.execute("SELECT LON, LAT FROM new").fetchall())
        fixed = GROUND.from_degrees(facilities)
        before = measure_to_nearest(people, fixed, SILENT).distances
        after = measure_to_nearest(
            people, np.vstack([fixed, GROUND.from_degrees(sites)]), SILENT
        ).distances
        mean, covered = (
            max(
                abs(results[name + suffix] / figure(trips) - 1)
                for suffix, trips in (("_BEFORE", before), ("", after))
            )
            for name, figure in (
                ("MEAN_DISTANCE", np.mean),
                ("COVERED", lambda trips: np.mean(trips <= SERVICE_DISTANCE)),
            )
        )
        problem = build_straight_problem(people, Sites.of(fixed), TOTAL_DISTANCE).with_new_count(5)
        excess = after.sum() / solve(problem, Options(Search.THOROUGH)).value - 1
        yield Row(
            f"Istanbul's districts, {len(facilities)} facilities, 5 new",
            "mean and coverage within 1% of a million random points'; sites within 0.5% of theirs",
            f"mean {mean:.2%} off, coverage within 2 km {covered:.2%} off, sites {excess:+.3%}",
            bool(max(mean, covered) <= 0.01 and excess <= 0.005),
        )


def outlines(data: Path) -> Iterator[Row]:
    """Small shapes stay points."""
    corners = np.array([(0, 0), (1.6, 0), (1.6, 1), (0, 1), (0, 0)]) * 1e-4
    rings = (corners + each for each in datasets.scattered(datasets.all_pickups(data), MILLION))
    shapes = ("POLYGON((" + ",".join(f"{x} {y}" for x, y in each.tolist()) + "))" for each in rings)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        given = {
            "INPUT": _saved_polygons(folder / "buildings", list(shapes), "EPSG:4326"),
            "FIXED": saved_points(folder / "depots", datasets.depots(data)),
            "NEW_COUNT": 10,
        }
        spread, centroids = (
            run("fckmeans:fckmeans", **given, SPREAD=each, OUTPUT=str(folder / f"{each}.gpkg"))
            for each in (0, 1)
        )
    ratio = spread.seconds / centroids.seconds
    yield Row(
        "A million building outlines, 5 fixed, 10 new",
        "at most 1.25 × the time with centroids",
        f"{ratio:.2f} × ({spread.seconds:.0f} s, {centroids.seconds:.0f} s)",
        ratio <= 1.25,
    )


def _saved_polygons(stem: Path, shapes: list[str], crs: str) -> str:
    table, target = stem.with_suffix(".csv"), str(stem.with_suffix(".gpkg"))
    table.write_text("WKT,id\n" + "".join(f'"{each}",{n}\n' for n, each in enumerate(shapes)))
    source = gdal.OpenEx(str(table), open_options=["KEEP_GEOM_COLUMNS=NO"])
    gdal.VectorTranslate(target, source, dstSRS=crs, reproject=False, geometryType="POLYGON")
    return target


def _random_people(source: Path) -> Floats:
    """Longitudes and latitudes, by rejection in an equal-area projection."""
    flat = gdal.VectorTranslate(
        "", str(source), format="Memory", layers=["districts"], dstSRS="EPSG:3035"
    )
    rng, districts, found = np.random.default_rng(0), flat.GetLayer(), []
    everyone = sum(each["pop"] for each in districts)
    for district in districts:
        shape, wanted = district.geometry(), round(MILLION * district["pop"] / everyone)
        west, east, south, north = shape.GetEnvelope()
        draws = round(1.2 * wanted * (east - west) * (north - south) / shape.GetArea()) + 1000
        points = rng.uniform((west, south), (east, north), (draws, 2))
        found.append(points[_inside(shape, points)][:wanted])
    degrees = osr.SpatialReference()
    degrees.SetWellKnownGeogCS("CRS84")
    back = osr.CoordinateTransformation(districts.GetSpatialRef(), degrees)
    return np.array(back.TransformPoints(np.vstack(found).tolist()))[:, :2]


def _inside(shape: ogr.Geometry, points: Floats) -> Mask:
    """By the even-odd rule."""
    order = np.argsort(points[:, 1])
    (x, y), odd = points[order].T, np.zeros(len(points), bool)
    for ring in ogr.ForceToMultiLineString(shape.Boundary()):
        corners = ring.GetPoints()
        for (x0, y0, *_), (x1, y1, *_) in zip(corners, corners[1:]):
            rows = slice(*np.searchsorted(y, sorted((y0, y1))))
            odd[order[rows]] ^= x[rows] < x0 + (y[rows] - y0) * (x1 - x0) / ((y1 - y0) or 1)
    return odd
