"""Warnings: the answer is right for the data given, but the data may not be what was meant."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsProcessingFeedback

from ...core.analysis.features import feature_shares
from ...core.analysis.service import Service
from ...core.arrays import Floats, Ints
from ...core.travel.roads.network import Network
from ...i18n import tr
from ..naming import fixed_names
from ..outcome import Outcome
from ..reading.placing import located
from ..reading.study import Study
from ..units import MINUTES
from ..wording import amount, percent, quoted

# A minute is some 80 m on foot and more by any other means, so a slip of unit is at least this.
OTHER_UNIT = 20


def about_inputs(feedback: QgsProcessingFeedback, study: Study) -> None:
    """What can be seen before solving."""
    warn, demand = feedback.pushWarning, study.demand
    if study.fixed.layer_name is not None and not study.fixed.names:
        warn(
            tr(
                "Layer “{layer}” has no facilities, so every center is new, as in plain K-means.",
                layer=study.fixed.layer_name,
            )
        )
    if not study.frame.ground and study.frame.crs.isGeographic():
        warn(
            tr(
                "Layer “{layer}” is in degrees, and planar degrees are not distances. Unless that "
                "is meant, set “Measure distance” to on the ground.",
                layer=demand.source.name,
            )
        )
    network = study.problem.travel
    if isinstance(network, Network) and (
        off_road := np.count_nonzero(feature_shares(study.problem, network.off_road) == 1)
    ):
        warn(
            tr(
                "Features of “{layer}” that are too far from every usable road: {count}. To serve "
                "them, raise “Farthest from a road”.",
                layer=demand.source.name,
                count=amount(off_road),
            )
        )
    if not study.problem.travel.by_position:  # with a matrix, positions are only for the map
        return
    if study.outliers.required:
        _about_remote_facilities(feedback, study)
    if len(rows := study.outliers.rows):
        warn(
            tr(
                "A few features of “{layer}” lie far from the rest and can dominate the result: "
                "{features}. If they are mistakes, such as failed geocodes, filter them out.",
                layer=demand.source.name,
                features=located(demand.ids, demand.xy, rows),
            )
        )


def about_outcome(feedback: QgsProcessingFeedback, study: Study, outcome: Outcome) -> None:
    """What only the result shows."""
    warn, centers = feedback.pushWarning, outcome.centers
    fixed_count, idle = centers.fixed_count, centers.loads.demand == 0
    solution, passed = outcome.solution, outcome.overruled
    _about_cut_off(feedback, study, feature_shares(study.problem, ~solution.reaching))
    about_service_distance(feedback, study, outcome.after.service)
    _about_unserved_cost(feedback, study, outcome)
    if passed.left_out_features:
        warn(
            tr(
                "Features of “{layer}” for which no center has room: {count}, with a demand of "
                "{weight} ({share}). They are kept, with no center, and count in no distance.",
                layer=study.demand.source.name,
                count=amount(passed.left_out_features),
                weight=amount(passed.left_out),
                share=percent(passed.left_out / study.demand.weights.sum()),
            )
        )
    all_idle = fixed_count and idle[:fixed_count].all()
    if all_idle and study.problem.travel.by_position and not study.outliers.required:
        _about_remote_facilities(feedback, study)
    if spare := [centers.names[row] for row in np.flatnonzero(idle) if row >= fixed_count]:
        warn(
            tr(
                "Fewer new centers would do as well. These serve nobody: {names}.",
                names=quoted(spare),
            )
        )


def about_unserved(feedback: QgsProcessingFeedback, study: Study, weight: float) -> None:
    """Demand that reaches no center."""
    if weight:
        feedback.pushWarning(
            tr(
                "A demand of {weight} ({share}) cannot reach any center.",
                weight=amount(weight),
                share=percent(weight / study.demand.weights.sum()),
            )
        )


def about_series(feedback: QgsProcessingFeedback, last: int, most: int) -> None:
    """A series that ends early."""
    if last < most:
        feedback.pushWarning(
            tr(
                "The table ends at {count} new centers: there are no more places or sites to use.",
                count=amount(last),
            )
        )


def about_service_distance(feedback: QgsProcessingFeedback, study: Study, service: Service) -> None:
    """A service distance that is out of all proportion to the trips is in another unit."""
    distance, unit = study.inputs.service_distance, study.unit
    if not distance or not service.mean:
        return
    terms = {"distance": unit.text(distance, 6), "mean": unit.text(service.mean)}
    if distance * OTHER_UNIT < service.mean:
        feedback.pushWarning(
            tr(
                "The service distance of {distance} is far below the mean trip of {mean}. Check "
                "its unit. For minutes, give roads and set “Route” to the fastest.",
                **terms,
            )
        )
    elif unit.name == MINUTES and distance > OTHER_UNIT * service.longest:
        feedback.pushWarning(
            tr(
                "The service distance of {distance} is far above every trip, whose mean is {mean}. "
                "Check its unit. For metres, set “Route” to the shortest.",
                **terms,
            )
        )


def about_iteration_limit(feedback: QgsProcessingFeedback, limit: int) -> None:
    """The centers were still moving."""
    feedback.pushWarning(
        tr(
            "The iteration limit of {limit} stopped the run while centers were still moving. "
            "Raise it to let them settle.",
            limit=amount(limit),
        )
    )


def _about_unserved_cost(feedback: QgsProcessingFeedback, study: Study, outcome: Outcome) -> None:
    length, longest = outcome.unserved_cost, outcome.after.service.longest
    if length is not None and length < longest:
        feedback.pushWarning(
            tr(
                "Demand without a center counts as a trip of {length}, but some trips are as long "
                "as {longest}. A plan can then look better for not serving them. Raise "
                "UNSERVED_COST, unless that is meant.",
                length=study.unit.text(length),
                longest=study.unit.text(longest),
            )
        )


def _about_cut_off(feedback: QgsProcessingFeedback, study: Study, shares: Floats) -> None:
    """The features that reach no center, or of which these `shares` reach none."""
    demand = study.demand

    def terms(rows: Ints) -> dict[str, str]:
        weight = float(demand.weights[rows] @ shares[rows])
        return {
            "layer": demand.source.name,
            "count": amount(len(rows)),
            "weight": amount(weight),
            "share": percent(weight / demand.weights.sum()),
            "features": located(demand.ids, demand.xy, rows),
        }

    if len(rows := np.flatnonzero(shares == 1)):
        feedback.pushWarning(
            tr(
                "Features of “{layer}” that cannot reach any center: {count}, with a demand of "
                "{weight} ({share}). They are kept, with no center, and count in no distance: "
                "{features}.",
                **terms(rows),
            )
        )
    if len(rows := np.flatnonzero((shares > 0) & (shares < 1))):
        feedback.pushWarning(
            tr(
                "Features of “{layer}” with a part that cannot reach any center: {count}. Those "
                "parts have a demand of {weight} ({share}), and count in no distance: {features}.",
                **terms(rows),
            )
        )


def _about_remote_facilities(feedback: QgsProcessingFeedback, study: Study) -> None:
    feedback.pushWarning(
        tr(
            "No facility of “{layer}” is near enough to serve the demand well: {names}. Check the "
            "layer's CRS, and that x and y are not swapped.",
            layer=study.fixed.layer_name,
            names=quoted(fixed_names(study)),
        )
    )
