"""Refuses a run that has no answer, with a message that says what to change."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from qgis.core import QgsProcessingException

from ...core.errors import (
    NoPacking,
    Shortfall,
    TooFewClosable,
    TooFewPlaces,
    TooFewSites,
    TooHeavy,
    Unreachable,
    Unsupported,
)
from ...i18n import tr
from ..parameters.ranges import MOST_CENTERS_WITH_CAPACITY
from ..reading.study import Study
from ..wording import amount


def check_centers(study: Study) -> None:
    """Refuse a run with no centers at all, or with a capacity that cannot be handled."""
    centers, aim = len(study.fixed.names) + study.problem.new_count, study.inputs.aim
    if not centers:
        raise QgsProcessingException(
            tr(
                "There are no existing facilities and no new centers, so nothing can serve layer "
                "“{layer}”. Ask for at least 1 new center, or give facilities.",
                layer=study.demand.source.name,
            )
        )
    if study.problem.has_capacity and not aim.allows_capacity:
        raise QgsProcessingException(
            tr(
                "The aim “{aim}” does not work with a capacity. Remove the capacity, or aim for "
                "the least total distance: a service distance still reports the coverage.",
                aim=aim.label(),
            )
        )
    if study.problem.has_capacity and centers > MOST_CENTERS_WITH_CAPACITY:
        raise QgsProcessingException(
            tr(
                "With a capacity the limit is {most} centers, existing and new together, and this "
                "run has {count}. Solve one region at a time.",
                most=amount(MOST_CENTERS_WITH_CAPACITY),
                count=amount(centers),
            )
        )


@contextmanager
def as_refusals(study: Study) -> Iterator[None]:
    """Turn the core's errors into translated messages that name the layer and a remedy."""
    layer, spread = study.demand.source.name, study.problem.spread
    try:
        yield
    except TooFewPlaces as error:
        message = _blame_areas_for_places(study, error) or tr(
            "Layer “{layer}” has too few distinct places with demand for {asked} new centers. Ask "
            "for at most {most}.",
            layer=layer,
            asked=amount(error.asked),
            most=amount(error.most),
        )
    except TooFewSites as error:
        message = _blame_areas_for_sites(study, error) or tr(
            "Layer “{layer}” has too few sites for {asked} new centers, not counting repeats and "
            "those under an existing facility. Ask for at most {most}, or add sites.",
            layer=study.candidates.layer_name or layer,
            asked=amount(error.asked),
            most=amount(error.most),
        )
    except Shortfall as error:
        message = (
            tr(
                "The demand in layer “{layer}” is {demand}, but all centers together hold "
                "{capacity}: a shortfall of {shortfall}. Add centers or raise the capacity.",
                layer=layer,
                demand=amount(error.demand),
                capacity=amount(error.capacity),
                shortfall=amount(error.demand - error.capacity),
            )
            + _suggest_shortfall()
        )
    except TooHeavy as error:
        message = (
            tr(
                "Feature {id} of layer “{layer}” weighs {weight}, but no center holds more than "
                "{capacity}. Raise the capacity, or split the feature.",
                id=study.demand.ids[spread.owners[error.row] if spread else error.row],
                layer=layer,
                weight=amount(error.weight),
                capacity=amount(error.capacity),
            )
            + _suggest_shortfall()
        )
    except TooFewClosable as error:
        message = tr(
            "{asked} facilities of layer “{layer}” cannot close: some center must be left, and "
            "those that must stay do not count. Close at most {most}.",
            layer=study.fixed.layer_name,
            asked=amount(error.asked),
            most=amount(error.most),
        )
    except Unsupported:  # `check_centers` has already refused a capacity that the aim cannot take.
        message = tr(
            "Opening costs that differ between sites work only with the aim “Least total "
            "distance”. Choose that aim, or give all sites one cost."
        )
    except Unreachable:
        message = tr(
            "No demand of layer “{layer}” can reach any facility or site. Check the roads or the "
            "matrix, and the direction of one-way streets.",
            layer=layer,
        )
    except NoPacking as error:
        cause = (
            tr("The features of layer “{layer}” cannot fit whole into the centers.", layer=layer)
            if error.proven
            else tr("No way was found to fit the features of layer “{layer}” whole.", layer=layer)
        )
        message = (
            cause
            + " "
            + tr("Raise the capacity a little, add a center, or split the largest features.")
            + _suggest_shortfall()
        )
    else:
        return
    raise QgsProcessingException(message)


def _blame_areas_for_places(study: Study, error: TooFewPlaces) -> str | None:
    """Word the refusal if the allowed and excluded areas may leave too few useful places."""
    if study.region is None:
        return None
    if not error.most:
        return tr(
            "Wherever the allowed and excluded areas let a new center stand, it would be no "
            "nearer to any demand of layer “{layer}” than the existing facilities are. Check the "
            "areas and their CRS.",
            layer=study.demand.source.name,
        )
    return tr(
        "The allowed and excluded areas leave too few useful places for {asked} new centers: more "
        "than {most} would shorten no trip of layer “{layer}”. Ask for fewer, or widen the areas.",
        layer=study.demand.source.name,
        asked=amount(error.asked),
        most=amount(error.most),
    )


def _blame_areas_for_sites(study: Study, error: TooFewSites) -> str | None:
    """Word the refusal if the allowed and excluded areas may leave too few sites."""
    sites = study.problem.sites
    if sites.anywhere and study.region is not None:
        return tr(
            "By road a new center stands on a road, and the allowed and excluded areas leave "
            "{most} spots on usable roads for {asked} new centers. Widen the areas, or give "
            "candidate sites.",
            asked=amount(error.asked),
            most=amount(error.most),
        )
    if len(sites.candidates) >= len(study.candidates.names):
        return None
    return tr(
        "The allowed and excluded areas leave {most} usable sites of layer “{layer}” for {asked} "
        "new centers. Widen the areas, add sites, or ask for fewer.",
        layer=study.candidates.layer_name,
        asked=amount(error.asked),
        most=amount(error.most),
    )


def _suggest_shortfall() -> str:
    return " " + tr(
        "To see who is left out, set “When capacity is short” (SHORTFALL) to “Serve as much as "
        "fits”."
    )
