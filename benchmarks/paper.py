"""The paper's experiment on the Uber sample: the table and figure of docs/methods.md."""

from __future__ import annotations

import sys
from pathlib import Path

from matplotlib.figure import Figure

from fckmeans.core.analysis.comparison import METHODS, MethodResult, compare_methods
from fckmeans.core.geometry.space import GROUND
from fckmeans.core.model.options import Options
from fckmeans.core.model.sites import Sites
from fckmeans.core.progress import SILENT

from . import datasets

RUNS = 30
# With these numbers of new centers, the depots are 80% to 20% of all, and once near 43%.
COUNTS = {3: [1, 2, 4, 7, 12], 4: [1, 3, 5, 9, 16], 5: [2, 3, 7, 12, 20]}
COLOURS = ("#9aa6b2", "#a56a45", "#2f7fd1", "#2fa65a", "#f08a1d")

Setting = list[MethodResult]  # It has a result for each method, with K-means first.


def main(data: Path, picture: Path) -> None:
    """Print the table and save the figure."""
    points = GROUND.from_degrees(datasets.pickup_sample(data))
    depots = GROUND.from_degrees(datasets.depots(data))
    print(
        "| Fixed + new | Ratio | K-means SSE |",
        " | ".join([*METHODS][1:]),
        "| DB | Silhouette |",
    )
    print("|---" * (len(METHODS) + 4) + "|")
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for axes, (fixed, counts) in zip(figure.subplots(1, len(COUNTS), sharey=True), COUNTS.items()):
        problem = datasets.on_the_ground(points, Sites.of(depots[:fixed]))
        settings = [compare_methods(problem, [count], RUNS, Options(), SILENT) for count in counts]
        print(*map(_line, settings), sep="\n", flush=True)
        ratios = [100 * setting[0].fixed_ratio for setting in settings]
        for name, colour, line in zip(METHODS, COLOURS, zip(*map(_relative, settings))):
            axes.plot(ratios, line, "o-", color=colour, label=name)
        axes.axvline(43, color="black", linestyle=":", linewidth=1)
        axes.set(title=f"{fixed} depots", xlabel="Fixed ratio (%)")
    figure.axes[0].set_ylabel("Mean SSE relative to K-means")
    figure.axes[0].legend(frameon=False)
    figure.savefig(picture, dpi=100)


def _relative(setting: Setting) -> list[float]:
    return [(record.sse.mean or 0) / (setting[0].sse.mean or 1) for record in setting]


def _line(setting: Setting) -> str:
    kmeans, _, fc_kmeans, *_ = setting
    cells = [
        f"{kmeans.k - kmeans.new_count} + {kmeans.new_count}",
        f"{kmeans.fixed_ratio:.0%}",
        f"{(kmeans.sse.mean or 0) / 1e11:.2f}",
        *(f"{ratio:.2f}" for ratio in _relative(setting)[1:]),
        f"{kmeans.davies_bouldin.mean:.2f} / {fc_kmeans.davies_bouldin.mean:.2f}",
        f"{kmeans.silhouette.mean:.2f} / {fc_kmeans.silhouette.mean:.2f}",
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
