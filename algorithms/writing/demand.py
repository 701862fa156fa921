"""Writes a copy of every demand feature with its center, by reading the layer again."""

from __future__ import annotations

from functools import partial
from itertools import compress
from typing import Any, Callable, NamedTuple

import numpy as np
from qgis.core import QgsFeature

from ...core.arrays import NO_CENTER, Floats, Ints, Mask, run_starts
from ...core.progress import Progress
from ...i18n import tr
from ..framework.refusal import build_refusal
from ..reading.demand import DemandLayer, get_ids
from ..reading.study import Study
from ..results.naming import list_facility_names
from ..results.outcome import Outcome
from ..styles.demand import build_demand_output_style
from ..styles.loading import Style
from .outputs import Outputs
from .schema import BatchSource, Columns, LayerSchema, choose_free_name, make_fields

LABEL_FIELDS: Columns = {"CLUSTER_ID": int, "CENTER": str, "IS_FIXED": int, "DISTANCE": float}
# When matching by id, one feature in this many has its position compared with the first reading.
# Without that, a file that was edited during the run would get other features' results.
SPOT_CHECK = 32


class NewField(NamedTuple):
    """A field that is added to the demand. Indexes count the features that have a location."""

    kind: type
    has_value: Mask  # The other features get NULL.
    get_values: Callable[[Ints], Any]  # This returns an array of the values at some indexes.


def write_demand(
    outputs: Outputs, study: Study, outcome: Outcome, progress: Progress, name: str
) -> None:
    """Write the demand with its center and its trips in one plan."""
    build_style = partial(build_demand_output_style, study, outcome, outcome.centers.legend)
    copy_demand(outputs, study, _define_new_fields(study, outcome), build_style, progress, name)


def copy_demand(
    outputs: Outputs,
    study: Study,
    new: dict[str, NewField],
    build_style: Callable[[dict[str, str]], Style],
    progress: Progress,
    name: str,
) -> None:
    """Copy the demand layer, adding fields under names that it does not use yet.

    `build_style` is given those names, by the usual ones.
    """
    source, longest = study.demand.source, outputs.destinations[name].format.longest_name
    old = source.fields
    names = {usual: choose_free_name(usual, old.names(), longest) for usual in new}
    for usual, free in names.items():
        if free != usual:
            outputs.feedback.pushInfo(
                tr("The demand has a field {name}, so the new one is {new}.", name=usual, new=free)
            )
    fields = make_fields({names[usual]: each.kind for usual, each in new.items()}, old)
    key = old.at(source.stored_keys[0]).name() if len(source.stored_keys) == 1 else ""
    schema = LayerSchema(fields, source.shape, study.spatial.crs, key)
    batches = _copy_features(study.demand, list(new.values()), progress)
    outputs.write_layer(name, schema, batches, build_style(names))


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
    if (backup := outcome.after.backup) is not None:
        second = backup.feature_distances
        new["DIST_2ND"] = NewField(float, np.isfinite(second), second.take)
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


class FeatureMatcher:
    """Finds each feature's index in the first reading, and refuses a layer that has changed.

    Only a file's own ids can be trusted, since a view or a virtual layer may shuffle its features
    and number them anew. Other features are known by a hash of all that the run read of them, such
    as shape and weight. Features with equal hashes are interchangeable.
    """

    def __init__(self, demand: DemandLayer) -> None:
        self._demand, source = demand, demand.source
        # Matching by id saves parsing every geometry again.
        self._by_id = bool(source.stored_keys and not source.narrowed and demand.located.all())
        keys = demand.ids if self._by_id else _hash_rows(demand.compute_fingerprints())
        self._indexes = np.argsort(keys).astype(np.int32)
        self._keys = keys[self._indexes]
        # At the first occurrence of each key, this counts the features that have matched it.
        self._matched = np.zeros(len(keys), np.int32)
        self._seen = 0

    def match(self, batch: list[QgsFeature]) -> tuple[list[QgsFeature], Ints]:
        """Return the features that have a location, and their indexes."""
        demand = self._demand
        self._seen += len(batch)
        if not self._by_id:
            traits = demand.read_fingerprints(batch)
            located = np.flatnonzero(~np.isnan(traits).any(axis=1))
            return [batch[i] for i in located.tolist()], self._take(_hash_rows(traits[located]))
        indexes = self._take(get_ids(batch))
        positions = demand.read_positions(batch[::SPOT_CHECK])
        self._require((positions == demand.xy[indexes[::SPOT_CHECK]]).all())
        return batch, indexes

    def require_all_matched(self) -> None:
        self._require(self._matched.sum() == len(self._keys))
        self._require(self._seen == len(self._demand.located))

    def _take(self, keys: Ints) -> Ints:
        """Return an index for each key. A key that repeats gets its next unused index each time."""
        if not len(keys):
            return np.empty(0, np.int32)
        order = np.argsort(keys)
        keys, starts = keys[order], run_starts(keys[order])
        sizes = np.diff(starts, append=len(keys))
        firsts = np.searchsorted(self._keys, keys[starts]).clip(max=len(self._keys) - 1)
        slots = np.repeat(firsts + self._matched[firsts] - starts, sizes) + np.arange(len(keys))
        self._require(slots.max() < len(self._keys) and (self._keys[slots] == keys).all())
        self._matched[firsts] += sizes.astype(np.int32)
        return self._indexes[slots][np.argsort(order)]

    def _require(self, unchanged: object) -> None:
        if not unchanged:
            raise build_refusal(
                "Layer “{layer}” changed during the run, so the output is incomplete. Export "
                "the layer to a file and run on that.",
                layer=self._demand.source.name,
            )


def _hash_rows(table: Floats) -> Ints:
    """Hash each row of the array to 64 bits, with the finalizer of SplitMix64."""
    keys = np.zeros(len(table), np.uint64)
    for column in table.T:
        keys ^= np.ascontiguousarray(column).view(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            keys ^= keys >> np.uint64(shift)
            keys *= np.uint64(factor)
    return keys.view(np.int64)
