"""What the log says about a map of gains."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.analysis.baseline import Baseline
from ...core.arrays import Floats
from ...i18n import tr
from ..reading.study import Study
from .wording import amount, listed

MOST_NAMED = 5


def define_gain(study: Study, baseline: Baseline) -> Iterator[str]:
    """Say what GAIN counts, and what demand without a center counted as."""
    aim = study.inputs.aim
    yield from aim.define_own_figures(study)
    if study.inputs.market is None:
        yield aim.define_gain(study.unit.symbol or tr("unit of the trips"))
    else:
        yield tr("GAIN is the demand that the chain would win with a new store there.")
    if np.isfinite(baseline.long_trip):
        yield tr(
            "Demand that has no center today counts as a trip of {length}. UNSERVED_COST sets that "
            "length.",
            length=study.unit.format(baseline.long_trip, 6),
        )
    if baseline.is_first:
        yield tr(
            "There are no trips today to compare with, so OF_BEST is the aim's value with a center "
            "at the best place, divided by its value with one here."
        )


def check_gains(gains: Floats) -> Iterator[str]:
    """Warn of a map that shows nothing."""
    if not gains.any():
        yield tr(
            "One more center gains nothing at any of these places. The existing facilities may "
            "meet the aim already. If not, check the service distance, and try smaller cells or "
            "other sites."
        )


def describe_ranking(names: Sequence[str], gains: Floats) -> Iterator[str]:
    """Name the best sites, given the `names` of the first of the falling `gains`."""
    yield tr("Sites ranked: {count}.", count=amount(len(gains)))
    if best := [f"{name} ({amount(gain)})" for name, gain in zip(names, gains) if gain > 0]:
        yield tr("The best, with their gains: {sites}.", sites=listed(best))


def describe_cells(
    study: Study, size: float, spots: Floats, gains: Floats, left_out: int
) -> Iterator[str]:
    """Say how many cells there are, and where the best is."""
    side = study.spatial.unit.format(size)
    yield tr("Cells on the map: {count}, each {size} wide.", count=amount(len(gains)), size=side)
    if left_out and study.inputs.travel is not None:
        yield tr(
            "Cells left out, with no open road near or no ground that can be crossed: {count}.",
            count=amount(left_out),
        )
    if gains.any():
        (position,) = study.spatial.format_positions(spots[[gains.argmax()]])
        yield tr(
            "The best cell gains {gain}, at {position}.",
            gain=amount(gains.max()),
            position=position,
        )
