"""The names and numbers by which a plan's centers are shown."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np

from ...core.analysis.build_order import BuildOrder
from ...core.analysis.service import Loads
from ...core.arrays import Floats, Ints
from ..framework.refusal import build_refusal
from ..reading.study import Study
from ..styles.legend import Legend


@dataclass(frozen=True)
class NamedCenters:
    """A plan's existing centers, then its new ones. A center's index is its CLUSTER_ID."""

    names: list[str]
    xy: Floats  # These are in the demand layer's CRS.
    points: Floats  # These are in the core's space.
    sites: Ints  # These index the problem's sites.
    fixed_count: int
    loads: Loads

    @property
    def new(self) -> range:
        return range(self.fixed_count, len(self.names))

    def list_new(self, order: BuildOrder | None) -> list[int]:
        """List the new centers in their build `order`, or without one in that of their ids."""
        if order is None:
            return list(self.new)
        return (self.fixed_count + order.ranks.argsort()).tolist()

    @cached_property
    def legend(self) -> Legend:
        """The centers' colours, which the layers and the report share."""
        return Legend(self.names, self.points, self.fixed_count)


def list_facility_names(study: Study) -> list[str]:
    """List the existing facilities' names. One without a name is “Fixed 1”, and so on."""
    return [name or f"Fixed {row}" for row, name in enumerate(study.fixed.names, 1)]


def list_competitor_names(study: Study) -> list[str]:
    """List the competitors' names. One without a name is “Rival 1”, and so on."""
    return [name or f"Rival {row}" for row, name in enumerate(study.competitors.names, 1)]


def name_centers(
    study: Study, points: Floats, sites: Ints, loads: Loads, numbers: Ints | None = None
) -> NamedCenters:
    """Collect a plan's centers with their names and loads. See `identify_centers`."""
    names, xy = identify_centers(study, points, sites, numbers)
    return NamedCenters(names, xy, points, sites, _count_existing(study, sites), loads)


def identify_centers(
    study: Study, points: Floats, sites: Ints, numbers: Ints | None
) -> tuple[list[str], Floats]:
    """Give each center the name and position of its site, if it stands on one.

    Other new centers are “New 1”, “New 2”, … in their order, or in that of `numbers`. Names are
    stored in the outputs, so they are never translated.
    """
    facilities = list_facility_names(study)
    site_names = facilities + [name for layer in study.site_layers[1:] for name in layer.names]
    on_site = (sites >= 0) & (sites < len(site_names))
    xy = np.empty((len(sites), 2))
    xy[on_site] = np.vstack([layer.xy for layer in study.site_layers])[sites[on_site]]
    xy[~on_site] = study.spatial.to_layer(points[~on_site])
    if np.isnan(xy).any():
        raise build_refusal(
            "A new center lies outside what the CRS of layer “{layer}” can show. Reproject "
            "the layer to EPSG:4326.",
            layer=study.demand.source.name,
        )
    names = [
        site_names[site] if is_on_site else "" for site, is_on_site in zip(sites.tolist(), on_site)
    ]
    fixed_count, taken = _count_existing(study, sites), set(facilities)
    # An earlier run's "New 1" may be among the fixed centers by now.
    unused = (name for name in map("New {}".format, count(1)) if name not in taken)
    defaults = list(islice(unused, len(sites) - fixed_count))
    for row, number in enumerate(range(len(defaults)) if numbers is None else numbers, fixed_count):
        names[row] = names[row] or defaults[number]
    return names, xy


def _count_existing(study: Study, sites: Ints) -> int:
    return int(np.count_nonzero((sites >= 0) & (sites < len(study.fixed.names))))
