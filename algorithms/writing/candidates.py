"""Writes some of the candidate sites, with figures about them and the user's own fields."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from qgis.core import QgsGeometry, QgsPointXY, QgsWkbTypes

from ...core.progress import Progress
from ..reading.study import CANDIDATES, Study
from ..styles.loading import Style
from .outputs import Outputs, split_into_batches
from .schema import Columns, LayerSchema, make_feature, make_fields
from .site_fields import carry_fields


def write_candidates(
    outputs: Outputs,
    name: str,
    study: Study,
    columns: Columns,
    records: Iterable[tuple[int, Sequence[Any]]],
    style: Style,
    progress: Progress,
) -> None:
    """Write a point for each record, which is a site and its values of the `columns`."""
    layer, columns = study.candidates, {**columns, "SITE": str}
    taken = [*columns, *outputs.destinations[name].reserved_names]
    carried = carry_fields(study.site_layers, taken)
    carried, fields = [each for each in carried if CANDIDATES in each.sources], make_fields(columns)
    for each in carried:
        fields.append(each.field)
    first = len(study.fixed.names)
    features = (
        make_feature(
            [*values, layer.identities[site - first], *(each.get_value(site) for each in carried)],
            QgsGeometry.fromPointXY(QgsPointXY(*layer.xy[site - first].tolist())),
        )
        for site, values in records
    )
    schema = LayerSchema(fields, QgsWkbTypes.Type.Point, study.spatial.crs)
    outputs.write_layer(name, schema, split_into_batches(features, progress), style)
