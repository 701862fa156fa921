"""Print the table of docs/performance.md. Exits with 1 if a target is missed."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import (
    aims,
    backup,
    capacity,
    capacity_aims,
    gains,
    layers,
    location,
    market,
    market_runs,
    quality,
    questions,
    rasters,
    regions,
    road_trips,
    roads,
    shapes,
    speed,
    sweep,
    terrain,
    visits,
)

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        questions.small_questions,
        questions.full_questions,
        questions.count_questions,
        questions.road_questions,
        questions.crowded_questions,
        sweep.sweep,
        quality.best_known,
        quality.proven,
        quality.breathing,
        speed.restarts,
        speed.iterations,
        speed.many_centers,
        layers.native,
        layers.scaling,
        layers.counts,
        location.medians,
        location.pmed,
        location.enumeration,
        layers.candidates,
        location.site_counts,
        capacity.capacity,
        capacity.tight,
        capacity.full_cases,
        capacity.capacity_optima,
        capacity.capacity_seeds,
        capacity.uneven_sites,
        capacity.many_full,
        capacity_aims.few_with_capacity,
        capacity_aims.coverage_with_capacity,
        capacity_aims.sized,
        capacity_aims.counts_with_capacity,
        roads.routes,
        roads.porto,
        roads.sao_paulo,
        roads.road_matrix,
        roads.tenfold,
        road_trips.osrm,
        road_trips.taxis,
        road_trips.osmnx,
        road_trips.ferries,
        aims.published,
        aims.cover,
        aims.cover_spopt,
        aims.p_center,
        visits.visits,
        aims.opening,
        aims.closing,
        roads.porto_cover,
        shapes.figures,
        shapes.istanbul,
        shapes.outlines,
        rasters.raster_demand,
        terrain.malawi,
        terrain.terrain_trips,
        terrain.terrain_cover,
        market.capture,
        market_runs.leeds_market,
        market_runs.porto_market,
        market.large_markets,
        market.decay_fit,
        backup.backup_enumerated,
        backup.backup_highs,
        gains.gain_errors,
        gains.gain_times,
        regions.checkerboard,
        layers.many_facilities,
        location.world,
    )
}


def main() -> int:
    """Run the benchmarks named on the command line, or all."""
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/performance.md describes")
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(BENCHMARKS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    print("| Work | Target | Measured | Met |\n|---|---|---|---|")
    met = True
    for name in arguments.names or BENCHMARKS:
        for row in BENCHMARKS[name](arguments.data):
            print(row, flush=True)
            met &= row.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
