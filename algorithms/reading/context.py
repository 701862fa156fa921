"""What the readers of sites, areas and trips all work with."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from qgis.core import QgsProcessingFeedback

from ...core.progress import Progress
from ..parameters.inputs import Inputs
from .demand import DemandLayer
from .layers.sources import Source
from .rasters import Raster
from .spatial import SpatialContext


@dataclass(frozen=True)
class Reading:
    """A run's inputs once the demand has been read, which gives the run its CRS."""

    inputs: Inputs
    sources: Mapping[str, Source]  # The keys here and below are the ids of the parameters.
    rasters: Mapping[str, Raster]
    demand: DemandLayer
    spatial: SpatialContext
    feedback: QgsProcessingFeedback
    progress: Progress
