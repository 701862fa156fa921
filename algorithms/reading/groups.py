"""Sorts the rows of demand into groups, by a field of the demand or by zones."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
from qgis.core import QgsCoordinateTransform, QgsCsException, QgsGeometry

from ...core.arrays import Floats, Ints, least_by, run_starts, sums_by
from ...core.geometry.containment import OUTSIDE, find_containing
from ...core.geometry.rings import Rings
from ...core.model.problem import Problem
from ...core.model.spread import Spread
from ...i18n import tr
from ..messages.wording import percent, quoted, weight
from ..parameters.inputs import ZonesInput
from .antimeridian import list_shifts
from .areas.layers import check_polygons_crs, refuse_geometry_errors
from .context import Reading
from .geometries import get_rings, parse_flat, repair
from .layers.ids import read_id
from .layers.sources import Source
from .polygons import Polygons, dissolve, list_polygons, list_repaired

# A shape with this share of itself in one zone lies wholly there. Two layers seldom draw a border
# in exactly the same place, and a sample of a ragged shape may fall just outside it.
NEARLY_ALL = 0.995


@dataclass(frozen=True)
class Groups:
    """The groups of a run. A last group without a name has the demand that is in no other."""

    names: list[str]
    of_rows: Ints  # Each row of the problem has the index of its group here.
    unlocated: Floats  # This is each group's weight that has no location.
    zones: Source | None = None
    shapes: tuple[QgsGeometry, ...] = ()  # These are the zones' polygons, in their own CRS.


def read_groups(problem: Problem, reading: Reading) -> Groups | None:
    """Return the groups, or None if none are asked for."""
    demand = reading.demand
    if reading.inputs.zones is not None:
        return _group_by_zone(problem, reading.inputs.zones, reading)
    if not demand.wanted.group_field:
        return None
    names = sorted(set(demand.groups), key=_make_natural_key)
    indexes = {name: index for index, name in enumerate(names)}
    of_features = np.fromiter(map(indexes.__getitem__, demand.groups), np.intp)
    unlocated = sums_by(of_features[~demand.located], demand.unlocated_weights, len(names))
    of_rows = of_features[demand.located][problem.spread.owners if problem.spread else slice(None)]
    return Groups(names, of_rows, unlocated)


def _make_natural_key(name: str) -> tuple[bool, list[tuple[int, str]], str]:
    """Make a sort key that puts Ward 2 before Ward 10, and the group without a name last."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return not name, [(len(part) * (at % 2), part) for at, part in enumerate(parts)], name


def _group_by_zone(problem: Problem, wanted: ZonesInput, reading: Reading) -> Groups:
    source, weights = reading.sources[wanted.parameter], problem.given.weights
    names, shapes = _read_zones(source, wanted, reading)
    of_rows, doubled = _locate_rows(problem, source, shapes, reading)
    if problem.spread is not None and reading.demand.shapes:
        _keep_shapes_whole(of_rows, problem.spread, source, shapes, reading)
    outside = of_rows == OUTSIDE
    if outside.all():
        raise source.build_refusal(
            "No demand lies in any zone of “{layer}”. Check that the zones are of the same area, "
            "and their CRS."
        )

    def describe(rows: Floats) -> dict[str, str]:
        share = percent(rows.sum() / weights.sum())
        return {"layer": source.name, "demand": weight(rows.sum()), "share": share}

    if weights[doubled].any():
        reading.feedback.pushWarning(
            tr(
                "Zones of “{layer}” overlap where there is a demand of {demand} ({share}). It "
                "counts once, in the smallest of those zones.",
                **describe(weights[doubled]),
            )
        )
    if weights[outside].any():
        reading.feedback.pushInfo(
            tr(
                "A demand of {demand} ({share}) lies in no zone of “{layer}”, and forms a group "
                "of its own.",
                **describe(weights[outside]),
            )
        )
    of_rows[outside], unlocated = len(names), np.zeros(len(names) + 1)
    unlocated[-1] = reading.demand.unlocated_weight
    return Groups([*names, ""], of_rows, unlocated, source, tuple(shapes))


def _read_zones(
    source: Source, wanted: ZonesInput, reading: Reading
) -> tuple[list[str], list[QgsGeometry]]:
    """Read the zones. Features of one name are one zone, and one without a name is numbered."""
    column, polygons, names, ids = source.column(wanted.name_field), [], [], []
    parts: dict[str, Polygons] = defaultdict(list)
    batches = source.batches([] if column is None else [column], reading.progress)
    with refuse_geometry_errors([source]):
        for feature in chain.from_iterable(batches):
            given = list_polygons(feature.geometry())
            if found := [part for each in given for part in list_repaired(each)]:
                names.append(read_id(feature, column) or f"Zone {feature.id()}")
                parts[names[-1]] += found
                polygons.append(found[0])
                ids.append(feature.id())
        shapes = [QgsGeometry.collectGeometry(dissolve(each)) for each in parts.values()]
    if not shapes:
        raise source.build_refusal(
            "Layer “{layer}” has no polygons, so there are no zones. Check the layer, its filter "
            "and its selection."
        )
    check_polygons_crs(source, polygons, ids, reading)
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        reading.feedback.pushInfo(
            tr(
                "Features of “{layer}” that share a name count as one zone: {names}. To keep them "
                "apart, name the zones by a field of codes.",
                layer=source.name,
                names=quoted(repeated),
            )
        )
    return list(parts), shapes


def _locate_rows(
    problem: Problem, source: Source, shapes: list[QgsGeometry], reading: Reading
) -> tuple[Ints, Ints]:
    """Find each row's zone, and the rows that are in several. Of those zones the smallest wins.

    So a city keeps its people, even if the district around it is drawn without a hole.
    """
    spatial, xy = reading.spatial, reading.demand.xy
    if (spread := problem.spread) is not None:
        xy, sampled = xy[spread.owners], spread.counts[spread.owners] > 1
        xy[sampled] = spatial.to_layer(spread.samples.points[sampled])
    xy = spatial.transform(xy, spatial.crs, source.crs, reading.progress, past_failures=True)
    order = np.argsort([each.area() for each in shapes], kind="stable")
    zones = [
        Rings.of([ring for part in shapes[zone].constParts() for ring in get_rings(part)])
        for zone in order
    ]
    found, doubled = np.full(len(xy), OUTSIDE), np.zeros(len(xy), bool)
    for shift in list_shifts(source.crs):
        rows = np.flatnonzero((found == OUTSIDE) & ~np.isnan(xy).any(axis=1))
        found[rows], doubled[rows] = find_containing(xy[rows] + (shift, 0), zones, reading.progress)
    return np.append(order, OUTSIDE)[found], np.flatnonzero(doubled)


def _keep_shapes_whole(
    of_rows: Ints, spread: Spread, source: Source, zones: list[QgsGeometry], reading: Reading
) -> None:
    """Move all rows of a polygon to its main zone, if nearly all of the polygon is there."""
    width, spatial = len(zones) + 1, reading.spatial
    pairs, pair = np.unique(spread.owners * np.int64(width) + of_rows % width, return_inverse=True)
    features, groups = np.divmod(pairs, width)
    main = groups[least_by(features, -sums_by(pair, spread.shares))]
    firsts = run_starts(spread.owners)
    transform = QgsCoordinateTransform(spatial.crs, source.crs, spatial.transforms)
    for feature in np.flatnonzero((np.bincount(features) > 1) & (main < len(zones))):
        reading.progress()
        shape = repair(parse_flat(reading.demand.shapes[feature]))
        with suppress(QgsCsException):  # Part of it is then far outside the zones.
            shape.transform(transform)
            if shape.intersection(zones[main[feature]]).area() > NEARLY_ALL * shape.area():
                of_rows[firsts[feature] : firsts[feature] + spread.counts[feature]] = main[feature]
