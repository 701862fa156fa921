"""The results of “Win market share”. The Toolbox imports this file, so it must not import NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Callable, NamedTuple

from ..i18n import tr

if TYPE_CHECKING:
    from .market_outcome import MarketOutcome


class MarketFigure(NamedTuple):
    """One number about a market. A plan's `Figure` adds up trips, which a market has none of."""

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
