"""Everyday questions from file to file: each must come back quickly, and as well as it can."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fckmeans.core.arrays import Floats

from . import datasets
from .measure import Row
from .runs import porto_files, run, saved_points
from .yardstick import yardstick

SAMPLE_CITY = Path(__file__).resolve().parents[1] / "examples" / "sample_city.gpkg"
# The answers of a search that spends its whole budget on every problem, however easy.
KNOWN_ANSWERS = Path(__file__).with_name("known_answers.csv")
TOLERANCE = 0.001  # An answer may be this much worse than the known one.
TOTAL, COVERAGE, LONGEST = 0, 2, 3
AIM_NAMES = {TOTAL: "total distance", COVERAGE: "coverage", LONGEST: "longest trip"}
FIGURES = {TOTAL: "TOTAL_DISTANCE", COVERAGE: "COVERED", LONGEST: "MAX_DISTANCE"}


@dataclass(frozen=True)
class Question:
    """A run, the figure that judges its answer, and the time that it may take."""

    work: str
    algorithm: str
    parameters: dict[str, Any]
    figure: str
    yardsticks: float

    def name_outputs(self, folder: Path) -> dict[str, str]:
        """Name the files that a dialog would ask for."""
        ending = "csv" if self.algorithm == "howmany" else "gpkg"
        return {"OUTPUT": f"{folder}/out.{ending}", "OUTPUT_NEW_CENTERS": f"{folder}/new.gpkg"}

    def read_answer(self, results: dict[str, Any], folder: Path) -> float:
        """Read the figure of a plan, or its mean over a series of counts."""
        if self.algorithm == "howmany":
            return float(datasets.columns(folder / "out.csv", self.figure).mean())
        return results[self.figure]


def small_questions(data: Path) -> Iterator[Row]:
    """Coverage and the longest trip for up to 2,000 points."""
    return _ask(data, list_small(data))


def full_questions(data: Path) -> Iterator[Row]:
    """The same size with a capacity, among 200 sites and beside 120 facilities."""
    return _ask(data, list_full(data))


def count_questions(data: Path) -> Iterator[Row]:
    """Ten counts for coverage."""
    return _ask(data, list_counts(data))


def road_questions(data: Path) -> Iterator[Row]:
    """São Paulo and Porto by road."""
    return _ask(data, list_by_road(data))


def crowded_questions(data: Path) -> Iterator[Row]:
    """FC-Kmeans beside as many facilities as are allowed."""
    return _ask(data, list_crowded(data))


def list_small(data: Path) -> Iterator[Question]:
    """List the questions of `small_questions`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pickups = {
            "INPUT": saved_points(folder / "pickups", datasets.pickup_sample(data)[:2000]),
            "FIXED": saved_points(folder / "depots", datasets.depots(data)),
        }
        homes = datasets.porto_points(data, "homes")
        porto = {
            "INPUT": saved_points(folder / "homes", homes[:1500]),
            "FIXED": saved_points(folder / "own", datasets.porto_points(data, "depots")),
            "CANDIDATES": saved_points(folder / "sites", homes[-1000:]),
        }
        cities = {
            "INPUT": f"{data}/world/cities.gpkg|subset=pop_max > 500000",
            "WEIGHT_FIELD": "pop_max",
        }
        for place, given, count, distance in (
            ("São Paulo's 323 hexagons", _read_hexagons(data), 10, 500),
            ("1,227 blocks of the Bronx", _save_blocks(data, "bronx", 1227, folder), 6, 1500),
            ("the sample's 1,600 homes", _read_sample("homes"), 10, 800),
            ("2,000 pickups", pickups, 10, 700),
            ("1,500 homes in Porto, 1,000 sites", porto, 10, 2500),
            ("the world's large cities", cities, 8, 1_000_000),
        ):
            for aim in (COVERAGE, LONGEST):
                asked = {**given, "NEW_COUNT": count, "SERVICE_DISTANCE": distance}
                yield _locate(f"{place}, {count} new", asked, aim, 0.15)


def list_full(data: Path) -> Iterator[Question]:
    """List the questions of `full_questions`. With the new centers, all are up to 90% full."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for borough, count in (("bronx", 2000), ("manhattan", 1227), ("bronx", 450)):
            blocks = _draw_blocks(data, borough, count)
            given = {
                **_save_blocks(data, borough, count, folder),
                "FIXED": saved_points(folder / f"{borough}_fixed", blocks[:120, :2]),
                "CANDIDATES": saved_points(folder / f"{borough}_sites", blocks[120:320, :2]),
                "CAPACITY": max(blocks[:, 2].sum() / 130 / 0.9, blocks[:, 2].max()),
                "NEW_COUNT": 10,
                "SERVICE_DISTANCE": 500,
            }
            for aim in (TOTAL, COVERAGE, LONGEST):
                yield _locate(f"{count:,} blocks of {borough.title()}, a capacity", given, aim, 0.3)


def list_counts(data: Path) -> Iterator[Question]:
    """List the questions of `count_questions`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pickups = {"INPUT": saved_points(folder / "pickups", datasets.pickup_sample(data)[:20_000])}
        hexagons = datasets.hexagons(data)[:, :2]
        by_road = {
            "INPUT": saved_points(folder / "homes", datasets.scattered(hexagons, 1200)),
            "NETWORK": str(data / "sao_paulo/roads.gpkg"),
        }
        tracts = {"INPUT": saved_points(folder / "tracts", datasets.tracts(data)[:, :2])}
        for place, given, distance, yardsticks in (
            ("the sample's 1,600 homes", _read_sample("homes"), 1000, 0.4),
            ("San Francisco's tracts, soon all covered", tracts, 3500, 0.4),
            ("the sample's 12 districts", _read_sample("districts"), 1500, 0.6),
            ("20,000 pickups", pickups, 1000, 0.6),
            ("1,200 points in São Paulo by road", by_road, 1000, 0.6),
        ):
            yield _count(place, {**given, "SERVICE_DISTANCE": distance}, yardsticks)


def list_by_road(data: Path) -> Iterator[Question]:
    """List the questions of `road_questions`."""
    city = {**_read_hexagons(data), "NETWORK": str(data / "sao_paulo/roads.gpkg"), "NEW_COUNT": 12}
    for travel, given in (("driving", {"STRATEGY": 1}), ("walking", {"TRAVEL_MODE": 1})):
        yield _locate(f"São Paulo, {travel}, 12 new", {**city, **given}, LONGEST, 0.4)
    with porto_files(data) as (folder, porto):
        homes = datasets.porto_points(data, "homes")[:16_000]
        some = {**porto, "INPUT": saved_points(folder / "some", homes)}
        yield _count("16,000 homes in Porto", {**some, "STRATEGY": 1, "SERVICE_DISTANCE": 8}, 2)
        yield _locate("16,000 homes in Porto, 200 new", {**some, "NEW_COUNT": 200}, TOTAL, 2)
        yield _locate("100,000 homes in Porto, 10 new", {**porto, "NEW_COUNT": 10}, TOTAL, 0.8)


def list_crowded(data: Path) -> Iterator[Question]:
    """List the questions of `crowded_questions`."""
    with tempfile.TemporaryDirectory() as name:
        pickups = datasets.all_pickups(data)
        given = {
            "INPUT": saved_points(Path(name, "pickups"), pickups),
            "FIXED": saved_points(Path(name, "fixed"), datasets.scattered(pickups, 100_000)),
            "NEW_COUNT": 10,
        }
        for algorithm, title in (("fckmeans", "FC-Kmeans"), ("fckmeans2", "FC-Kmeans 2")):
            work = f"{title}, 564,516 pickups, 10 new beside 100,000"
            yield Question(work, algorithm, given, "SSE", 1.5)


def _ask(data: Path, questions: Iterator[Question]) -> Iterator[Row]:
    known = {row["work"]: float(row["answer"]) for row in datasets.table(KNOWN_ANSWERS)}
    for question in questions:
        with tempfile.TemporaryDirectory() as name:
            parameters = {**question.parameters, **question.name_outputs(Path(name))}
            cost = run(f"fckmeans:{question.algorithm}", **parameters)
            answer = question.read_answer(cost.results, Path(name))
        gain = (answer / known[question.work] - 1) * (1 if question.figure == "COVERED" else -1)
        took = cost.seconds / yardstick(data)
        yield Row(
            question.work,
            f"at most {question.yardsticks} Y, and {TOLERANCE:.1%} worse than the known answer",
            f"{took:.2f} Y ({cost.seconds:.1f} s); {gain:+.2%} better",
            took <= question.yardsticks and gain >= -TOLERANCE,
        )


def _locate(work: str, given: dict[str, Any], aim: int, yardsticks: float) -> Question:
    parameters = {**given, "OBJECTIVE": aim}
    return Question(f"{work}, {AIM_NAMES[aim]}", "locate", parameters, FIGURES[aim], yardsticks)


def _count(work: str, given: dict[str, Any], yardsticks: float) -> Question:
    parameters = {**given, "OBJECTIVE": COVERAGE, "MAX_NEW_COUNT": 10}
    return Question(f"{work}, ten counts", "howmany", parameters, "COVERED", yardsticks)


def _read_sample(demand: str) -> dict[str, Any]:
    homes, depots = (f"{SAMPLE_CITY}|layername={name}" for name in (demand, "depots"))
    return {"INPUT": homes, "WEIGHT_FIELD": "people", "FIXED": depots}


def _read_hexagons(data: Path) -> dict[str, Any]:
    return {"INPUT": str(data / "sao_paulo/hexagons.csv"), "WEIGHT_FIELD": "population"}


def _draw_blocks(data: Path, borough: str, count: int) -> Floats:
    """Draw census blocks at random, as longitude, latitude and people."""
    blocks = datasets.blocks(data, borough)
    return np.random.default_rng(0).permutation(blocks)[:count]


def _save_blocks(data: Path, borough: str, count: int, folder: Path) -> dict[str, Any]:
    path = folder / f"{borough}.csv"
    blocks = _draw_blocks(data, borough, count)
    np.savetxt(path, blocks, "%.10g", ",", header="lon,lat,people", comments="")
    return {"INPUT": str(path), "WEIGHT_FIELD": "people"}
