"""The core's centers with names and layer coordinates. Names are data, so never translated."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np
from qgis.core import QgsProcessingException

from ..core.analysis.service import Loads
from ..core.arrays import Floats, Ints
from ..i18n import tr
from .reading.study import Study
from .styles.legend import Legend


@dataclass(frozen=True)
class Centers:
    """Fixed centers, then new ones. A center's row is its CLUSTER_ID."""

    names: list[str]
    xy: Floats  # in the demand layer's CRS
    points: Floats  # in the core's space
    sites: Ints  # their rows among the core's sites
    fixed_count: int
    loads: Loads

    @property
    def new(self) -> range:
        """The rows of the new centers."""
        return range(self.fixed_count, len(self.names))

    @cached_property
    def legend(self) -> Legend:
        """The centers' colours, which the layers and the report share."""
        return Legend(self.names, self.points, self.fixed_count)


def fixed_names(study: Study) -> list[str]:
    """The existing facilities' own names, or their numbers."""
    return [name or f"Fixed {row}" for row, name in enumerate(study.fixed.names, 1)]


def name_centers(
    study: Study, points: Floats, sites: Ints, loads: Loads, numbers: Ints | None = None
) -> Centers:
    """New centers without a name of their own are numbered in order, or by their `numbers`."""
    facilities = fixed_names(study)
    known = facilities + [name for layer in study.site_layers[1:] for name in layer.names]
    listed = (sites >= 0) & (sites < len(known))
    xy = np.empty((len(sites), 2))
    xy[listed] = np.vstack([layer.xy for layer in study.site_layers])[sites[listed]]
    xy[~listed] = study.frame.to_layer(points[~listed])
    if np.isnan(xy).any():
        raise QgsProcessingException(
            tr(
                "A new center lies outside what the CRS of layer “{layer}” can show. Reproject "
                "the layer to EPSG:4326.",
                layer=study.demand.source.name,
            )
        )
    names = [known[site] if has else "" for site, has in zip(sites.tolist(), listed)]
    fixed_count, taken = int(np.count_nonzero(listed & (sites < len(facilities)))), set(facilities)
    # An earlier run's "New 1" may be among the fixed centers by now.
    free = (name for name in map("New {}".format, count(1)) if name not in taken)
    defaults = list(islice(free, len(sites) - fixed_count))
    for row, number in enumerate(range(len(defaults)) if numbers is None else numbers, fixed_count):
        names[row] = names[row] or defaults[number]
    return Centers(names, xy, points, sites, fixed_count, loads)
