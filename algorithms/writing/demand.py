"""Writes OUTPUT: a copy of every demand feature, with its center."""

from __future__ import annotations

from itertools import compress
from typing import Any, Callable, NamedTuple

import numpy as np

from ...core.arrays import NO_CENTER, Ints, Mask
from ...core.progress import Progress
from ...i18n import tr
from ..outcome import Outcome, list_facility_names
from ..reading.demand import DemandLayer
from ..reading.study import Study
from ..styles.demand import build_demand_output_style
from ..styles.legend import Legend
from .field_names import choose_free_name
from .fields import Columns, make_fields
from .layouts import BatchSource, LayerSchema
from .matching import FeatureMatcher
from .outputs import Outputs

LABEL_FIELDS: Columns = {"CLUSTER_ID": int, "CENTER": str, "IS_FIXED": int, "DISTANCE": float}


class NewField(NamedTuple):
    """A field that is added to the demand. Indexes count the features that have a location."""

    kind: type
    has_value: Mask  # The other features get NULL.
    get_values: Callable[[Ints], Any]  # This returns an array of the values at some indexes.


def write_demand(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Copy the demand layer, adding fields under names that it does not use yet."""
    if not outputs.wants("OUTPUT"):
        return
    source, longest = study.demand.source, outputs.destinations["OUTPUT"].format.longest_name
    old, new = source.fields, _define_new_fields(study, outcome)
    names = {name: choose_free_name(name, old.names(), longest) for name in new}
    for name, free in names.items():
        if free != name:
            outputs.feedback.pushInfo(
                tr("The demand has a field {name}, so the new one is {new}.", name=name, new=free)
            )
    fields = make_fields({names[name]: each.kind for name, each in new.items()}, old)
    key = old.at(source.stored_keys[0]).name() if len(source.stored_keys) == 1 else ""
    layout = LayerSchema(fields, source.shape, study.spatial.crs, key)
    batches = _copy_features(study.demand, list(new.values()), progress)
    outputs.write_batches(
        "OUTPUT", layout, batches, build_demand_output_style(study, outcome, legend, names)
    )


def _define_new_fields(study: Study, outcome: Outcome) -> dict[str, NewField]:
    labels, distances, covered = outcome.after.features
    served, names = labels != NO_CENTER, np.array(outcome.centers.names, object)
    is_fixed = (np.arange(len(names)) < outcome.centers.fixed_count).astype(int)
    new = {
        "CLUSTER_ID": NewField(int, served, labels.take),
        "CENTER": NewField(str, served, lambda indexes: names[labels[indexes]]),
        "IS_FIXED": NewField(int, served, lambda indexes: is_fixed[labels[indexes]]),
        "DISTANCE": NewField(float, served, distances.take),
    }
    if covered is not None:
        new["COVERED"] = NewField(float, served, covered.take)
    # The old trips go to the existing facilities alone, including those that the plan closes.
    if study.fixed.names and (before := outcome.before) is not None:
        old_labels, old_distances, _ = before.features
        old_names = np.array(list_facility_names(study), object)[before.solution.sites]
        served = old_labels != NO_CENTER
        new["CENTER_OLD"] = NewField(str, served, lambda indexes: old_names[old_labels[indexes]])
        new["DIST_OLD"] = NewField(float, served, old_distances.take)
    elif study.fixed.names:
        new["CENTER_OLD"] = NewField(str, np.zeros_like(served), np.asarray)
        new["DIST_OLD"] = NewField(float, np.zeros_like(served), np.asarray)
    return new


def _copy_features(demand: DemandLayer, new: list[NewField], progress: Progress) -> BatchSource:
    """Read the layer a second time, and yield its features in batches with the new values."""
    old_count, matcher = len(demand.source.fields), FeatureMatcher(demand)
    for batch in demand.source.batches(None, progress, reuse_features=True):
        located, indexes = matcher.match(batch)
        for feature in batch:
            feature.resizeAttributes(old_count + len(new))
        # The old values never pass through Python, so none can change on the way.
        for column, field in enumerate(new, old_count):
            filled = field.has_value[indexes]
            values = field.get_values(indexes[filled]).tolist()
            for feature, value in zip(compress(located, filled.tolist()), values):
                feature[column] = value
        yield batch
    matcher.require_all_matched()
