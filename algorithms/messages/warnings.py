"""Checks that yield warnings. The answer is right for the data, but the data may be a mistake."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from ...core.analysis.counts import CountResult
from ...core.analysis.features import measure_feature_shares
from ...core.analysis.service import Service
from ...core.arrays import Floats, Ints
from ...core.model.options import Options
from ...core.travel.roads.network import Network
from ...i18n import tr
from ..parameters.inputs import RoadsInput
from ..reading.reprojection import locate_features
from ..reading.study import Study
from ..results.figures import format_service_distance
from ..results.naming import list_facility_names
from ..results.outcome import Outcome
from .units import MINUTES
from .wording import amount, new_centers, percent, quoted

# A service distance this many times off the trips is taken for a mix-up of metres and minutes.
# That is safe, because even on foot a minute is some 80 m.
WRONG_UNIT_RATIO = 20


def check_inputs(study: Study) -> Iterator[str]:
    """Warn of likely mistakes that show before solving."""
    demand = study.demand
    if study.fixed.layer_name is not None and not study.fixed.names:
        yield tr(
            "Layer “{layer}” has no facilities, so every center is new.",
            layer=study.fixed.layer_name,
        )
    if not study.spatial.ground and study.spatial.crs.isGeographic():
        yield tr(
            "Layer “{layer}” is in degrees, and planar degrees are not distances. Unless that "
            "is meant, set “Measure distance” to on the ground.",
            layer=demand.source.name,
        )
    if isinstance(network := study.problem.travel, Network):
        is_off_road = measure_feature_shares(study.problem, network.off_road) == 1
        if count := np.count_nonzero(demand.weights[is_off_road]):
            yield tr(
                "Features of “{layer}” that are too far from every usable road: {count}. To serve "
                "them, raise “Farthest from a road”.",
                layer=demand.source.name,
                count=amount(count),
            )
    if not study.problem.travel.by_position:  # With a matrix, positions are only for the map.
        return
    if study.outliers.facilities_are_remote:
        yield _describe_remote_facilities(study)
    if len(rows := study.outliers.rows):
        yield tr(
            "A few features of “{layer}” lie far from the rest and can dominate the result: "
            "{features}. If they are mistakes, such as failed geocodes, filter them out.",
            layer=demand.source.name,
            features=locate_features(demand, study.spatial, rows),
        )


def check_outcome(study: Study, outcome: Outcome) -> Iterator[str]:
    """Warn of likely mistakes that only the plan shows."""
    centers, solution, diversions = outcome.centers, outcome.solution, outcome.diversions
    fixed_count, idle = centers.fixed_count, centers.loads.demand == 0
    yield from check_cut_off(study, measure_feature_shares(study.problem, ~solution.reaching))
    yield from _check_service_distance(study, outcome.after.totals.service)
    length, longest = outcome.unserved_cost, outcome.after.totals.service.longest
    if length is not None and length < longest:
        yield tr(
            "Demand without a center counts as a trip of {length}, but some trips are as long "
            "as {longest}. A plan can then look better for not serving them. Raise "
            "UNSERVED_COST, unless that is meant.",
            length=study.unit.format(length),
            longest=study.unit.format(longest),
        )
    if diversions.left_out:
        yield tr(
            "Features of “{layer}” for which no center has room: {count}, with a demand of "
            "{weight} ({share}). They are kept, with no center, and count in no distance.",
            layer=study.demand.source.name,
            count=amount(diversions.left_out_features),
            weight=amount(diversions.left_out),
            share=percent(diversions.left_out / study.total_weight),
        )
    all_idle = fixed_count and idle[:fixed_count].all()
    if all_idle and study.problem.travel.by_position and not study.outliers.facilities_are_remote:
        yield _describe_remote_facilities(study)
    if spare := [centers.names[row] for row in np.flatnonzero(idle) if row >= fixed_count]:
        yield tr(
            "Fewer new centers would do as well. These serve nobody: {names}.",
            names=quoted(spare),
        )


def check_series(study: Study, last: CountResult) -> Iterator[str]:
    """Warn if a series ends early."""
    if last.count < study.problem.new_count:
        yield tr(
            "The table ends at {centers}: there are no more places or sites to use.",
            centers=new_centers(last.count),
        )


def check_convergence(converged: Iterable[bool], options: Options) -> Iterator[str]:
    """Warn unless every solution has converged."""
    if not all(converged):
        yield tr(
            "The iteration limit of {limit} stopped the run while centers were still moving. "
            "Raise it to let them settle.",
            limit=amount(options.max_iterations),
        )


def _check_service_distance(study: Study, service: Service) -> Iterator[str]:
    """Warn if the service distance is so far from the trips that it must be in another unit."""
    distance, unit, travel = study.service_distance, study.unit, study.inputs.travel
    if not distance or not service.mean:
        return
    words = {"distance": format_service_distance(study), "mean": unit.format(service.mean)}
    by_road, in_minutes = isinstance(travel, RoadsInput), unit.name == MINUTES
    if distance * WRONG_UNIT_RATIO < service.mean:
        warning = tr(
            "The service distance of {distance} is far below the mean trip of {mean}. Check its "
            "unit.",
            **words,
        )
        if travel is None or (by_road and not in_minutes):
            warning += " " + tr("For minutes, give roads and set “Route” to the fastest.")
        yield warning
    elif in_minutes and distance > WRONG_UNIT_RATIO * service.longest:
        warning = tr(
            "The service distance of {distance} is far above every trip, whose mean is {mean}. "
            "Check its unit.",
            **words,
        )
        if by_road:
            warning += " " + tr("For metres, set “Route” to the shortest.")
        yield warning


def check_cut_off(study: Study, shares: Floats) -> Iterator[str]:
    """Warn of demand that reaches no center. `shares` is the part of each feature that does not."""
    demand, shares = study.demand, shares * (study.demand.weights > 0)

    def describe(rows: Ints) -> dict[str, str]:
        weight = float(demand.weights[rows] @ shares[rows])
        return {
            "layer": demand.source.name,
            "count": amount(len(rows)),
            "weight": amount(weight),
            "share": percent(weight / study.total_weight),
            "features": locate_features(demand, study.spatial, rows),
        }

    if len(rows := np.flatnonzero(shares == 1)):
        yield tr(
            "Features of “{layer}” that cannot reach any center: {count}, with a demand of "
            "{weight} ({share}). They are kept, with no center, and count in no distance: "
            "{features}.",
            **describe(rows),
        )
    if len(rows := np.flatnonzero((shares > 0) & (shares < 1))):
        yield tr(
            "Features of “{layer}” with a part that cannot reach any center: {count}. Those "
            "parts have a demand of {weight} ({share}), and count in no distance: {features}.",
            **describe(rows),
        )


def _describe_remote_facilities(study: Study) -> str:
    return tr(
        "No facility of “{layer}” is near enough to serve the demand well: {names}. Check the "
        "layer's CRS, and that x and y are not swapped.",
        layer=study.fixed.layer_name,
        names=quoted(list_facility_names(study)),
    )
