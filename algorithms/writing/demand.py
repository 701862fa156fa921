"""OUTPUT: every input feature, with its center."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingException

from ...core.analysis.service import within
from ...core.arrays import NO_CENTER
from ...core.progress import Progress
from ...i18n import tr
from ..outcome import Outcome
from ..reading.demand import DemandLayer
from ..reading.study import Study
from ..styles.demand import demand_style
from ..styles.legend import Legend
from .fields import Columns, fields_of, unused_name
from .layouts import Features, Layout
from .matching import RowFinder
from .outputs import Outputs

LABEL: Columns = {"CLUSTER_ID": int, "CENTER": str, "IS_FIXED": int, "DISTANCE": float}
SPOT_CHECK = 32  # one feature in so many shows whether the ids still name the same places


def write_demand(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Copy the demand layer, adding fields under names that it does not use yet."""
    if not outputs.wants("OUTPUT"):
        return
    source, longest = study.demand.source, outputs.destinations["OUTPUT"].format.longest_name
    old, added = source.fields, {}
    distance = study.inputs.service_distance
    for name, kind in (LABEL if distance is None else {**LABEL, "COVERED": int}).items():
        free = unused_name(name, old.names(), longest)
        added[free] = kind
        if free != name:
            outputs.feedback.pushInfo(
                tr("The demand has a field {name}, so the new one is {new}.", name=name, new=free)
            )
    key = old.at(source.stored_keys[0]).name() if len(source.stored_keys) == 1 else ""
    layout = Layout(fields_of(added, old), source.shape, study.frame.crs, key)
    features = _labelled(study, outcome, progress)
    style = demand_style(study, outcome, legend, dict(zip([*LABEL, "COVERED"], added)))
    outputs.write_layer("OUTPUT", layout, features, progress.at(0), style)


def _labelled(study: Study, outcome: Outcome, progress: Progress) -> Features:
    demand, limit = study.demand, study.inputs.service_distance
    names, fixed_count = outcome.centers.names, outcome.centers.fixed_count
    first, finder = len(demand.source.fields), RowFinder(demand.key())
    total = 0
    for batch in demand.source.batches(None, progress):
        key = demand.key_of(batch)
        located = np.flatnonzero(~np.isnan(key).any(axis=1))
        rows = finder.take(key[located])
        sample = [batch[index] for index in located[::SPOT_CHECK]]
        if rows is None or (demand.positions_of(sample) != demand.xy[rows[::SPOT_CHECK]]).any():
            raise _changed(demand)
        for feature in batch:
            feature.resizeAttributes(first + len(LABEL) + (limit is not None))
        labels, distances = outcome.solution.labels[rows], outcome.solution.distances[rows]
        served = (each[labels != NO_CENTER].tolist() for each in (located, labels, distances))
        # The old values never pass through Python, so none can change on the way.
        for index, label, distance in zip(*served):
            feature = batch[index]
            feature[first] = label
            feature[first + 1] = names[label]
            feature[first + 2] = 1 if label < fixed_count else 0
            feature[first + 3] = distance
        if limit is not None:
            covered = within(study.problem, distances, limit)[labels != NO_CENTER]
            for index, flag in zip(located[labels != NO_CENTER].tolist(), covered.tolist()):
                batch[index][first + 4] = int(flag)
        total += len(batch)
        yield from batch
    if finder.left or total != len(demand.located):
        raise _changed(demand)


def _changed(demand: DemandLayer) -> QgsProcessingException:
    return QgsProcessingException(
        tr(
            "Layer “{layer}” changed during the run, so the output is incomplete. Export the "
            "layer to a file and run on that.",
            layer=demand.source.name,
        )
    )
