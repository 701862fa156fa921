"""The map of gains and the alternatives: how true they are, and how long they take."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from osgeo import gdal

from fckmeans.core.arrays import Floats
from fckmeans.scripts.headless import qgis

from . import datasets, road_data
from .measure import Row
from .runs import porto_files, run, saved_points
from .yardstick import yardstick

TRIED = 200
REPEATS = 5
AIMS: dict[str, dict[str, Any]] = {
    "total": {"OBJECTIVE": 0},
    "squared": {"OBJECTIVE": 1},
    "coverage": {"OBJECTIVE": 2},
    "longest": {"OBJECTIVE": 3},
    "visits": {"OBJECTIVE": 4},
    "backup": {"OBJECTIVE": 2, "BACKUP_DISTANCE": 3000},
    "market": {},
}


def gain_errors(data: Path) -> Iterator[Row]:
    """Every aim: 20,000 pickups in straight lines, and Malta's buildings by road."""
    with tempfile.TemporaryDirectory() as name:
        folder, places = Path(name), data / "malta/places.gpkg"
        pickups = datasets.pickup_sample(data)
        stations = np.vstack([each.degrees for each in road_data.read(places, "police")])
        straight = {"INPUT": saved_points(folder / "pickups", pickups[:20_000])}
        by_road = {
            "INPUT": f"{places}|layername=buildings",
            "NETWORK": str(folder / "roads.gpkg"),
        }
        roads = str(data / "malta/malta.osm.pbf")
        gdal.VectorTranslate(by_road["NETWORK"], roads, layers=["lines"], where="highway != ''")
        for title, given, own, rivals in (
            ("In straight lines", straight, datasets.depots(data), pickups[-5:]),
            ("By road", by_road, stations[::9], stations[4::9]),
        ):
            given["FIXED"] = saved_points(folder / f"own{len(given)}", own)
            others = saved_points(folder / f"rivals{len(given)}", rivals)
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                errors = pool.submit(_measure_errors, folder, given, others).result()
            for index, what in enumerate(("cells", "points of the contours")):
                each = {aim: both[index] for aim, both in errors.items()}
                yield Row(
                    f"{title}, {TRIED} random {what}, against a plan with a center there",
                    "within 1% of the best gain",
                    ", ".join(
                        f"{aim} {own.max():.2%}" + _count_misses(own) for aim, own in each.items()
                    ),
                    max(own.max() for own in each.values()) <= 0.01,
                )


def gain_times(data: Path) -> Iterator[Row]:
    """From file to file, for the least total distance."""
    unit = yardstick(data)
    with porto_files(data) as (folder, porto):
        pickups = {
            "INPUT": saved_points(folder / "pickups", datasets.pickup_sample(data)),
            "FIXED": saved_points(folder / "own", datasets.depots(data)),
        }
        for title, given, most, repeats in (
            ("60,000 pickups in straight lines", pickups, 0.3, REPEATS),
            ("Porto by road", porto, 2, 1),
        ):
            given = {**given, "OUTPUT": f"{folder}/out.gpkg"}
            seconds = run("fckmeans:gains", **given).seconds
            yield Row(
                f"A map of about 10,000 cells: {title}",
                f"at most {most} Y",
                f"{seconds / unit:.2f} Y ({seconds:.1f} s)",
                seconds <= most * unit,
            )
            given |= {"NEW_COUNT": 10, "OUTPUT_NEW_CENTERS": f"{folder}/new.gpkg"}
            both = given, {**given, "OUTPUT_ALTERNATIVES": f"{folder}/contours.gpkg"}
            times = [
                [run("fckmeans:locate", **one).seconds for one in both] for _ in range(repeats)
            ]
            without, with_them = np.median(times, axis=0)
            yield Row(
                f"Alternatives for 10 new centers: {title}",
                "add at most half to the run",
                f"{with_them / without - 1:+.0%} ({with_them:.1f} s, {without:.1f} s)",
                with_them <= 1.5 * without,
            )


def _count_misses(errors: Floats) -> str:
    return f" ({count} over)" if (count := np.count_nonzero(errors > 0.01)) else ""


def _measure_errors(
    folder: Path, layers: dict[str, str], rivals: str
) -> dict[str, tuple[Floats, Floats]]:
    """For each aim, how far off the cells are, and how far the contours' points fall short."""
    found, rng = {}, np.random.default_rng(0)
    with qgis():
        for aim, terms in AIMS.items():
            given = {**layers, **terms, "SERVICE_DISTANCE": 2000, "COMPETITORS": rivals}
            placer, mapper, output = "locate", "gains", "OUTPUT"
            if aim == "market":
                placer, mapper, output = "compete", "compete", "OUTPUT_GAINS"
            (cells,) = _read_outputs(mapper, {**given, "NEW_COUNT": 0}, output)
            gains = np.array([each["GAIN"] for each in cells])
            # Most cells gain next to nothing, so half of those tried are drawn by their gain.
            tried = [
                rng.choice(len(gains), TRIED // 2, p=odds) for odds in (None, gains / gains.sum())
            ]
            spots = np.array([(each["X"], each["Y"]) for each in cells])[np.ravel(tried)]
            true = _gain_by_solving(folder, placer, given, spots[:0], spots)
            off = np.abs(gains[np.ravel(tried)] - true) / gains.max()

            outputs = "OUTPUT_NEW_CENTERS", "OUTPUT_ALTERNATIVES"
            new, contours = _read_outputs(placer, {**given, "NEW_COUNT": 2}, *outputs)
            first = contours[0]["CLUSTER_ID"]
            contours = [each for each in contours if each["CLUSTER_ID"] == first]
            new = new if new[0]["CLUSTER_ID"] == first else new[::-1]
            centers = np.array([[*each.geometry().asPoint()] for each in new])
            count = -(-TRIED // len(contours))
            spots = np.vstack([centers[:1], *(_draw_in(each, count, rng) for each in contours)])
            true = _gain_by_solving(folder, placer, given, centers[1:], spots)
            promised = np.repeat([each["KEPT"] for each in contours], count)
            found[aim] = off, np.maximum(promised - true[1:] / true[0], 0)
    return found


def _read_outputs(algorithm: str, given: dict[str, Any], *names: str) -> list[list[Any]]:
    import processing

    results = processing.run(f"fckmeans:{algorithm}", given | dict.fromkeys(names, "memory:"))
    return [list(results[name].getFeatures()) for name in names]


def _draw_in(feature: Any, count: int, rng: np.random.Generator) -> Floats:
    """Draw points evenly from a feature's polygons."""
    parts = shapely.get_parts(shapely.from_wkb(feature.geometry().asWkb().data()))
    points, areas = [], shapely.area(parts)
    for part in rng.choice(parts, count, p=areas / areas.sum()):
        inside = np.empty((0, 2))
        while not len(inside):
            tried = rng.uniform(part.bounds[:2], part.bounds[2:], (20, 2))
            inside = tried[shapely.contains_xy(part, tried)]
        points.append(inside[0])
    return np.array(points)


def _gain_by_solving(
    folder: Path, name: str, given: dict[str, Any], staying: Floats, spots: Floats
) -> Floats:
    """Evaluate the whole plan with a center on each of the spots, but read the layers only once."""
    import processing

    from fckmeans.algorithms.compete import Compete
    from fckmeans.algorithms.framework.base import Task
    from fckmeans.algorithms.framework.run import Answer, Run
    from fckmeans.algorithms.locate import Locate
    from fckmeans.core.analysis.market import prepare_market, remember_stores
    from fckmeans.core.model.solution import build_solution
    from fckmeans.core.progress import SILENT

    base, values = Compete if name == "compete" else Locate, list[float]()

    def define_task(self: Any, arguments: Any) -> Task:
        inputs = base.define_task(self, arguments).inputs

        def work(run: Run) -> Answer:
            problem = run.read_study(inputs, 1).problem
            if base is Compete:
                problem = remember_stores(prepare_market(problem), SILENT)
            others, tried = np.split(problem.sites.candidates, [len(staying)])
            plans = others, *(np.append(others, site) for site in tried)
            values.extend(build_solution(problem, chosen, SILENT).value for chosen in plans)
            return Answer({}, [])

        return Task(inputs, work)

    sites = saved_points(Path(tempfile.mkdtemp(dir=folder)) / "sites", np.vstack([staying, spots]))
    algorithm = type("EachAlone", (base,), {"define_task": define_task})()
    algorithm.initAlgorithm()
    processing.run(algorithm, {**given, "CANDIDATES": sites})
    return np.abs(np.array(values[1:]) - values[0])
