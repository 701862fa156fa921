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
from ...core.solvers.capacity.islands import IslandShortfall
from ...i18n import tr
from ..parameters.inputs import TerrainInput
from ..parameters.ranges import MOST_CENTERS_WITH_CAPACITY
from ..reading.study import Study
from ..results.naming import list_facility_names
from .wording import amount, quoted


def check_centers(study: Study) -> None:
    """Refuse a run with no centers at all, or with a capacity that cannot be handled."""
    centers, aim = len(study.fixed.names) + study.problem.new_count, study.inputs.aim
    if not centers:
        message = tr(
            "There are no existing facilities and no new centers, so nothing can serve layer "
            "“{layer}”. Ask for at least 1 new center, or give facilities.",
            layer=study.demand.source.name,
        )
    elif study.problem.has_capacity and not aim.allows_capacity:
        message = tr(
            "The aim “{aim}” does not work with a capacity. Remove the capacity, or aim for "
            "the most demand covered.",
            aim=aim.label(),
        )
    elif study.problem.has_capacity and centers > MOST_CENTERS_WITH_CAPACITY:
        message = tr(
            "With a capacity the limit is {most} centers, existing and new together, and this "
            "run has {count}. Solve one region at a time.",
            most=amount(MOST_CENTERS_WITH_CAPACITY),
            count=amount(centers),
        )
    else:
        return
    raise QgsProcessingException(message)


@contextmanager
def as_refusals(study: Study) -> Iterator[None]:
    """Turn the core's errors into translated messages that name the layer and a remedy."""
    try:
        yield
    except (TooFewPlaces, TooFewSites, TooFewClosable) as error:
        message = _explain_count(study, error)
    except (Shortfall, TooHeavy, NoPacking) as error:
        message = _explain_capacity(study, error)
        if _can_serve_some(study, error):
            message += " " + tr(
                "To see who is left out, set “When capacity is short” (SHORTFALL) to “Serve as "
                "much as fits”."
            )
    except Unsupported:  # `check_centers` has already refused a capacity that the aim cannot take.
        message = tr(
            "Opening costs that differ between sites work only with the aim “Least total "
            "distance”. Choose that aim, or give all sites one cost."
        )
    except Unreachable:
        message = _explain_unreachable(study)
    else:
        return
    raise QgsProcessingException(message)


def _can_serve_some(study: Study, error: Shortfall | TooHeavy | NoPacking) -> bool:
    """Tell whether any demand fits into a center, so that allowing a shortfall gives an answer."""
    loads = study.problem.loads[study.problem.given.weights > 0]
    return not isinstance(error, TooHeavy) or bool(loads.min() <= error.capacity)


def _explain_unreachable(study: Study) -> str:
    if isinstance(study.inputs.travel, TerrainInput):
        return tr(
            "No demand of layer “{layer}” can reach any facility or site. Check the friction "
            "raster for NoData between them, and any barriers.",
            layer=study.demand.source.name,
        )
    return tr(
        "No demand of layer “{layer}” can reach any facility or site. Check the roads or the "
        "matrix, and the direction of one-way streets.",
        layer=study.demand.source.name,
    )


def _explain_count(study: Study, error: TooFewPlaces | TooFewSites | TooFewClosable) -> str:
    """Say why so many centers cannot open or close, and whether the areas may be the cause."""
    sites, has_areas = study.problem.sites, study.region is not None
    words = {"asked": amount(error.asked), "most": amount(error.most)}
    words["layer"] = study.demand.source.name
    if isinstance(error, TooFewClosable):
        words["layer"] = study.fixed.layer_name or ""
        return tr(
            "{asked} facilities of layer “{layer}” cannot close: some center must be left, and "
            "those that must stay do not count. Close at most {most}.",
            **words,
        )
    if isinstance(error, TooFewSites):
        words["layer"] = study.candidates.layer_name or words["layer"]
        if sites.anywhere and has_areas and isinstance(study.inputs.travel, TerrainInput):
            return tr(
                "Over terrain a new center stands in the middle of a cell that can be crossed, and "
                "the allowed and excluded areas leave {most} of those for {asked} new centers. "
                "Widen the areas, or give candidate sites.",
                **words,
            )
        if sites.anywhere and has_areas:
            return tr(
                "By road a new center stands on a road, and the allowed and excluded areas leave "
                "{most} spots on usable roads for {asked} new centers. Widen the areas, or give "
                "candidate sites.",
                **words,
            )
        if len(sites.candidates) < len(study.candidates.names):
            return tr(
                "The allowed and excluded areas leave {most} usable sites of layer “{layer}” for "
                "{asked} new centers. Widen the areas, add sites, or ask for fewer.",
                **words,
            )
        return tr(
            "Layer “{layer}” has too few sites for {asked} new centers, not counting repeats and "
            "those under an existing facility. Ask for at most {most}, or add sites.",
            **words,
        )
    if not has_areas:
        return tr(
            "Layer “{layer}” has too few distinct places with demand for {asked} new centers. Ask "
            "for at most {most}.",
            **words,
        )
    if not error.most:
        return tr(
            "Wherever the allowed and excluded areas let a new center stand, it would be no "
            "nearer to any demand of layer “{layer}” than the existing facilities are. Check the "
            "areas and their CRS.",
            **words,
        )
    return tr(
        "The allowed and excluded areas leave too few useful places for {asked} new centers: more "
        "than {most} would shorten no trip of layer “{layer}”. Ask for fewer, or widen the areas.",
        **words,
    )


def _explain_capacity(study: Study, error: Shortfall | TooHeavy | NoPacking) -> str:
    """Say why the demand does not fit into the centers."""
    layer, spread = study.demand.source.name, study.problem.spread
    if isinstance(error, IslandShortfall):
        names = list_facility_names(study)
        return tr(
            "In layer “{layer}”, a demand of {demand} can reach no other facilities than "
            "{names}. Together with all new centers those hold {capacity}: a shortfall of "
            "{shortfall}. Add centers or raise the capacity.",
            layer=layer,
            demand=amount(error.demand),
            names=quoted([names[site] for site in error.sites]),
            capacity=amount(error.capacity),
            shortfall=amount(error.demand - error.capacity),
        )
    if isinstance(error, Shortfall):
        return tr(
            "The demand in layer “{layer}” is {demand}, but all centers together hold "
            "{capacity}: a shortfall of {shortfall}. Add centers or raise the capacity.",
            layer=layer,
            demand=amount(error.demand),
            capacity=amount(error.capacity),
            shortfall=amount(error.demand - error.capacity),
        )
    if isinstance(error, TooHeavy):
        return tr(
            "Feature {id} of layer “{layer}” needs a capacity of {load}, but no center holds more "
            "than {capacity}. Raise the capacity, or split the feature.",
            id=study.demand.ids[spread.owners[error.row] if spread else error.row],
            layer=layer,
            load=amount(error.weight),
            capacity=amount(error.capacity),
        )
    if error.proven:
        cause = tr(
            "The features of layer “{layer}” cannot fit whole into the centers.", layer=layer
        )
    else:
        cause = tr("No way was found to fit the features of layer “{layer}” whole.", layer=layer)
    remedy = tr("Raise the capacity a little, add a center, or split the largest features.")
    return f"{cause} {remedy}"
