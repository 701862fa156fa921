"""One plan, the plans that it is compared with, and their figures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...core.analysis.backup import Backup, measure_backup
from ...core.analysis.build_order import BuildOrder
from ...core.analysis.capacity import Diversions, Occupancy, Uncovered, split_uncovered
from ...core.analysis.closures import Closure
from ...core.analysis.features import FeatureTrips, summarize_features
from ...core.analysis.groups import GroupService, measure_groups
from ...core.analysis.indices import Indices
from ...core.analysis.service import measure_covered_share, measure_service, price_solution
from ...core.arrays import Floats
from ...core.model.solution import Solution
from ...core.progress import Progress
from ..reading.study import Study
from .alternatives import Alternatives
from .figures import SERVED, UNSERVED, Figure, Totals
from .naming import NamedCenters

NO_INDICES = Indices(None, None, sampled=False)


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
    problem, distance = study.problem, study.service_distance
    spent = price_solution(problem, solution) if study.inputs.prices else None
    backup = uncovered = None
    if study.backup_distance is not None:
        backup = measure_backup(problem, solution, study.backup_distance, distance, progress)
    if study.inputs.capped and distance is not None:
        uncovered = split_uncovered(problem, solution, distance)
    totals = common = Totals(
        measure_service(solution, problem.given.weights),
        solution.value,
        covered=None if distance is None else measure_covered_share(problem, solution, distance),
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
    before: Plan | None  # This is today. It is None if that serves nobody, or nothing shows it.
    demand_before: Floats | None  # This is what each center serves today.
    order: BuildOrder | None
    closures: list[Closure]
    occupancy: Occupancy | None  # It is set if there is a capacity.
    diversions: Diversions
    best: Plan | None  # It is set if `after` is somebody's proposal.
    best_centers: NamedCenters | None
    # These are the rows' weights, with 0 where some plan gives no center. They are None if all
    # the plans serve the same rows.
    common_weights: Floats | None
    unserved_cost: float | None  # Demand without a center counted as this trip, if it counted.
    unranked: bool  # It is true if a capacity would have made the build order too slow to find.
    indices: Indices = NO_INDICES
    alternatives: Sequence[Alternatives] = ()  # These are in the order to build the new centers.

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
            **compute_figures(study, self.after.totals),
            **compute_figures(study, self.before.totals if self.before else None, "_BEFORE"),
            **compute_figures(study, self.best.totals if self.best else None, "_BEST"),
            "DAVIES_BOULDIN": self.indices.davies_bouldin,
            "SILHOUETTE": self.indices.silhouette,
            "UNIT": study.unit.name,
        }


def compute_figures(study: Study, totals: Totals | None, suffix: str = "") -> dict[str, Any]:
    """Compute a plan's figures, by their output ids. A plan that does not exist has none."""
    if totals is None:
        return {}
    return {each.id + suffix: each.compute(study, totals) for each in study.inputs.aim.figures}
