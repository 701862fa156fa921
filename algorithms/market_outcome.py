"""What a run of “Win market share” found, in the form that the log, layers and report need."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ..core.analysis.decay_fit import DecayFit, Verdict
from ..core.analysis.market import MarketPlan
from ..core.arrays import Floats
from .market_figures import FIGURES
from .reading.study import Study


@dataclass(frozen=True)
class MarketOutcome:
    """A market plan with its stores' names. A store's index in `plan.stores` is its CLUSTER_ID."""

    plan: MarketPlan
    fit: DecayFit | None  # It is None unless sales are given.
    names: list[str]
    xy: Floats  # These are in the demand layer's CRS.
    unserved: float  # This weight reaches no store, or has no location.

    @property
    def own(self) -> range:
        """The chain's existing stores."""
        return range(int(self.plan.stores.is_own.sum()) - self.plan.new_count)

    @property
    def new(self) -> range:
        return range(len(self.own), len(self.own) + self.plan.new_count)

    @property
    def rivals(self) -> range:
        return range(self.new.stop, len(self.names))

    @property
    def build_order(self) -> list[int]:
        """The new stores, in the order to build them."""
        return (self.new.start + self.plan.new.ranks.argsort()).tolist()

    @property
    def won(self) -> float:
        return float(self.plan.new.won.sum())

    @property
    def taken(self) -> float:
        return float(self.plan.new.taken.sum())

    @property
    def r_squared(self) -> float | None:
        """How much of the variance of the sales the best decay explains, if that is known."""
        return None if self.fit is None or math.isnan(self.fit.r_squared) else self.fit.r_squared

    @property
    def sales_scale(self) -> float | None:
        """The sales for one unit of demand, if the decay in use was fitted to them."""
        return self.fit.scale if self.fit and self.fit.verdict is Verdict.FITTED else None

    def collect_results(self, study: Study) -> dict[str, Any]:
        return {**{each.id: each.compute(self) for each in FIGURES}, "UNIT": study.unit.name}
