"""How far each demand feature is from each facility."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingException

from ...core.errors import TooManyPairs
from ...core.travel.pairs import pairs_of
from ...i18n import tr
from ..messages import warnings
from ..messages.roads import tell_of_ferries
from ..parameters import ranges
from ..questions import Pairs
from ..reading.layers.identities import require_distinct
from ..reading.study import read_study
from ..run import Answer, Run
from ..wording import amount
from ..writing.tables import write_pairs


def answer(question: Pairs, run: Run) -> Answer:
    """Read, measure, write."""
    if question.cutoff is None:
        demand, sites = (max(run.sources[name].count, 0) for name in ("INPUT", "FIXED"))
        if demand * min(sites, question.nearest or sites) > ranges.MOST_MATRIX_ROWS:
            raise _too_many()
    study = read_study(question.inputs, run.sources, run.feedback, run.reading(0, 0.3))
    if not study.fixed.names:
        raise QgsProcessingException(
            tr("Layer “{layer}” is empty, so there are no trips.", layer=study.fixed.layer_name)
        )
    require_distinct(study.demand.identities, study.demand.source.name)
    require_distinct(study.fixed.identities, study.fixed.layer_name)
    warnings.about_inputs(run.feedback, study)
    cutoff = np.inf if question.cutoff is None else question.cutoff
    try:
        pairs = pairs_of(
            study.problem,
            cutoff,
            question.nearest,
            ranges.MOST_MATRIX_ROWS,
            run.measuring(0.3, 0.6),
        )
    except TooManyPairs:
        raise _too_many() from None
    if alone := len(study.demand.xy) - np.count_nonzero(np.bincount(pairs.rows)):
        run.feedback.pushWarning(
            tr(
                "Demand features that reach no facility, and get no row: {count}.",
                count=amount(alone),
            )
        )
    problem, writing = study.problem, run.writing(0.6, 1)
    tell_of_ferries(run.feedback, problem, problem.sites.required, None, writing.at(0))
    write_pairs(run.outputs, study, pairs, writing)
    summary = tr("Rows in the matrix: {count}.", count=amount(len(pairs.rows)))
    return Answer({"UNIT": study.unit.name}, [summary])


def _too_many() -> QgsProcessingException:
    return QgsProcessingException(
        tr(
            "The matrix would have more than {most} rows, which is the limit. List only the "
            "nearest facilities, or set a longest trip.",
            most=amount(ranges.MOST_MATRIX_ROWS),
        )
    )
