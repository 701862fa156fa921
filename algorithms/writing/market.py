"""Writes the layers of a market: the chain's share of the demand, and the stores."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...core.arrays import NO_CENTER
from ...core.progress import Progress
from ..reading.study import Study
from ..results.market import MarketOutcome
from ..styles.demand import write_weight_expression
from ..styles.loading import Style
from ..styles.market import build_share_raster_style, build_share_style, build_stores_style
from .centers import POSITION, CenterWriter, Record
from .demand import NewField, copy_demand
from .outputs import Outputs
from .raster import write_bands
from .schema import Columns

STORE_FIELDS: Columns = {
    **{"CLUSTER_ID": int, "CENTER": str, "IS_OWN": int, "IS_FIXED": int},
    **dict.fromkeys(("STORE_SIZE", "DEMAND", "DEMAND_OLD", "WON", "TAKEN"), float),
    **{"RANK": int, "GAIN": float, "MEAN_DIST": float},
}


def write_shares(
    outputs: Outputs, study: Study, outcome: MarketOutcome, progress: Progress
) -> None:
    """Write the demand with the chain's share and its likeliest store, now and before."""
    customers, names = outcome.plan.features, np.array(outcome.names, object)
    labels, old, is_own = customers.labels, customers.labels_before, outcome.plan.stores.is_own
    served, everyone = labels != NO_CENTER, np.ones(len(labels), bool)
    new = {
        "CLUSTER_ID": NewField(int, served, labels.take),
        "CENTER": NewField(str, served, lambda indexes: names[labels[indexes]]),
        "IS_OWN": NewField(int, served, lambda indexes: is_own[labels[indexes]].astype(int)),
        "SHARE": NewField(float, everyone, customers.shares.take),
        "SHARE_OLD": NewField(float, everyone, customers.shares_before.take),
        "CENTER_OLD": NewField(str, old != NO_CENTER, lambda indexes: names[old[indexes]]),
    }

    def build_style(fields: dict[str, str]) -> Style:
        weight = partial(write_weight_expression, study, fields["CLUSTER_ID"])
        unserved = not (served.all() and study.demand.located.all())
        return build_share_style(study, fields, study.demand.weights, weight, unserved=unserved)

    copy_demand(outputs, study, new, build_style, progress, "OUTPUT")


def write_share_raster(
    outputs: Outputs, study: Study, outcome: MarketOutcome, progress: Progress
) -> None:
    """Write the raster. A cell that reaches no store has a share of 0, and -1 as its CLUSTER_ID."""
    cells = outcome.plan.features
    bands = {"SHARE": cells.shares, "CLUSTER_ID": cells.labels, "SHARE_OLD": cells.shares_before}
    write_bands(outputs, study, bands, build_share_raster_style(), progress)


def write_stores(
    outputs: Outputs, study: Study, outcome: MarketOutcome, progress: Progress
) -> None:
    """Write those layers of stores that were asked for."""
    figures = STORE_FIELDS | ({} if outcome.sales_scale is None else {"EST_SALES": float})
    write, columns = CenterWriter(outputs, study, figures, progress).write, figures | POSITION
    records = [_describe_store(outcome, store) for store in range(len(outcome.names))]
    write("OUTPUT_ALL_CENTERS", columns, records, build_stores_style(outcome, existing=True))
    new = [records[store] for store in outcome.new]
    write("OUTPUT_NEW_CENTERS", columns, new, build_stores_style(outcome, existing=False))


def _describe_store(outcome: MarketOutcome, store: int) -> Record:
    stores, new = outcome.plan.stores, outcome.plan.new
    record = {
        "xy": outcome.xy[store],
        "site": stores.sites.item(store),
        "CLUSTER_ID": store,
        "CENTER": outcome.names[store],
        "IS_OWN": int(stores.is_own[store]),
        "IS_FIXED": int(not stores.is_new[store]),
        "STORE_SIZE": stores.sizes.item(store),
        "DEMAND": stores.demand.item(store),
        "DEMAND_OLD": stores.demand_before.item(store),
        "MEAN_DIST": stores.mean_trip.item(store),
    }
    if store in outcome.new:
        figures = {"WON": new.won, "TAKEN": new.taken, "RANK": new.ranks, "GAIN": new.gains}
        record |= {name: each.item(store - outcome.new.start) for name, each in figures.items()}
    if outcome.sales_scale is not None and stores.is_own[store]:
        record["EST_SALES"] = outcome.sales_scale * record["DEMAND"]
    return record
