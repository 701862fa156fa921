"""Travel by road and by matrix."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas
from pandarm import Network as PandarmNetwork

from fckmeans.core.arrays import Floats
from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.options import Effort
from fckmeans.core.model.problem import Problem
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.solvers.p_median.selection import select
from fckmeans.core.travel.costs import Costs
from fckmeans.core.travel.roads.network import Roads, build_road_problem

from . import datasets, road_data
from .measure import Row, timed
from .runs import porto_files, run, saved_points


def routes(data: Path) -> Iterator[Row]:
    """Whole runs against an independent computation, on each network's main part."""
    with porto_files(data) as (folder, porto):
        cases = {
            "Soho": [data / f"soho/Soho{name}.shp" for name in ("_Network", "People", "Water")],
            "GeoDaNet": [
                data / f"geodanet/{name}.shp" for name in ("streets", "crimes", "schools")
            ],
            "Porto": [porto[name] for name in ("NETWORK", "INPUT", "FIXED")],
        }
        for name, (network, demand, fixed) in cases.items():
            lines = road_data.main_part(road_data.read(network))
            plain = road_data.saved(lines, folder / f"{name}.gpkg")
            given = {"INPUT": str(demand), "FIXED": str(fixed), "NETWORK": plain}
            table = folder / f"{name}.csv"
            run("fckmeans:locate", **given, NEW_COUNT=0, TOLERANCE=0, OUTPUT=str(table))
            points, centers = (
                np.vstack([point.degrees for point in road_data.read(each)])
                for each in (demand, fixed)
            )
            expected = road_data.nearest_by_road(lines, points, centers)
            errors = np.abs(datasets.columns(table, "DISTANCE")[:, 0] - expected)
            worst = (errors / np.maximum(expected, 1)).max()  # A home may be at a depot.
            yield Row(
                f"{name}, {len(points):,} trips on plain two-way lines",
                "within 0.01% of GEOS, PROJ and NetworkX",
                f"worst {worst:.4%}",
                bool(worst <= 1e-4),
            )


def porto(data: Path) -> Iterator[Row]:
    """100,000 homes and 12 depots, driving. N is QGIS's own time for 1,000 routes from one."""
    homes, depots = (datasets.porto_points(data, name) for name in ("homes", "depots"))
    with porto_files(data) as (folder, given):
        native = run(
            "native:shortestpathpointtolayer",
            INPUT=given["NETWORK"],
            START_POINT="{},{} [EPSG:4326]".format(*depots[0]),
            END_POINTS=saved_points(folder / "some", homes[:1000]),
            OUTPUT=f"{folder}/native.gpkg",
        ).seconds
        today = run("fckmeans:locate", **given, NEW_COUNT=0, OUTPUT=f"{folder}/out.gpkg").seconds
        yield Row(
            "Porto, 100,000 homes to 12 depots, file to file",
            "at most N/3",
            f"N/{native / today:.1f} ({today:.1f} s, N = {native:.1f} s)",
            today <= native / 3,
        )
        yield _against_pandarm(road_data.drivable(road_data.read(given["NETWORK"])), homes, depots)

        given = {**given, "NEW_COUNT": 10, "OUTPUT": f"{folder}/out.gpkg"}
        runs = [run("fckmeans:locate", **given, SEED=seed) for seed in range(5)]
        means = [each.results["MEAN_DISTANCE"] for each in runs]
        seconds, peak = max(each.seconds for each in runs), max(each.peak_bytes for each in runs)
        straight = f"{folder}/straight.gpkg"
        run("fckmeans:locate", **{**given, "NETWORK": None}, OUTPUT_ALL_CENTERS=straight)
        judged = {**given, "FIXED": straight, "NEW_COUNT": 0}
        straight_mean = run("fckmeans:locate", **judged).results["MEAN_DISTANCE"]
    spread = max(means) / min(means) - 1
    yield Row(
        "The same with 10 new, anywhere on the roads, 5 seeds",
        "at most 2 N, under 1.5 GB; seeds within 0.3%",
        f"{seconds / native:.2f} N ({seconds:.1f} s), {peak / 1e9:.2f} GB; seeds within "
        f"{spread:.2%}; trips {1 - means[0] / straight_mean:.1%} shorter than to the "
        "straight-line sites",
        seconds <= 2 * native and peak < 1.5e9 and spread <= 3e-3,
    )


def porto_cover(data: Path) -> Iterator[Row]:
    """Ten new centers for the most homes within ten minutes, against the least travel."""
    with porto_files(data) as (folder, given):
        given = {**given, "NEW_COUNT": 10, "STRATEGY": 1, "SERVICE_DISTANCE": 10}
        least, most = (
            run("fckmeans:locate", **given, OBJECTIVE=aim, OUTPUT=f"{folder}/out{aim}.gpkg")
            for aim in (0, 2)
        )
    shares = most.results["COVERED"], least.results["COVERED"]
    ratio = most.seconds / least.seconds
    yield Row(
        "Porto by road, 100,000 homes, 10 new, most covered within 10 minutes",
        "at most 3 × the least-travel run, under 2 GB, covering no fewer",
        f"{ratio:.1f} × ({most.seconds:.0f} s, {least.seconds:.0f} s), "
        f"{most.peak_bytes / 1e9:.2f} GB; {shares[0]:.2%} against {shares[1]:.2%}",
        ratio <= 3 and most.peak_bytes < 2e9 and shares[0] >= shares[1],
    )


def sao_paulo(data: Path) -> Iterator[Row]:
    """Centers anywhere, against a thorough selection on the table of all junctions."""
    roads = road_data.two_way(road_data.drivable(road_data.read(data / "sao_paulo/roads.gpkg")))
    hexagons = datasets.hexagons(data)
    problem = _by_road(roads, hexagons[:, :2], hexagons[:0, :2], hexagons[:, 2])
    graph, spots = roads.graph, problem.travel.sites  # type: ignore[attr-defined]
    junctions = np.flatnonzero((spots.offsets == 0) | (spots.offsets == graph.lengths[spots.edges]))
    costs = Costs.of(problem, problem.demand, SILENT)
    table = costs.table(junctions, SILENT) * costs.weights[:, None]
    excesses = [
        solve(problem.with_new_count(count)).value
        / select(table, count, costs.weights, Effort(multiple=5)).total
        - 1
        for count in (3, 5, 10, 20, 30)
    ]
    yield Row(
        f"São Paulo, 3, 5, 10, 20 and 30 new, against all {len(junctions):,} junctions",
        "within 0.2%",
        ", ".join(f"{excess:+.2%}" for excess in excesses),
        max(excesses) <= 2e-3,
    )


def road_matrix(data: Path) -> Iterator[Row]:
    """San Francisco's published p-median, from the three CSV files as they are."""
    folder = data / "san_francisco"
    total = run(
        "fckmeans:locate",
        INPUT=str(folder / "SF_demand_205_centroid_uniform_weight.csv"),
        INPUT_ID_FIELD="NAME",
        WEIGHT_FIELD="POP2000",
        CANDIDATES=str(folder / "SF_store_site_16_longlat.csv"),
        CANDIDATE_NAME_FIELD="NAME",
        MATRIX=str(folder / "SF_network_distance_candidateStore_16_censusTract_205_new.csv"),
        MATRIX_FROM_FIELD="DestinationName",
        MATRIX_TO_FIELD="name",
        MATRIX_COST_FIELD="distance",
        NEW_COUNT=4,
    ).results["TOTAL_DISTANCE"]
    found, published = f"{total:,.2f}", "2,848,268,129.71"
    yield Row("San Francisco's road matrix, 4 sites", published, found, found == published)


def tenfold(data: Path) -> Iterator[Row]:
    """Ten copies of Porto, joined by motorways, against one."""
    with porto_files(data) as (folder, given):
        ways, shifts = road_data.tiled(road_data.read(given["NETWORK"]), 5, 2)
        homes, depots = (
            (datasets.porto_points(data, name) + shifts[:, None]).reshape(-1, 2)
            for name in ("homes", "depots")
        )
        larger = {
            "NETWORK": road_data.saved(ways, folder / "ten.gpkg"),
            "INPUT": saved_points(folder / "ten_homes", homes),
            "FIXED": saved_points(folder / "ten_depots", depots),
        }
        small, large = (
            run("fckmeans:locate", **each, NEW_COUNT=10, OUTPUT=f"{folder}/out{index}.gpkg")
            for index, each in enumerate((given, larger))
        )
    time = large.seconds / small.seconds
    memory = (large.peak_bytes - large.idle_bytes) / (small.peak_bytes - small.idle_bytes)
    yield Row(
        "Ten times Porto's roads, homes and depots, 10 new",
        "at most 15 × the time and 12 × the memory",
        f"{time:.1f} × ({large.seconds:.0f} s, {small.seconds:.1f} s); {memory:.1f} × "
        f"({large.peak_bytes / 1e9:.1f} GB with QGIS)",
        time <= 15 and memory <= 12,
    )


def _by_road(roads: Roads, points: Floats, fixed: Floats, weights: Floats | None = None) -> Problem:
    given = Places.of(GROUND.from_degrees(points), weights, GROUND)
    return build_road_problem(given, Sites.of(GROUND.from_degrees(fixed)), TOTAL_DISTANCE, roads)


def _against_pandarm(ways: list[road_data.Way], homes: Floats, depots: Floats) -> Row:
    segments = road_data.segments_of(ways)
    nodes, ends = np.unique(segments.reshape(-1, 2), axis=0, return_inverse=True)
    lengths = road_data.EARTH.inv(*segments[:, 0].T, *segments[:, 1].T)[2]
    with redirect_stdout(StringIO()):
        peer = timed(partial(_pandarm, nodes, ends.reshape(-1, 2), lengths, homes, depots))[1]
    ours = timed(lambda: solve(_by_road(road_data.two_way(ways), homes, depots)), 3)[1]
    return Row(
        "The same from arrays, graph included",
        "2 × as fast as pandarm",
        f"{peer / ours:.1f} × ({ours:.1f} s, {peer:.1f} s)",
        peer >= 2 * ours,
    )


def _pandarm(nodes: Floats, ends: Any, lengths: Floats, homes: Floats, depots: Floats) -> Any:
    columns = map(pandas.Series, (*nodes.T, *ends.T))
    network = PandarmNetwork(*columns, pandas.DataFrame({"length": lengths}))
    network.set_pois("depots", 1e5, 1, *map(pandas.Series, depots.T))
    nearest = network.nearest_pois(1e5, "depots")
    return nearest.loc[network.get_node_ids(*map(pandas.Series, homes.T))]
