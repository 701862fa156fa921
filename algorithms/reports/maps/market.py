"""The layers that show a market: the chain's share and the stores, as the outputs draw them."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from qgis.core import QgsSymbol

from ....core.arrays import NO_CENTER, Floats, Ints
from ....i18n import tr
from ...reading.study import Study
from ...results.market import MarketOutcome
from ...styles import market as styles
from ...styles.legend import INK
from ...styles.loading import StackOrder, Style
from ...styles.symbols import draw_as
from .rendering import MapLayer, View, build_layer, join_dots
from .subject import FEW_FACILITIES, CenterGroup, Subject, mark_centers

DEMAND_URI = "MultiPoint?field=WEIGHT:double&field=SHARE:double&field=CLUSTER_ID:integer"
KEY_SIZE = 3.4  # A symbol in the key is this many millimetres across.


def build_market_subject(study: Study, outcome: MarketOutcome) -> Subject:
    """Choose what the map of a market shows."""
    stores = outcome.plan.stores
    is_main = stores.is_own & (stores.demand > 0) & (len(outcome.own) <= FEW_FACILITIES)
    caption = tr("The darker the demand, the larger the chain's share of it today.")
    if outcome.new:
        caption = tr("The darker the demand, the larger the chain's share with the new stores.")
    return Subject(
        caption=caption,
        must_show=stores.points[is_main | stores.is_new],
        build_layers=partial(_build_layers, study, outcome),
        group_centers=partial(_group_stores, study, outcome),
        center_count=len(outcome.names),
    )


def _build_layers(
    study: Study, outcome: MarketOutcome, view: View, rows: Ints, weights: Floats
) -> list[MapLayer]:
    """Draw some rows of the demand as dots. Each gets the largest share of its class."""
    customers, ends = outcome.plan.rows, np.append(styles.CLASS_ENDS, 1)
    shares = ends[np.searchsorted(styles.CLASS_ENDS, customers.shares[rows])]
    served = customers.labels[rows] != NO_CENTER
    xy = view.projection.project(study.problem.given.points[rows])
    records = [
        (dots, weight, share, 0 if is_served else None)
        for dots, (weight, share, is_served) in join_dots(
            xy, np.column_stack([weights, shares, served])
        )
    ]
    layer = build_layer(view, DEMAND_URI, records)
    names, unserved = {name: name for name in layer.fields().names()}, not served.all()
    style = styles.build_share_style(study, names, weights, lambda _: "WEIGHT", unserved=unserved)
    style.apply(layer)
    categories = layer.renderer().categories()
    return [MapLayer(layer, {each.label(): _resize(each.symbol()) for each in categories})]


def _group_stores(study: Study, outcome: MarketOutcome, view: View) -> list[CenterGroup]:
    """Group the stores in view into new, own and rival ones, the busiest of each first."""
    stores, groups = outcome.plan.stores, []
    for kind, ids, given_names, order in (
        (styles.NEW, outcome.new, None, StackOrder.NEW),
        (styles.OWN, outcome.own, study.fixed.names, StackOrder.CLOSED),
        (styles.RIVAL, outcome.rivals, study.competitors.names, StackOrder.ALL_CENTERS),
    ):
        busiest = sorted(ids, key=lambda store: -stores.demand[store])
        marks = mark_centers(view, busiest, outcome.names, stores.points)
        # The names of many competitors would hide the map, and made-up names tell nothing.
        if given_names is not None and len(ids) > FEW_FACILITIES:
            named = kind == styles.OWN and all(given_names)
            marks = [replace(each, labelled=named) for each in marks]
        category = styles.make_store_category(outcome, kind)
        symbol = category.symbol().clone()
        key, style = {category.label(): _resize(symbol)}, Style(partial(draw_as, symbol), order)
        groups.append(CenterGroup(marks, style, key, INK if kind == styles.NEW else None))
    return [group for group in groups if group.marks]


def _resize(marker: QgsSymbol) -> QgsSymbol:
    """Copy a marker for the key, where a small dot's colour would not show."""
    copy = marker.clone()
    copy.setSize(KEY_SIZE)
    return copy
