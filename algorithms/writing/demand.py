"""OUTPUT: every input feature, with its center."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingException

from ...core.progress import Progress
from ...i18n import tr
from ..outcome import Outcome
from ..reading.demand import DemandLayer
from ..reading.sources import Source
from ..reading.study import Study
from ..styles.legend import Legend
from ..styles.renderers import demand_style
from .destinations import SHAPEFILE
from .fields import Columns, fields_of, unused_name
from .matching import RowFinder
from .outputs import Outputs
from .sinks import Features, Layout

LABEL: Columns = {"CLUSTER_ID": int, "CENTER": str, "IS_FIXED": int, "DISTANCE": float}
# The names that a format gives to its key and its geometry.
OWN_COLUMNS = {
    ".gpkg": ("fid", "geom"),
    ".sqlite": ("ogc_fid", "geometry"),
    ".db": ("ogc_fid", "geometry"),
}


def write_demand(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Copy the demand layer, adding four fields under names that it does not use yet."""
    if not outputs.wants("OUTPUT"):
        return
    source, suffix = study.demand.source, outputs.destinations["OUTPUT"].store.suffix
    old, added = source.fields, {}
    for name, kind in LABEL.items():
        free = unused_name(name, old.names(), 10 if suffix in SHAPEFILE else 63)
        added[free] = kind
        if free != name:
            outputs.feedback.pushInfo(
                tr("The demand has a field {name}, so the new one is {new}.", name=name, new=free)
            )
    layout = Layout(
        fields_of(added, old),
        source.shape,
        study.frame.crs,
        _own_columns(source, *OWN_COLUMNS[suffix]) if suffix in OWN_COLUMNS else [],
    )
    features = _labelled(study.demand, outcome, progress)
    style = demand_style(legend, next(iter(added)), len(study.demand.xy))
    outputs.write_layer("OUTPUT", layout, features, progress.at(0), style)


def _own_columns(source: Source, key: str, geometry: str) -> list[str]:
    """Keep a database's key and geometry out of the way of input fields with their names."""
    fields = source.fields
    options = [f"GEOMETRY_NAME={unused_name(geometry, fields.names())}"]
    # Only a `fid` that is a file's key already is sure to hold unique whole numbers.
    if key != "fid" or source.stored_keys != [fields.lookupField(key)]:
        options.append(f"FID={unused_name(key, fields.names())}")
    return options


def _labelled(demand: DemandLayer, outcome: Outcome, progress: Progress) -> Features:
    names, fixed_count = outcome.centers.names, outcome.centers.fixed_count
    first, finder = len(demand.source.fields), RowFinder(demand.xy, demand.weights)
    total = 0
    for batch in demand.source.batches(None, progress):
        xy, weights = demand.parse(batch)
        located = np.flatnonzero(~np.isnan(xy).any(axis=1))
        rows = finder.take(xy[located], weights[located])
        if rows is None:
            raise _changed(demand)
        for feature in batch:
            feature.resizeAttributes(first + len(LABEL))
        labels, distances = outcome.result.labels[rows], outcome.result.distances[rows]
        # The old values never pass through Python, so none can change on the way.
        for index, label, distance in zip(located.tolist(), labels.tolist(), distances.tolist()):
            feature = batch[index]
            feature[first] = label
            feature[first + 1] = names[label]
            feature[first + 2] = 1 if label < fixed_count else 0
            feature[first + 3] = distance
        total += len(batch)
        yield from batch
    if finder.left or total != len(demand.xy) + demand.unlocated:
        raise _changed(demand)


def _changed(demand: DemandLayer) -> QgsProcessingException:
    return QgsProcessingException(
        tr(
            "Layer “{layer}” changed during the run, so the output is incomplete. Export the "
            "layer to a file and run on that.",
            layer=demand.source.name,
        )
    )
