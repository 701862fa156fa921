"""How true trips by road are: against another router, real taxis, and other exports."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fckmeans.algorithms.parameters.inputs import Mode
from fckmeans.core.arrays import Floats

from . import datasets, road_data
from .measure import Row
from .runs import porto_files, run, saved_points

SHORTEST, FASTEST = 0, 1
ENDS = ("from_lon", "from_lat", "to_lon", "to_lat")
GOZO_SOUTH, GOZO_EAST = 36.0, 14.315  # These degrees leave out Comino, which lies farther east.
MALTA_NORTH = 35.995


def osrm(data: Path) -> Iterator[Row]:
    """Driving minutes against OSRM's, on the same extracts."""
    for name, title in (("malta", "Malta"), ("sao_paulo", "São Paulo")):
        table = datasets.columns(data / name / "routes.csv", *ENDS, "osrm_min")
        ratios = _drive(table[:, :4], str(data / name / f"{name}.osm.pbf")) / table[:, 4]
        median, close = np.median(ratios), np.mean(np.abs(ratios - 1) <= 0.2)
        thirds = (np.median(each) for each in np.array_split(ratios[table[:, 4].argsort()], 3))
        yield Row(
            f"{title}, minutes of {len(ratios)} drives over OSRM's",
            "a median of 0.92 to 1.1; 80% within 20%",
            f"{median:.2f}; {close:.0%}. Short, middle and long drives: "
            + ", ".join(f"{each:.2f}" for each in thirds),
            bool(0.92 <= median <= 1.1 and close >= 0.8),
        )


def taxis(data: Path) -> Iterator[Row]:
    """Free-flowing minutes against timed trips, which include traffic and boarding."""
    table = datasets.columns(data / "porto/taxi_trips.csv", *ENDS, "minutes")
    with porto_files(data) as (_, given):
        ratios = _drive(table[:, :4], given["NETWORK"]) / table[:, 4]
    low, median, high = np.percentile(ratios[np.isfinite(ratios)], (25, 50, 75))
    yield Row(
        f"Porto, minutes over those of {np.isfinite(ratios).sum()} real taxi trips",
        "none",
        f"a median of {median:.2f}; half are from {low:.2f} to {high:.2f}",
        True,
    )


def osmnx(data: Path) -> Iterator[Row]:
    """Monaco's paths as OSMnx saves them, with ways merged between junctions and without."""
    paths = [data / f"networks/monaco_osmnx_walk{kind}.gpkg" for kind in ("", "_unsimplified")]
    vertices = np.vstack([way.degrees for way in road_data.read(paths[1], "edges")])
    rng = np.random.default_rng(0)
    points = rng.permutation(vertices)[:1000] + rng.normal(0, 2e-4, (1000, 2))
    worst = 0.0
    for strategy in (SHORTEST, FASTEST):
        terms = {"TRAVEL_MODE": int(Mode.WALKING), "STRATEGY": strategy}
        merged, whole = (
            _measure(points[30:], points[:30], NETWORK=str(path), **terms) for path in paths
        )
        worst = np.maximum(worst, np.abs(merged / whole - 1).max())
    yield Row(
        f"Monaco's two OSMnx exports, {merged.size:,} walks in metres and in minutes",
        "the same trips, within 1%",
        f"worst {worst:.3%}",
        bool(worst <= 0.01),
    )


def ferries(data: Path) -> Iterator[Row]:
    """Gozo's buildings, with police stations on the main island only."""
    buildings, stations = (
        np.vstack([each.degrees for each in road_data.read(data / "malta/places.gpkg", table)])
        for table in ("buildings", "police")
    )
    gozo = buildings[(buildings[:, 1] > GOZO_SOUTH) & (buildings[:, 0] < GOZO_EAST)]
    terms = {"NETWORK": str(data / "malta/malta.osm.pbf"), "STRATEGY": FASTEST}
    with_ferries, without = (
        _measure(gozo, stations[stations[:, 1] < MALTA_NORTH], FERRIES=each, **terms).min(axis=1)
        for each in (True, False)
    )
    reached = [int(np.isfinite(each).sum()) for each in (with_ferries, without)]
    yield Row(
        f"{len(gozo):,} buildings on Gozo that reach the main island by car",
        "all by ferry, and none without",
        f"{reached[0]:,} by ferry, in {np.median(with_ferries):.0f} minutes; {reached[1]} without",
        reached == [len(gozo), 0],
    )


def _drive(ends: Floats, network: str) -> Floats:
    """The minutes of each trip, given as the longitude and latitude of its start and its end."""
    (starts, rows), (stops, columns) = (
        np.unique(each, axis=0, return_inverse=True) for each in np.hsplit(ends, 2)
    )
    return _measure(starts, stops, NETWORK=network, STRATEGY=FASTEST)[rows.ravel(), columns.ravel()]


def _measure(starts: Floats, ends: Floats, **parameters: Any) -> Floats:
    """The table of trips that *Travel matrix* writes. Infinite where it has no row."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        points = saved_points(folder / "starts", starts), saved_points(folder / "ends", ends)
        output = folder / "matrix.csv"
        run("fckmeans:matrix", INPUT=points[0], FIXED=points[1], OUTPUT=str(output), **parameters)
        found = datasets.columns(output, "FROM_ID", "TO_ID", "COST").reshape(-1, 3)
    table = np.full((len(starts), len(ends)), np.inf)
    rows, columns = found[:, :2].T.astype(np.intp) - 1  # A GeoPackage counts features from 1.
    table[rows, columns] = found[:, 2]
    return table
