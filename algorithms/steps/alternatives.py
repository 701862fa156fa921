"""The step that finds the alternatives of a plan's new centers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.analysis.alternatives import find_runners_up, list_moves
from ...core.model.solution import Solution
from ...core.objectives.base import MultiCenterObjective
from ...core.travel.matrix import Matrix
from ...core.travel.roads.network import Network
from ...core.travel.straight import Straight
from ...i18n import tr
from ..framework.run import Run
from ..ground.contours import draw_contours
from ..ground.siting import prepare_study_siting
from ..reading.study import Study
from ..results.alternatives import Alternatives
from ..writing.alternatives import ALTERNATIVES
from ..writing.destinations import REPORT

MOST_UNASKED = 10  # A report finds the alternatives of so many new centers without being asked.


def find(run: Run, study: Study, solution: Solution, names: Sequence[str]) -> list[Alternatives]:
    """Find each new center's alternatives, if their layer is asked for.

    A report gets them unasked if they are quick to find.
    `names` are those of the solution's centers. A market must have been prepared.
    """
    asked = run.outputs.wants(ALTERNATIVES)
    reported = run.outputs.wants(REPORT) and _are_cheap(study, solution)
    if not (len(solution.new) and (asked or reported)):
        return []
    run.feedback.setProgressText(tr("Looking for alternatives…"))
    problem, progress, found = study.problem, run.listen_for_cancel(), []
    siting = prepare_study_siting(study, 0, progress) if problem.sites.anywhere else None
    for center, move in enumerate(list_moves(problem, solution, progress), solution.existing_count):
        point, others = solution.centers[center], np.delete(solution.centers, center, axis=0)
        own = Alternatives(
            center, names[center], point, others, move.baseline.is_first, move.long_trip
        )
        if move.gains_nothing:
            found.append(own)
        elif siting is None:
            found.append(replace(own, runners_up=find_runners_up(move, solution, progress)))
        else:
            contours, leeway = draw_contours(study, move, point, siting, progress)
            found.append(replace(own, contours=contours, leeway=leeway))
    return found


def sort(found: list[Alternatives], order: Sequence[int]) -> list[Alternatives]:
    """Put the alternatives in the `order` of their centers' ids."""
    return [found[center - found[0].center] for center in order] if found else []


def _are_cheap(study: Study, solution: Solution) -> bool:
    """Tell whether alternatives can be found at all, and in under about half the run's time."""
    problem = study.problem
    if study.inputs.capped or len(solution.new) > MOST_UNASKED:
        return False
    if isinstance(problem.travel, (Straight, Matrix)):
        return True
    by_road = isinstance(problem.travel, Network)
    # Over terrain, or where far centers matter too, each center's searches cover much of the graph.
    return by_road and not isinstance(problem.objective, MultiCenterObjective)
