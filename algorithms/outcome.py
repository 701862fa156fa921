"""What the core found, with the figures and names that users will see."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ..core.analysis.build_order import BuildOrder
from ..core.analysis.capacity import Overruled, Usage
from ..core.analysis.closures import Closure
from ..core.analysis.counts import CountResult
from ..core.analysis.features import FeatureTrips, summarize_features
from ..core.analysis.indices import Indices
from ..core.analysis.service import Service, covered_share, measure_service, price_solution
from ..core.arrays import Floats, Mask
from ..core.model.solution import Solution
from .naming import Centers
from .reading.study import Study


@dataclass(frozen=True)
class Plan:
    """A solution and its headline figures."""

    solution: Solution
    features: FeatureTrips
    service: Service
    covered: float | None  # the share within the service distance, if there is one
    cost: float | None  # if travel has a price
    # Only these two may stand beside another plan's. They are for the demand that all serve.
    compared: Service
    compared_cost: float | None

    @classmethod
    def of(cls, study: Study, solution: Solution, common: Floats | None) -> Plan:
        """Measure a solution. `common` is that of `Outcome`."""
        problem, distance = study.problem, study.inputs.service_distance
        service = measure_service(solution, problem.given.weights)
        compared = service if common is None else measure_service(solution, common)
        cost = compared_cost = None
        if study.inputs.money:
            spent = price_solution(problem, solution)
            cost, compared_cost = spent.total, spent.opening + problem.travel_price * compared.total
        share = None if distance is None else covered_share(problem, solution, distance)
        features = summarize_features(problem, solution, distance)
        return cls(solution, features, service, share, cost, compared, compared_cost)


@dataclass(frozen=True)
class Outcome:
    """One plan, what it is compared with, and what else there is to say of it."""

    centers: Centers
    after: Plan
    before: Plan | None  # today, if any facility serves anyone
    demand_before: Floats | None  # for each center
    indices: Indices
    order: BuildOrder | None
    closures: list[Closure]
    usage: Usage | None  # with a capacity
    overruled: Overruled
    best: Plan | None  # if `after` is somebody's proposal
    best_centers: Centers | None
    # The weight of each row that all these plans serve, or 0. None if they serve the same rows.
    common: Floats | None
    unserved_cost: float | None  # the trip that demand without a center counted as, if it did
    unranked: bool  # whether capacity made a build order too dear to find

    @property
    def serves_alike(self) -> bool:
        """Whether the same demand has a center in all the plans."""
        return self.common is None

    @property
    def common_demand(self) -> bool:
        """Whether any demand has a center in all the plans."""
        return self.common is None or bool(self.common.any())

    @property
    def solution(self) -> Solution:
        """The plan's."""
        return self.after.solution

    @property
    def changes(self) -> bool:
        """Whether the plan differs from today."""
        return bool(self.centers.new or self.closures)

    def numbers(self, study: Study) -> dict[str, Any]:
        """Every number that some algorithm offers as an output."""
        numbers: dict[str, Any] = {
            "DAVIES_BOULDIN": self.indices.davies_bouldin,
            "SILHOUETTE": self.indices.silhouette,
        }
        for suffix, plan in (("", self.after), ("_BEFORE", self.before), ("_BEST", self.best)):
            figures = {
                "SSE": plan and plan.service.sse,
                "TOTAL_DISTANCE": plan and plan.service.total,
                "MEAN_DISTANCE": plan and plan.service.mean,
                "MAX_DISTANCE": plan and plan.service.longest,
                "UNSERVED": plan and plan.service.unserved + study.demand.unlocated_weight,
                "COVERED": plan and plan.covered,
                "COST": plan and plan.cost,
                "GAP": plan and plan.solution.gap,
            }
            numbers |= {name + suffix: value for name, value in figures.items()}
        return {**numbers, "UNIT": study.unit.name}


class Verdict(Enum):
    """Whether a series of counts holds the answer, or else why not."""

    FOUND = auto()
    TARGET_MISSED = auto()
    STILL_GAINING = auto()
    STILL_CHEAPER = auto()


@dataclass(frozen=True)
class Advice:
    """A placement for each count, and the one to take."""

    steps: list[CountResult]
    centers: list[Centers]  # one for each step
    suggested: CountResult  # the largest count, unless the verdict is FOUND
    verdict: Verdict
    target_share: float
    uncoverable: Mask | None  # if the target is missed, the rows that no site at all would cover

    @property
    def serves_alike(self) -> bool:
        """Whether as much demand has a center at every count."""
        return all(map(self.is_comparable, self.steps))

    def is_comparable(self, step: CountResult) -> bool:
        """Whether a step serves as much as the suggested one, so that their trips compare."""
        return math.isclose(step.service.unserved, self.suggested.service.unserved)

    @property
    def gains(self) -> list[float | None]:
        """The mean distance that each step saves over the one before, if they serve as many."""
        services = [step.service for step in self.steps]
        gains = (
            earlier.mean - later.mean if earlier.unserved == later.unserved else math.nan
            for earlier, later in zip(services, services[1:])
        )
        return [None, *(None if math.isnan(gain) else gain for gain in gains)]

    def numbers(self, study: Study) -> dict[str, Any]:
        """The algorithm's numeric outputs."""
        first = self.steps[0]
        return {
            "SUGGESTED_COUNT": self.suggested.count,
            "COVERED": self.suggested.covered,
            "COVERED_BEFORE": None if first.count else first.covered,
            "COST": study.inputs.money and self.suggested.money.total,
            "UNSERVED": self.suggested.service.unserved + study.demand.unlocated_weight,
            "UNIT": study.unit.name,
        }
