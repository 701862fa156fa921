"""Whole runs from GeoPackage to GeoPackage, each in a process of its own."""

from __future__ import annotations

import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from fckmeans.core.analysis.indices import compute_indices
from fckmeans.core.arrays import group_sums
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.options import Options, Search
from fckmeans.core.model.sites import Sites
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve

from . import datasets
from .measure import Row, timed
from .runs import packaged, run, saved_points

LEAST_SQUARES = 1  # This is the index of the aim that FC-Kmeans has.


def native(data: Path) -> Iterator[Row]:
    """K-means against QGIS's own, on the pickups with all their attributes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with zipfile.ZipFile(data / "uber/uber-raw-data-apr14.zip") as archive:
            pickups = packaged(Path(archive.extract("uber-raw-data-apr14.csv", folder)))
        given = {"INPUT": pickups, "CLUSTERS": 50}
        pairs = [
            [
                run(algorithm, **given, OUTPUT=str(folder / output))
                for algorithm, output in (
                    ("fckmeans:kmeans", "ours.gpkg"),
                    ("native:kmeansclustering", "peer.gpkg"),
                )
            ]
            for _ in range(3)
        ]
        our_time, peer_time = np.median([[each.seconds for each in pair] for pair in pairs], axis=0)
        yield Row(
            "GeoPackage to GeoPackage, 564,516 pickups, k = 50",
            "at most 1.0 × the time of `native:kmeansclustering`",
            f"{our_time / peer_time:.2f} × ({our_time:.1f} s, {peer_time:.1f} s); "
            f"SSE {pairs[0][0].results['SSE']:.3e} against {_sse(folder / 'peer.gpkg'):.3e} m²",
            bool(our_time <= peer_time),
        )


def scaling(data: Path) -> Iterator[Row]:
    """Ten times the points."""
    pickups, sizes = datasets.all_pickups(data), (564_516, 5_645_160)
    with tempfile.TemporaryDirectory() as name:
        small, large = (
            run(
                "fckmeans:kmeans",
                INPUT=saved_points(Path(name, f"in{size}"), datasets.scattered(pickups, size)),
                CLUSTERS=50,
                OUTPUT=f"{name}/out{size}.gpkg",
            )
            for size in sizes
        )
    per_point = (large.peak_bytes - large.idle_bytes) / sizes[1]
    yield Row(
        "5.6 million distinct points, k = 50, end to end",
        "at most 12 × the time of 564,516; under 300 bytes a point",
        f"{large.seconds / small.seconds:.1f} × ({large.seconds:.0f} s, {small.seconds:.1f} s); "
        f"{per_point:.0f} bytes a point",
        large.seconds <= 12 * small.seconds and per_point < 300,
    )


def counts(data: Path) -> Iterator[Row]:
    """“How many new centers?” against one FC-Kmeans run and the best known values."""
    known = datasets.columns(data / "uber/best_known.csv", "fixed", "new", "sse")
    excesses, ratios = [], []
    with tempfile.TemporaryDirectory() as name:
        pickups = saved_points(Path(name, "pickups"), datasets.pickup_sample(data))
        for fixed in (3, 4, 5):
            depots = saved_points(Path(name, f"depots{fixed}"), datasets.depots(data)[:fixed])
            given = {"INPUT": pickups, "FIXED": depots, "OUTPUT_NEW_CENTERS": f"{name}/new.gpkg"}
            table = f"{name}/table.csv"
            series = run("fckmeans:howmany", **given, OBJECTIVE=LEAST_SQUARES, OUTPUT=table)
            single = run("fckmeans:fckmeans", **given, NEW_COUNT=10, OUTPUT=f"{name}/out.gpkg")
            sses = datasets.columns(Path(name, "table.csv"), "SSE")[:, 0]
            excesses += [
                sses[int(new)] / best - 1 for m, new, best in known if m == fixed and new <= 10
            ]
            ratios.append(series.seconds / single.seconds)
    yield Row(
        "Ten counts on 60,000 pickups with 3, 4 and 5 depots",
        "rows within 0.2% of best known; at most 4 × one run with 10 new",
        f"worst of {len(excesses)} rows {max(excesses):+.4%}; at most {max(ratios):.2f} ×",
        bool(max(excesses) <= 2e-3 and max(ratios) <= 4),
    )


def candidates(data: Path) -> Iterator[Row]:
    """Many candidate sites against none."""
    sample = datasets.pickup_sample(data)
    sites = np.random.default_rng(0).permutation(np.unique(sample, axis=0))[:2000]
    with tempfile.TemporaryDirectory() as name:
        given = {
            "INPUT": saved_points(Path(name, "pickups"), sample),
            "NEW_COUNT": 10,
            "OUTPUT": f"{name}/out.gpkg",
        }
        free = run("fckmeans:locate", **given)
        bound = run("fckmeans:locate", **given, CANDIDATES=saved_points(Path(name, "sites"), sites))
    yield Row(
        "60,000 pickups, 2,000 candidates, 10 new, end to end",
        "under 1 GB; at most 10 × the time without candidates",
        f"{bound.peak_bytes / 1e9:.2f} GB with QGIS; {bound.seconds / free.seconds:.1f} × "
        f"({bound.seconds:.1f} s, {free.seconds:.1f} s); `GAP` {bound.results['GAP']:.2%}",
        bound.peak_bytes < 1e9 and bound.seconds <= 10 * free.seconds,
    )


def many_facilities(data: Path) -> Iterator[Row]:
    """The two indices' share of a run with as many facilities as are allowed."""
    pickups = datasets.all_pickups(data)
    facilities = datasets.scattered(pickups, 100_000)
    with tempfile.TemporaryDirectory() as name:
        whole = run(
            "fckmeans:locate",
            INPUT=saved_points(Path(name, "pickups"), pickups),
            FIXED=saved_points(Path(name, "facilities"), facilities),
            NEW_COUNT=5,
            OUTPUT=f"{name}/out.gpkg",
        )
    sites = Sites.of(GROUND.from_degrees(facilities))
    problem = datasets.on_the_ground(GROUND.from_degrees(pickups), sites).with_new_count(5)
    solution = solve(problem, Options(Search.NONE), SILENT)
    _, seconds = timed(lambda: compute_indices(problem, solution, 0, SILENT), 3)
    yield Row(
        "564,516 pickups, 100,000 facilities, 5 new, end to end",
        "Davies-Bouldin and the silhouette take at most 10% of the run",
        f"{seconds / whole.seconds:.0%} ({seconds:.1f} s of {whole.seconds:.0f} s)",
        seconds <= whole.seconds / 10,
    )


def _sse(package: Path) -> float:
    """On the ground, with each of the peer's clusters served from its mean."""
    with closing(sqlite3.connect(package)) as database:
        rows = np.array(
            database.execute(f"SELECT Lon, Lat, CLUSTER_ID FROM {package.stem}").fetchall()
        )
    points, labels = GROUND.from_degrees(rows[:, :2]), rows[:, 2].astype(int)
    sizes = np.maximum(np.bincount(labels), 1)
    centers = GROUND.project(group_sums(labels, points, len(sizes)) / sizes[:, None])
    return float((GROUND.distance(points, centers[labels]) ** 2).sum())
