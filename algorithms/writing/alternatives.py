"""Writes OUTPUT_ALTERNATIVES: each new center's runners-up, or its contours."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import QgsWkbTypes

from ...core.progress import Progress
from ..reading.study import Study
from ..results.alternatives import Alternatives
from ..styles.gains import build_contours_style, build_runners_up_style
from .candidates import write_candidates
from .outputs import Outputs, split_into_batches
from .schema import Columns, LayerSchema, make_feature, make_fields

ALTERNATIVES = "OUTPUT_ALTERNATIVES"
FIELDS: Columns = {"CLUSTER_ID": int, "CENTER": str, "KEPT": float}


def write_alternatives(
    outputs: Outputs, study: Study, found: Sequence[Alternatives], progress: Progress
) -> None:
    """Write the layer, if it was asked for."""
    if not outputs.wants(ALTERNATIVES):
        return
    if study.inputs.candidates is not None:
        records = (
            (site, [each.center, each.name, kept, rank])
            for each in found
            if (best := each.runners_up) is not None
            for rank, (site, kept) in enumerate(zip(best.sites.tolist(), best.kept.tolist()), 1)
        )
        columns, style = {**FIELDS, "RANK": int}, build_runners_up_style()
        write_candidates(outputs, ALTERNATIVES, study, columns, records, style, progress)
        return
    features = (
        make_feature([each.center, each.name, level], shape)
        for each in found
        for level, shape in each.contours.items()
    )
    schema = LayerSchema(make_fields(FIELDS), QgsWkbTypes.Type.MultiPolygon, study.spatial.crs)
    batches = split_into_batches(features, progress)
    outputs.write_layer(ALTERNATIVES, schema, batches, build_contours_style())
