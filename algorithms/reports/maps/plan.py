"""The layers that show a plan: the demand and the centers, in the styles of the outputs."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ....core.analysis.service import is_within
from ....core.arrays import NO_CENTER, Floats, Ints
from ....i18n import tr
from ...reading.study import Study
from ...results.figures import COVERED
from ...results.naming import list_facility_names
from ...styles import symbols
from ...styles.centers import build_best_style, build_centers_style, build_closed_style
from ...styles.demand import NO_BACKUP, UNCOVERED, UNSERVED, build_demand_style
from ...styles.legend import INK
from ...styles.loading import Style
from ...styles.symbols import ALERT, GREY
from ..decision import Decision
from .coverage import GAINED, UNCHANGED, build_coverage_layers
from .rendering import MapLayer, View, build_layer, join_dots
from .subject import FEW_FACILITIES, CenterGroup, Subject, mark_centers

DEMAND_FIELDS = ("WEIGHT:double", "CLUSTER_ID:integer", "COVERED:double", "DIST_2ND:double")
DEMAND_URI = "MultiPoint?" + "&".join(f"field={each}" for each in DEMAND_FIELDS)


def build_plan_subject(study: Study, decision: Decision) -> Subject:
    """Choose what the map of a plan shows. For coverage, colours tell who is covered."""
    centers, best = decision.centers, decision.best
    # The centers that change must be in view, and so must the facilities if they are few.
    main = (centers.loads.demand > 0) & (centers.fixed_count <= FEW_FACILITIES)
    main[centers.fixed_count :] = True
    points = [centers.points[main], study.fixed.points[decision.closed]]
    if best is not None:
        points.append(best.points[decision.best_new])
    caption, build_layers = tr("Demand has the colour of the center that serves it."), _build_layers
    if study.inputs.aim.headline is COVERED:
        caption, build_layers = tr("The colours show who is covered."), build_coverage_layers
    return Subject(
        caption=caption,
        must_show=np.vstack(points),
        build_layers=partial(build_layers, study, decision),
        group_centers=partial(_group_centers, study, decision),
        center_count=len(centers.names) + len(decision.closures) + len(decision.best_new),
    )


def _build_layers(
    study: Study, decision: Decision, view: View, rows: Ints, weights: Floats
) -> list[MapLayer]:
    """Draw some rows of the demand as dots, whose areas follow `weights`."""
    problem, solution, distance = study.problem, decision.solution, study.service_distance
    centers, xy = solution.labels[rows], view.projection.project(problem.given.points[rows])
    covered = centers != NO_CENTER
    if distance is not None:
        covered &= is_within(problem, solution.distances[rows], distance)
    backed_up = np.ones(len(rows), bool)
    if decision.backup is not None:
        backed_up = is_within(problem, decision.backup.distances[rows], study.backup_distance or 0)
    looks = np.column_stack([weights, centers, covered, backed_up])
    # The style tests DIST_2ND against the backup distance, so 0 passes and NULL fails.
    records = [
        (
            shape,
            weight,
            None if center == NO_CENTER else int(center),
            is_covered,
            0 if is_backed_up else None,
        )
        for shape, (weight, center, is_covered, is_backed_up) in join_dots(xy, looks)
    ]
    layer = build_layer(view, DEMAND_URI, records)
    names, legend = {name: name for name in layer.fields().names()}, decision.centers.legend
    style = build_demand_style(study, legend, names, weights, lambda _: "WEIGHT", unserved=True)
    style.apply(layer)
    shown = {UNCOVERED: (~covered & (centers != NO_CENTER)).any(), UNSERVED: NO_CENTER in centers}
    shown[NO_BACKUP] = (covered & ~backed_up).any()
    categories = [each for each in layer.renderer().categories() if shown.get(each.value())]
    return [MapLayer(layer, {each.label(): each.symbol().clone() for each in categories})]


def _group_centers(study: Study, decision: Decision, view: View) -> list[CenterGroup]:
    """Group the centers in view into the best plan's, new, closed and existing ones."""
    centers, best, title = decision.centers, decision.best, tr("Best plan")
    mark = partial(mark_centers, view)
    of_best = mark(decision.best_new, best.names, best.points) if best else []
    of_best = [replace(each, name=f"{title}: {each.name}") for each in of_best]
    new = mark(decision.new, centers.names, centers.points)
    closed = mark(decision.closed, list_facility_names(study), study.fixed.points)
    busiest = np.argsort(-centers.loads.demand[: centers.fixed_count], kind="stable").tolist()
    existing = mark(busiest, centers.names, centers.points)
    if centers.fixed_count > FEW_FACILITIES:
        given = study.fixed.names
        existing = [replace(m, labelled=bool(given[centers.sites[m.center]])) for m in existing]
    new_style = build_centers_style(centers.legend, existing=False)
    all_style = build_centers_style(centers.legend, existing=True)
    star, square = symbols.make_star(GREY, 4), symbols.make_square(symbols.PALE_GREY, 2.5)
    if study.inputs.aim.headline is COVERED:
        # No demand has a center's colour here, and a large star would hide those whom it covers.
        star = symbols.make_star(GAINED, 3)
        small = symbols.make_square(UNCHANGED, 2.2 if len(existing) <= FEW_FACILITIES else 1.3)
        new_style = Style(partial(symbols.draw_as, star), new_style.order)
        all_style = Style(partial(symbols.draw_as, small), all_style.order)
    cross, diamond = symbols.make_crossed_square(5), symbols.make_diamond(5)
    groups = [
        CenterGroup(new, new_style, {tr("New"): star}, INK),
        CenterGroup(closed, build_closed_style(len(closed)), {tr("Closed"): cross}, ALERT),
        CenterGroup(of_best, build_best_style(len(of_best)), {title: diamond}, GREY),
        CenterGroup(existing, all_style, {tr("Existing"): square}),
    ]
    return [group for group in groups if group.marks]
