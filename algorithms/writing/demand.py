"""OUTPUT: every input feature, with its center."""

from __future__ import annotations

from itertools import compress
from typing import Any, Callable, NamedTuple

import numpy as np

from ...core.arrays import NO_CENTER, Ints, Mask
from ...core.progress import Progress
from ...i18n import tr
from ..naming import fixed_names
from ..outcome import Outcome, Plan
from ..reading.demand import DemandLayer
from ..reading.study import Study
from ..styles.demand import demand_style
from ..styles.legend import Legend
from .fields import Columns, fields_of, unused_name
from .layouts import Layout, Rows
from .matching import Matcher
from .outputs import Outputs

LABEL: Columns = {"CLUSTER_ID": int, "CENTER": str, "IS_FIXED": int, "DISTANCE": float}


class Added(NamedTuple):
    """A new field."""

    kind: type
    known: Mask  # for each located feature; the others get NULL
    values: Callable[[Ints], Any]  # an array, for some of those rows


def write_demand(
    outputs: Outputs, study: Study, outcome: Outcome, legend: Legend, progress: Progress
) -> None:
    """Copy the demand layer, adding fields under names that it does not use yet."""
    if not outputs.wants("OUTPUT"):
        return
    source, longest = study.demand.source, outputs.destinations["OUTPUT"].format.longest_name
    old, added = source.fields, _added(study, outcome)
    names = {name: unused_name(name, old.names(), longest) for name in added}
    for name, free in names.items():
        if free != name:
            outputs.feedback.pushInfo(
                tr("The demand has a field {name}, so the new one is {new}.", name=name, new=free)
            )
    fields = fields_of({names[name]: each.kind for name, each in added.items()}, old)
    key = old.at(source.stored_keys[0]).name() if len(source.stored_keys) == 1 else ""
    layout = Layout(fields, source.shape, study.frame.crs, key)
    rows = _labelled(study.demand, list(added.values()), progress)
    style = demand_style(study, outcome, legend, names)
    outputs.write_batches("OUTPUT", layout, rows, progress.at(0), style)


def _added(study: Study, outcome: Outcome) -> dict[str, Added]:
    labels, distances, covered = outcome.after.features
    served, names = labels != NO_CENTER, np.array(outcome.centers.names, object)
    is_fixed = (np.arange(len(names)) < outcome.centers.fixed_count).astype(int)
    added = {
        "CLUSTER_ID": Added(int, served, labels.take),
        "CENTER": Added(str, served, lambda rows: names[labels[rows]]),
        "IS_FIXED": Added(int, served, lambda rows: is_fixed[labels[rows]]),
        "DISTANCE": Added(float, served, distances.take),
    }
    if covered is not None:
        added["COVERED"] = Added(float, served, covered.take)
    return {**added, **_today(study, outcome.before)} if study.fixed.names else added


def _today(study: Study, before: Plan | None) -> dict[str, Added]:
    """The trips to the existing facilities alone, those that close included."""
    if before is None:
        nobody = np.zeros(len(study.demand.xy), bool)
        return {
            "CENTER_OLD": Added(str, nobody, np.asarray),
            "DIST_OLD": Added(float, nobody, np.asarray),
        }
    labels, distances, _ = before.features
    served, names = labels != NO_CENTER, np.array(fixed_names(study), object)[before.solution.sites]
    return {
        "CENTER_OLD": Added(str, served, lambda rows: names[labels[rows]]),
        "DIST_OLD": Added(float, served, distances.take),
    }


def _labelled(demand: DemandLayer, added: list[Added], progress: Progress) -> Rows:
    first, matcher = len(demand.source.fields), Matcher(demand)
    for batch in demand.source.batches(None, progress, fleeting=True):
        located, rows = matcher.match(batch)
        for feature in batch:
            feature.resizeAttributes(first + len(added))
        # The old values never pass through Python, so none can change on the way.
        for column, (_, known, values) in enumerate(added, first):
            has = known[rows]
            for feature, value in zip(compress(located, has.tolist()), values(rows[has]).tolist()):
                feature[column] = value
        yield batch
    matcher.finish()
