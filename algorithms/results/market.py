"""What a run of “Win market share” found, and the results that it returns.

The Toolbox imports this file, so it must not import NumPy.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Callable, NamedTuple

from ...i18n import tr

if TYPE_CHECKING:
    from ...core.analysis.decay_fit import DecayFit
    from ...core.analysis.groups import GroupShares
    from ...core.analysis.market import MarketPlan
    from ...core.arrays import Floats
    from ..reading.study import Study
    from .alternatives import Alternatives


@dataclass(frozen=True)
class MarketOutcome:
    """A market plan with its stores' names. A store's index in `plan.stores` is its CLUSTER_ID."""

    plan: MarketPlan
    fit: DecayFit | None  # It is None unless sales are given.
    names: list[str]
    xy: Floats  # These are in the demand layer's CRS.
    unserved: float  # This weight reaches no store, or has no location.
    groups: GroupShares | None
    alternatives: Sequence[Alternatives] = ()  # These are in the order to build the new stores.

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
        explained = float(self.fit.r_squared) if self.fit else math.nan
        return None if math.isnan(explained) else explained

    @property
    def sales_scale(self) -> float | None:
        """The sales for one unit of demand, if the decay in use was fitted to them."""
        return self.fit.scale if self.fit and self.fit.decay is self.fit.best else None

    def collect_results(self, study: Study) -> dict[str, Any]:
        return {**{each.id: each.compute(self) for each in FIGURES}, "UNIT": study.unit.name}


class MarketFigure(NamedTuple):
    """One number about a market. It is no `Figure`, since those come from a plan's trips."""

    id: str
    label: Callable[[], str]
    compute: Callable[[MarketOutcome], float | None]  # It gives None if a run lacks it.


FIGURES = (
    MarketFigure("SHARE", lambda: tr("The chain's share"), lambda o: o.plan.share),
    MarketFigure(
        "SHARE_BEFORE",
        lambda: tr("{figure} before", figure=tr("The chain's share")),
        lambda o: o.plan.share_before,
    ),
    MarketFigure("NEW_COUNT", lambda: tr("Number of new stores"), lambda o: o.plan.new_count),
    MarketFigure("WON", lambda: tr("Won from competitors"), lambda o: o.won),
    MarketFigure("TAKEN", lambda: tr("Taken from own stores"), lambda o: o.taken),
    MarketFigure("UNSERVED", lambda: tr("Demand that reaches no store"), lambda o: o.unserved),
    MarketFigure(
        "TARGET_REACHED",
        lambda: tr("Whether the target is reached"),
        lambda o: None if o.plan.reached is None else int(o.plan.reached),
    ),
    MarketFigure(
        "DECAY_POWER",
        lambda: tr("Power of the trip"),
        lambda o: getattr(o.plan.decay, "power", None),
    ),
    MarketFigure(
        "HALF_DISTANCE",
        lambda: tr("Half distance"),
        lambda o: getattr(o.plan.decay, "half_distance", None),
    ),
    MarketFigure("FIT_R2", lambda: tr("Fit to the sales (R²)"), lambda o: o.r_squared),
)
