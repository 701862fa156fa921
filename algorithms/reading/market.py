"""Posing a market: the competitors, each store's size, and how pull falls with the trip."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress

import numpy as np
from qgis.core import QgsProcessingFeedback

from ...core.arrays import Floats, Mask
from ...core.model.sites import Sites
from ...core.objectives.market_share import HalvingDecay, MarketShare, NearestStore, PowerDecay
from ...i18n import tr
from ..framework.refusal import build_refusal
from ..messages.wording import amount, quoted
from ..parameters.inputs import DecayKind, MarketInput, MatrixInput, RoadsInput, TerrainInput
from .sites import SiteLayer
from .spatial import SpatialContext

# Under a power decay, a shorter trip counts as this. Otherwise a store on a customer's doorstep
# would win all of their spending, whatever its size.
FLOOR_METRES, FLOOR_MINUTES = 100, 1
ODD_SIZE_RATIO = 10  # Sizes that are this many times apart from all others may be in another unit.


def build_market_objective(
    market: MarketInput,
    travel: RoadsInput | TerrainInput | MatrixInput | None,
    spatial: SpatialContext,
) -> MarketShare:
    """Build the objective. Where the trips' unit is unknown, the core chooses the floor."""
    if market.decay is DecayKind.NEAREST:
        return MarketShare(NearestStore())
    if market.decay is DecayKind.HALVING:
        # A half distance is missing only if it is to be fitted, and the fit does not start from it.
        return MarketShare(HalvingDecay(market.half_distance or 1))
    if isinstance(travel, TerrainInput) or (isinstance(travel, RoadsInput) and travel.fastest):
        return MarketShare(PowerDecay(market.power, FLOOR_MINUTES))
    has_unit = spatial.unit.name and not isinstance(travel, MatrixInput)
    return MarketShare(PowerDecay(market.power, FLOOR_METRES * spatial.metre if has_unit else None))


def add_competitors(
    sites: Sites, layers: list[SiteLayer], market: MarketInput, feedback: QgsProcessingFeedback
) -> Sites:
    """Add the competitors to the sites, and give every site a size.

    A store without one has the median of those above 0, and a site has that of any new store.
    """
    own, candidates, _, rivals = layers
    if (rivals.sizes == 0).all():
        raise build_refusal(
            "Layer “{layer}” has no competitor, or none with a size above 0, so the chain has the "
            "whole market wherever it builds. Check the layer and its filter, or use “Locate "
            "facilities” with the aim “Most visits”.",
            layer=rivals.layer_name,
        )
    # If only the sites have sizes, a size of 1 would make every store of today negligible.
    known = _list_positive(np.append(own.sizes, rivals.sizes)) or _list_positive(candidates.sizes)
    median = float(np.median(known or [1]))
    new_size = market.new_size or median
    own_sizes, rival_sizes = (np.nan_to_num(each.sizes, nan=median) for each in (own, rivals))
    site_sizes = np.nan_to_num(candidates.sizes, nan=new_size)
    for warning in (
        *_check_missing_sizes([own, rivals] if known else [], median),
        *_check_size_units(own_sizes, rival_sizes, site_sizes if len(site_sizes) else [new_size]),
        *_check_doubles(own, rivals),
    ):
        feedback.pushWarning(warning)
    # A site of size 0 has no room for a store.
    unusable = len(own_sizes) + np.flatnonzero(site_sizes == 0)
    sites = sites.with_barred(np.union1d(np.array(sites.barred, int), unusable))
    sizes = np.concatenate([own_sizes, site_sizes, rival_sizes])
    return sites.with_rivals(rivals.points).with_sizes(sizes, new_size)


def _list_positive(sizes: Floats | list[float]) -> list[float]:
    return [float(size) for size in sizes if size > 0]


def _describe(layer: SiteLayer, chosen: Mask) -> dict[str, object]:
    names = list(compress(layer.identities, chosen))
    return {"layer": layer.layer_name, "count": amount(len(names)), "names": quoted(names)}


def _check_missing_sizes(layers: list[SiteLayer], median: float) -> Iterator[str]:
    for layer in layers:
        if (missing := np.isnan(layer.sizes)).any():
            yield tr(
                "Stores of “{layer}” without a size: {count}. They count as the median size, "
                "{size}: {names}.",
                size=amount(median),
                **_describe(layer, missing),
            )
        if (empty := layer.sizes == 0).any():
            yield tr(
                "Stores of “{layer}” with a size of 0: {count}. They draw nothing: {names}.",
                **_describe(layer, empty),
            )


def _check_size_units(own: Floats, rivals: Floats, new: Floats | list[float]) -> Iterator[str]:
    """Warn if the own, the rival or the new stores are of quite another size than the rest."""
    kinds = [each for each in map(_list_positive, (own, rivals, new)) if each]
    small, large = min(map(max, kinds)), max(map(min, kinds))
    if large >= ODD_SIZE_RATIO * small:
        yield tr(
            "Among own, rival and new stores, one kind has sizes up to {small} and another from "
            "{large}. Check that all are in one unit. Without size fields, today's stores are 1.",
            small=amount(small),
            large=amount(large),
        )


def _check_doubles(own: SiteLayer, rivals: SiteLayer) -> Iterator[str]:
    """Warn if the layer of competitors seems to hold all stores, the chain's own included."""
    spots = set(map(tuple, rivals.xy.tolist()))
    # All stores are on one spot if their positions are made up, as they may be for a matrix.
    if len(spots) > 1 and own.names and spots.issuperset(map(tuple, own.xy.tolist())):
        yield tr(
            "Every own store has a competitor of “{layer}” on the same spot. If that layer holds "
            "your own stores too, filter them out, or they compete with themselves.",
            layer=rivals.layer_name,
        )
