"""What a run found, in the form that the log, the layers and the report need."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from ...core.analysis.backup import Backup, measure_backup
from ...core.analysis.build_order import BuildOrder
from ...core.analysis.capacity import Overruled, Uncovered, Usage, split_uncovered
from ...core.analysis.closures import Closure
from ...core.analysis.counts import CountResult
from ...core.analysis.features import FeatureTrips, summarize_features
from ...core.analysis.groups import GroupService, measure_groups
from ...core.analysis.indices import Indices
from ...core.analysis.service import covered_share, measure_service, price_solution
from ...core.arrays import Floats, Mask
from ...core.model.solution import Solution
from ...core.progress import Progress
from ..reading.study import Study
from .alternatives import Alternatives
from .figures import COVERED, COVERED_AND_BACKED_UP, SERVED, UNSERVED, Figure, Totals
from .naming import NamedCenters


@dataclass(frozen=True)
class Plan:
    """A solution with its totals: today's facilities, the run's answer, or the best plan."""

    solution: Solution
    features: FeatureTrips
    totals: Totals
    common_totals: Totals  # Its trips and cost count only the demand that all the plans serve.
    backup: Backup | None
    uncovered: Uncovered | None  # It is set if there are both a capacity and a service distance.
    groups: GroupService | None
    common_groups: GroupService | None  # Its trips count that same demand.

    def compare_on(self, study: Study, figure: Figure) -> float | None:
        """Compute the value of a figure that may be shown beside another plan's."""
        totals = self.common_totals if figure.needs_same_demand else self.totals
        return figure.compute(study, totals)


def measure_plan(
    study: Study, solution: Solution, common_weights: Floats | None, progress: Progress
) -> Plan:
    """Add up a solution's trips. For `common_weights`, see `Outcome`."""
    problem, distance = study.problem, study.inputs.service_distance
    spent = price_solution(problem, solution) if study.inputs.prices else None
    backup = uncovered = None
    if study.backup_distance is not None:
        backup = measure_backup(problem, solution, study.backup_distance, distance, progress)
    if study.inputs.capped and distance is not None:
        uncovered = split_uncovered(problem, solution, distance)
    totals = common = Totals(
        measure_service(solution, problem.given.weights),
        solution.value,
        covered=None if distance is None else covered_share(problem, solution, distance),
        cost=spent.total if spent else None,
        gap=solution.gap,
        backed_up=backup.share if backup else None,
        covered_and_backed_up=backup.covered_share if backup else None,
    )
    if common_weights is not None:
        service = measure_service(solution, common_weights)
        cost = spent.opening + problem.travel_price * service.total if spent else None
        common = replace(totals, service=service, cost=cost)
    groups = common_groups = None
    if study.groups is not None:
        grouping = problem, solution, study.groups.of_rows, len(study.groups.names), distance
        groups = common_groups = measure_groups(*grouping)
        if common_weights is not None:
            common_groups = measure_groups(*grouping, common_weights)
    features = summarize_features(problem, solution, distance)
    return Plan(solution, features, totals, common, backup, uncovered, groups, common_groups)


@dataclass(frozen=True)
class Outcome:
    """One plan, the plans that it is compared with, and its analysis."""

    centers: NamedCenters
    after: Plan
    before: Plan | None  # today, if any facility serves anyone
    demand_before: Floats | None  # what each center serves today
    indices: Indices
    order: BuildOrder | None
    closures: list[Closure]
    usage: Usage | None  # with a capacity
    overruled: Overruled
    best: Plan | None  # if `after` is somebody's proposal
    best_centers: NamedCenters | None
    # The rows' weights, with 0 where some plan gives no center. None if all serve the same rows.
    common_weights: Floats | None
    unserved_cost: float | None  # the trip that demand without a center counted as, if it did
    unranked: bool  # true if a capacity would have made the build order too slow to find
    alternatives: Sequence[Alternatives] = ()  # in the order to build the new centers, if sought

    @property
    def serves_same_demand(self) -> bool:
        """Whether the same demand has a center in all the plans."""
        return self.common_weights is None

    @property
    def has_common_demand(self) -> bool:
        """Whether any demand has a center in all the plans."""
        return self.common_weights is None or bool(self.common_weights.any())

    @property
    def solution(self) -> Solution:
        return self.after.solution

    @property
    def differs_from_today(self) -> bool:
        """Whether any center opens or closes."""
        return bool(self.centers.new or self.closures)

    def list_printed_figures(self, study: Study) -> list[Figure]:
        """List the figures that the log and the report show for this run."""
        figures = [
            figure
            for figure in study.inputs.aim.figures
            if figure.printer and figure.compute(study, self.after.totals) is not None
        ]
        plans = filter(None, (self.before, self.after, self.best))
        if not any(plan.compare_on(study, UNSERVED) for plan in plans):
            figures.remove(UNSERVED)
        return figures if self.serves_same_demand else [SERVED, *figures]

    def collect_results(self, study: Study) -> dict[str, Any]:
        """Collect every number that some algorithm declares as an output, by its id."""
        return {
            **_compute_figures(study, self.after.totals),
            **_compute_figures(study, self.before.totals if self.before else None, "_BEFORE"),
            **_compute_figures(study, self.best.totals if self.best else None, "_BEST"),
            "DAVIES_BOULDIN": self.indices.davies_bouldin,
            "SILHOUETTE": self.indices.silhouette,
            "UNIT": study.unit.name,
        }


class Rule(Enum):
    """What a count must do to be suggested. Opening costs then pick the cheapest that does."""

    REACH_TARGET = auto()
    HOLD_EVERYONE = auto()
    COST_LEAST = auto()
    GAIN_ENOUGH = auto()


class Verdict(Enum):
    """Whether the counts that were tried hold the answer, or else why not."""

    FOUND = auto()
    TARGET_MISSED = auto()
    TOO_FULL = auto()
    STILL_GAINING = auto()
    STILL_CHEAPER = auto()


@dataclass(frozen=True)
class Advice:
    """A placement for each count of new centers, and the one to take."""

    steps: list[CountResult]
    centers: list[NamedCenters]  # one for each step
    totals: list[Totals]  # one for each step
    gains: list[float | None]  # what each step gains over the one before, where they compare
    suggested: CountResult  # the largest count, unless the verdict is FOUND
    rule: Rule
    verdict: Verdict
    target_share: float | None  # None if no target bears on the suggestion
    uncoverable: Mask | None  # if the target is missed, the rows that no site at all would cover

    @property
    def suggested_index(self) -> int:
        return self.suggested.count - self.steps[0].count

    @property
    def serves_same_demand(self) -> bool:
        """Whether as much demand has a center at every count."""
        return all(map(self.is_comparable, self.steps))

    def is_comparable(self, step: CountResult) -> bool:
        """Tell whether a step serves as much as the suggested one, so that their trips compare."""
        return math.isclose(step.service.unserved, self.suggested.service.unserved)

    def compare_on(self, study: Study, figure: Figure) -> list[float | None]:
        """Compute a figure at each count. It is None where it does not compare."""
        return [
            figure.compute(study, totals)
            if self.is_comparable(step) or not figure.needs_same_demand
            else None
            for step, totals in zip(self.steps, self.totals)
        ]

    def collect_results(self, study: Study) -> dict[str, Any]:
        """Collect the numbers of the suggested count and of today, by their output ids."""
        today = None if self.steps[0].count else self.totals[0]
        return {
            **_compute_figures(study, self.totals[self.suggested_index]),
            **_compute_figures(study, today, "_BEFORE"),
            "SUGGESTED_COUNT": self.suggested.count,
            "UNIT": study.unit.name,
        }


def choose_target_figure(study: Study) -> Figure:
    """Return the share that the target of a series is for."""
    return COVERED if study.backup_distance is None else COVERED_AND_BACKED_UP


def _compute_figures(study: Study, totals: Totals | None, suffix: str = "") -> dict[str, Any]:
    if totals is None:
        return {}
    return {each.id + suffix: each.compute(study, totals) for each in study.inputs.aim.figures}
