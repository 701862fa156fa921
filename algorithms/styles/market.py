"""The styles of a market: a colour for the chain's share, and a shape for each kind of store."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Callable

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsPalLayerSettings,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
)

from ...core.arrays import Floats
from ...i18n import tr
from ..messages.wording import percent
from ..reading.study import Study
from ..results.market import MarketOutcome
from . import labels, symbols
from .centers import choose_size, choose_square_size
from .demand import build_demand_style
from .legend import STRONG, Legend, SymbolMaker
from .loading import StackOrder, Style
from .raster import show_classes

# The classes are the same in every run, so that two maps compare. The low ones are narrow, since
# most chains have a small share in most places.
CLASS_ENDS = (0.05, 0.1, 0.25, 0.5, 0.75)
CLASS_COLOURS = ("#ece7cf", "#c2e0b8", "#7fcdbb", "#41a6c4", "#2566ad", "#16246e")
OWN_COLOUR, NEW_COLOUR, RIVAL_COLOUR = "#ffd21f", STRONG[1], "#b0245c"
RIVAL, OWN, NEW = range(3)  # The stores are drawn in this order.
KIND = "IS_OWN + 1 - IS_FIXED"  # This expression gives one of those three.
SHARE_BAND = 1


@dataclass(frozen=True)
class ShareColouring:
    """Colours the demand by the class of the chain's share, which is in `field`."""

    field: str

    @property
    def names(self) -> list[str]:
        ends = [percent(each) for each in (0, *CLASS_ENDS, 1)]
        return [
            tr("Share {low} to {high}", low=low, high=high) for low, high in zip(ends, ends[1:])
        ]

    def categorize(self, layer: QgsVectorLayer, make_symbol: SymbolMaker, center_id: str) -> None:
        share = QgsExpression.quotedColumnRef(self.field)
        cases = " ".join(f"WHEN {share} <= {end} THEN {at}" for at, end in enumerate(CLASS_ENDS))
        cases += f" WHEN {share} IS NOT NULL THEN {len(CLASS_ENDS)}"
        categories = [
            QgsRendererCategory(at, make_symbol(colour, False), name)
            for at, (colour, name) in enumerate(zip(CLASS_COLOURS, self.names))
        ]
        layer.setRenderer(QgsCategorizedSymbolRenderer(f"CASE {cases} END", categories))


def build_share_style(
    study: Study,
    names: Mapping[str, str],
    weights: Floats,
    express_weight: Callable[[QgsVectorLayer], str],
    *,
    unserved: bool,
) -> Style:
    """Style a layer of demand that has CLUSTER_ID and SHARE. See `build_demand_style`."""
    colouring = ShareColouring(names["SHARE"])
    style = build_demand_style(study, colouring, names, weights, express_weight, unserved=unserved)
    return Style(style.set_look, style.order, (*style.fields, names["SHARE"]), unfolded=True)


def build_zone_shares_style() -> Style:
    """Shade the zones by the chain's share. One without demand is left blank."""

    def make_symbol(colour: str, _: bool) -> QgsSymbol:
        return symbols.make_fill(colour, 0.6, symbols.GREY, 0.3)

    def apply(layer: QgsVectorLayer) -> None:
        ShareColouring("SHARE").categorize(layer, make_symbol, center_id="")

    return Style(apply, StackOrder.GROUPS, ("SHARE",))


def build_share_raster_style() -> Style:
    classes = list(zip((*CLASS_ENDS, math.inf), CLASS_COLOURS, ShareColouring("SHARE").names))
    return Style(partial(show_classes, SHARE_BAND, classes), StackOrder.RASTER, unfolded=True)


def make_store_category(outcome: MarketOutcome, kind: int) -> QgsRendererCategory:
    """Make the symbol and the title of the own, the new or the rival stores."""
    star = choose_size(len(outcome.new))
    size = choose_square_size(len(outcome.own) + len(outcome.rivals), star)
    if kind == NEW:
        return QgsRendererCategory(kind, symbols.make_star(NEW_COLOUR, star), tr("New stores"))
    if kind == OWN:
        return QgsRendererCategory(kind, symbols.make_square(OWN_COLOUR, size), tr("Own stores"))
    return QgsRendererCategory(
        kind, symbols.make_triangle(RIVAL_COLOUR, 1.5 * size), tr("Competitors")
    )


def build_stores_style(outcome: MarketOutcome, *, existing: bool) -> Style:
    """Style a layer of the new stores, which with `existing` holds all other stores too."""
    points, chain = outcome.plan.stores.points, slice(outcome.new.stop)
    legend = Legend(outcome.names[chain], points[chain], len(outcome.own))
    stores = {NEW: outcome.new, OWN: outcome.own, RIVAL: outcome.rivals}
    kinds = [kind for kind in stores if stores[kind] and (existing or kind == NEW)]

    def place_names(layer: QgsVectorLayer, kind: int) -> QgsPalLayerSettings:
        if kind == NEW:
            return labels.place_above_new(layer, legend, choose_size(len(outcome.new)))
        return labels.hide_when_crowded(labels.place_around(), layer, points[stores[kind]])

    def apply(layer: QgsVectorLayer) -> None:
        categories = [make_store_category(outcome, kind) for kind in kinds]
        layer.setRenderer(QgsCategorizedSymbolRenderer(KIND, categories))
        symbols.draw_in_order(layer.renderer(), KIND, rising=True)
        labels.set_labels(layer, {f"{KIND} = {kind}": place_names(layer, kind) for kind in kinds})

    order, fields = StackOrder.NEW, ("CLUSTER_ID", "CENTER", "IS_OWN", "IS_FIXED")
    if not existing:
        return Style(apply, order, fields)
    return Style(apply, StackOrder.ALL_CENTERS, fields, unfolded=True, repeated=int(NEW in kinds))
