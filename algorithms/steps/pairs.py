"""The steps of “Travel matrix”."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingException

from ...core.errors import TooManyPairs
from ...core.travel.pairs import TripTable, build_trip_table
from ...i18n import tr
from ..framework.refusal import build_refusal
from ..framework.run import Run
from ..messages import warnings
from ..messages.roads import tell_of_ferries
from ..messages.wording import amount
from ..parameters import ranges
from ..parameters.inputs import Inputs
from ..reading.layers.ids import require_distinct
from ..reading.study import Study


def check_size(run: Run, longest: float | None, nearest_count: int | None) -> None:
    """Refuse a matrix that is sure to be too large, before any layer is read."""
    # The inhabited cells of a raster are not known yet.
    demand = max(run.sources["INPUT"].count, 0) if "INPUT" in run.sources else 0
    sites = max(run.sources["FIXED"].count, 0)
    if longest is None and demand * min(sites, nearest_count or sites) > ranges.MOST_MATRIX_ROWS:
        raise _build_size_refusal()


def read(run: Run, inputs: Inputs) -> Study:
    """Read the layers, and check that the ids on each side are distinct."""
    study = run.read_study(inputs)
    if not study.fixed.names:
        raise build_refusal(
            "Layer “{layer}” is empty, so there are no trips.", layer=study.fixed.layer_name
        )
    require_distinct(study.demand.identities, study.demand.source.name)
    require_distinct(study.fixed.identities, study.fixed.layer_name)
    run.warn(warnings.check_inputs(study))
    return study


def measure(run: Run, study: Study, longest: float | None, nearest_count: int | None) -> TripTable:
    """Measure the trips up to `longest`, from each demand feature to its nearest facilities."""
    problem, progress = study.problem, run.start_measuring()
    cutoff = np.inf if longest is None else longest
    try:
        pairs = build_trip_table(problem, cutoff, nearest_count, ranges.MOST_MATRIX_ROWS, progress)
    except TooManyPairs:
        raise _build_size_refusal() from None
    if unlisted := len(study.demand.xy) - np.count_nonzero(np.bincount(pairs.rows)):
        run.feedback.pushWarning(
            tr(
                "Demand features that reach no facility, and get no row: {count}.",
                count=amount(unlisted),
            )
        )
    tell_of_ferries(run.feedback, problem, problem.sites.required, None, progress)
    return pairs


def _build_size_refusal() -> QgsProcessingException:
    return build_refusal(
        "The matrix would have more than {most} rows, which is the limit. List only the "
        "nearest facilities, or set a longest trip.",
        most=amount(ranges.MOST_MATRIX_ROWS),
    )
