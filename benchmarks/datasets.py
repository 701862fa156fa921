"""Readers for the public data. docs/performance.md gives its sources and the folder's layout."""

from __future__ import annotations

import csv
import zipfile
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import shortest_path

from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.problem import Problem
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.base import Objective
from fckmeans.core.objectives.squared_distance import SQUARED_DISTANCE
from fckmeans.core.travel.straight import build_straight_problem


def table(path: Path) -> list[dict[str, str]]:
    """The rows of a CSV file."""
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def columns(path: Path, *names: str) -> Floats:
    """Numeric columns of a CSV file."""
    return np.array([[float(row[name]) for name in names] for row in table(path)])


def pickup_sample(data: Path) -> Floats:
    """60,000 pickups, as longitude and latitude."""
    return columns(data / "uber/pickups_60k.csv", "lon", "lat")


def all_pickups(data: Path) -> Floats:
    """564,516 pickups, as longitude and latitude."""
    with zipfile.ZipFile(data / "uber/uber-raw-data-apr14.zip") as archive:
        lines = archive.read("uber-raw-data-apr14.csv").decode().splitlines()
    return np.loadtxt(lines, delimiter=",", skiprows=1, usecols=(2, 1))


def depots(data: Path) -> Floats:
    """Five made-up depots, as longitude and latitude."""
    return columns(data / "uber/depots.csv", "lon", "lat")


def road_costs(data: Path) -> tuple[Floats, Floats]:
    """San Francisco's (205, 16) road distances, and the people of its tracts."""
    name = "san_francisco/SF_network_distance_candidateStore_16_censusTract_205_new.csv"
    rows = table(data / name)
    rows.sort(key=lambda row: (row["DestinationName"], row["name"]))
    costs = np.array([row["distance"] for row in rows], float).reshape(-1, 16)
    return costs, np.array([row["demand"] for row in rows[::16]], float)


def blocks(data: Path, borough: str) -> Floats:
    """The census blocks of Manhattan or the Bronx, as longitude, latitude and people."""
    return columns(data / f"benchmarks/cover/{borough}.csv", "lon", "lat", "people")


def hexagons(data: Path) -> Floats:
    """São Paulo's hexagons, as longitude, latitude and people."""
    return columns(data / "sao_paulo/hexagons.csv", "lon", "lat", "population")


def tracts(data: Path) -> Floats:
    """San Francisco's census tracts, as longitude, latitude and people."""
    path = data / "san_francisco/SF_demand_205_centroid_uniform_weight.csv"
    return columns(path, "long", "lat", "POP2000")


def leeds_areas(data: Path) -> Floats:
    """The areas of Leeds, as easting, northing and spending."""
    return columns(data / "leeds/demand.csv", "C_Easting", "C_Northing", "Expenditure")


def leeds_stores(data: Path) -> Floats:
    """The stores of Leeds, as easting, northing and floor area."""
    return columns(data / "leeds/stores.csv", "Easting", "Northing", "Footage")


def porto_points(data: Path, name: str) -> Floats:
    """Porto's `homes` or `depots`, as longitude and latitude."""
    return columns(data / f"porto/{name}.csv", "lon", "lat")


def scattered(degrees: Floats, count: int) -> Floats:
    """`count` distinct points, each within about 100 m of a random one of `degrees`."""
    rng = np.random.default_rng(0)
    return degrees[rng.integers(len(degrees), size=count)] + rng.uniform(-1e-3, 1e-3, (count, 2))


def metres(degrees: Floats) -> Floats:
    """A city's points on its tangent plane, for peers that know only planes."""
    points = GROUND.from_degrees(degrees)
    up = points.mean(axis=0)
    east = np.cross([0, 0, 1], up)
    axes = np.array([east, np.cross(up, east)])
    return (points - up) @ (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T


def on_the_ground(
    points: Floats,
    sites: Sites,
    weights: Floats | None = None,
    objective: Objective = SQUARED_DISTANCE,
) -> Problem:
    """The problem of geocentric points that travel in straight lines."""
    return build_straight_problem(Places.of(points, weights, GROUND), sites, objective)


def planar(data: Path, name: str) -> Floats:
    """A TSPLIB or Ruspini point set."""
    return np.loadtxt(data / f"benchmarks/{name}.txt", skiprows=1)


def pmed_costs(data: Path, name: str) -> Floats:
    """The shortest paths of an OR-Library p-median graph."""
    (nodes, _, _), *edges = np.loadtxt(data / f"benchmarks/pmed/{name}.txt", dtype=int)
    graph = np.zeros((nodes, nodes))
    for start, end, cost in edges:  # If an edge is repeated, the last one counts.
        graph[start - 1, end - 1] = graph[end - 1, start - 1] = cost
    return shortest_path(graph)


def optima(data: Path, *instances: str) -> list[tuple[str, int, float]]:
    """Instance, k and best known value, for the instances whose names start so."""
    rows = table(data / "benchmarks/optima.csv")
    wanted = [row for row in rows if row["instance"].startswith(instances)]
    return [(row["instance"], int(row["k"]), float(row["value"])) for row in wanted]
