"""Questions that have no answer: the core's errors as messages with a remedy."""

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


def check_count(study: Study, count: int) -> None:
    """Refuse a run with no centers at all, or with a capacity that cannot be handled."""
    centers = len(study.fixed.names) + count
    if not centers:
        raise QgsProcessingException(
            tr(
                "There are no existing facilities and no new centers, so nothing can serve layer "
                "“{layer}”. Ask for at least 1 new center, or give facilities.",
                layer=study.demand.source.name,
            )
        )
    if study.problem.with_new_count(count).has_capacity and centers > MOST_CENTERS_WITH_CAPACITY:
        raise QgsProcessingException(
            tr(
                "With a capacity the limit is {most} centers, existing and new together, and this "
                "run has {count}. Solve one region at a time.",
                most=amount(MOST_CENTERS_WITH_CAPACITY),
                count=amount(centers),
            )
        )


@contextmanager
def explained(study: Study) -> Iterator[None]:
    """Turn the core's refusals into translated ones."""
    layer, spread = study.demand.source.name, study.problem.spread
    try:
        yield
    except TooFewPlaces as error:
        message = _too_little_room(study, error) or tr(
            "Layer “{layer}” has too few distinct places with demand for {asked} new centers. Ask "
            "for at most {most}.",
            layer=layer,
            asked=amount(error.asked),
            most=amount(error.most),
        )
    except TooFewSites as error:
        message = _too_few_allowed(study, error) or tr(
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
            + _or_serve_what_fits()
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
            + _or_serve_what_fits()
        )
    except TooFewClosable as error:
        message = tr(
            "{asked} facilities of layer “{layer}” cannot close: some center must be left, and "
            "those that must stay do not count. Close at most {most}.",
            layer=study.fixed.layer_name,
            asked=amount(error.asked),
            most=amount(error.most),
        )
    except Unsupported as error:
        message = (
            tr(
                "The aims “Most demand covered” and “Shortest longest trip” do not work with a "
                "capacity. Remove the capacity, or aim for the least total distance: a service "
                "distance still reports the coverage."
            )
            if error.feature == Unsupported.CAPACITY
            else tr(
                "Opening costs that differ between sites work only with the aim “Least total "
                "distance”. Choose that aim, or give all sites one cost."
            )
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
            + _or_serve_what_fits()
        )
    else:
        return
    raise QgsProcessingException(message)


def _too_little_room(study: Study, error: TooFewPlaces) -> str | None:
    """The refusal if the areas may be the cause."""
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


def _too_few_allowed(study: Study, error: TooFewSites) -> str | None:
    """The refusal if the areas may be the cause."""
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


def _or_serve_what_fits() -> str:
    return " " + tr(
        "To see who is left out, set “When capacity is short” (SHORTFALL) to “Serve as much as "
        "fits”."
    )
