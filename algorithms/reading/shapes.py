"""Keeping the demand's shapes from the first pass, compactly."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsWkbTypes

from ...core.arrays import Floats


def has_extent(types: Iterable[Any]) -> bool:
    """Whether any of these WKB types is more than a point."""
    bare = (QgsWkbTypes.Type.Point, QgsWkbTypes.Type.Unknown)  # the latter is a missing geometry
    return any(QgsWkbTypes.flatType(each) not in bare for each in types)


def shapes_of(batch: list[QgsFeature]) -> tuple[list[bytes], Floats]:
    """Each feature's WKB, and the (n, 2) width and height of its bounding box."""
    shapes: list[bytes] = []
    spans: list[float] = []
    for feature in batch:
        geometry = feature.geometry()
        box = geometry.boundingBox()
        shapes.append(geometry.asWkb().data())
        spans += (box.width(), box.height())
    return shapes, np.array(spans).reshape(-1, 2)
