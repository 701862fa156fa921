"""The parameters and outputs of “Win market share”."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis.core import QgsProcessingOutputNumber, QgsProcessingParameterRasterDestination
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from ..framework.refusal import build_refusal
from ..results.market import FIGURES
from . import common, outputs, planning, ranges, travel
from .arguments import Arguments
from .inputs import DecayKind, Inputs, MarketInput, SitesInput
from .kinds import Shape, choice, field, integer, layer, number, section, sink, with_help

MOST_POWER = 100  # Far below this, all goes to the nearest store already.


def define_inputs() -> list[Parameter]:
    size_help = tr(
        "How attractive each store is, such as its floor area. Use one unit for all stores. NULL "
        "counts as the median size, and a store of size 0 draws nothing."
    )
    return [
        *common.demand(),
        layer(
            "FIXED",
            tr("Own stores"),
            tr("The stores that your chain has today. Leave it out to enter a new market."),
        ),
        field(
            "FIXED_NAME_FIELD",
            tr("Name of own stores"),
            tr("Names the facilities in the results. Without it they are Fixed 1, Fixed 2, …"),
            "FIXED",
        ),
        field("FIXED_SIZE_FIELD", tr("Size of own stores"), size_help, "FIXED"),
        layer(
            "COMPETITORS",
            tr("Competitors"),
            tr("The stores of all other chains, without your own. A run needs at least one."),
        ),
        field(
            "COMPETITOR_NAME_FIELD",
            tr("Name of competitors"),
            tr("Names the competitors in the results. Without it they are Rival 1, Rival 2, …"),
            "COMPETITORS",
        ),
        field("COMPETITOR_SIZE_FIELD", tr("Size of competitors"), size_help, "COMPETITORS"),
        integer(
            "NEW_COUNT",
            tr("Number of new stores"),
            tr("With a target share, this is the most to open. With 0, today is described."),
            1,
            (0, ranges.MOST_NEW),
        ),
        number(
            "NEW_SIZE",
            tr("Size of a new store"),
            tr(
                "Unset, it is the median size of today's stores. Without sizes, each of those is 1."
            ),
        ),
        number(
            "TARGET_SHARE",
            tr("Target share, in percent"),
            tr("Opens the fewest new stores that give the chain this share of the market."),
            most=100,
        ),
        *_define_decay(),
        *travel.roads(),
        *common.places(
            *common.candidates(),
            field(
                "CANDIDATE_SIZE_FIELD",
                tr("Size at each site"),
                tr("The size of a store on each site. Where it is NULL, the general size applies."),
                "CANDIDATES",
            ),
        ),
        *travel.matrix(),
        *common.solving(common.search(published=False)),
    ]


def define_outputs() -> list[Any]:
    raster = QgsProcessingParameterRasterDestination(
        "OUTPUT_RASTER", tr("Share by cell"), optional=True
    )
    raster_help = tr(
        "For a demand raster, a GeoTIFF on its grid. Band 1 is the chain's share, band 2 the "
        "likeliest store's CLUSTER_ID, and band 3 the share today."
    )
    gains = sink(
        "OUTPUT_GAINS",
        tr("Gain of a new store"),
        tr("What one more store would win the chain today, in each grid cell or on each site."),
        Shape.TypeVectorAnyGeometry,
        on=False,
    )
    more = [planning.alternatives(), gains, with_help(raster, raster_help)]
    return [
        *section(tr("Map of gains"), rare=[planning.cell_size()]),
        sink(
            "OUTPUT",
            tr("The chain's share"),
            tr("Every demand feature, with the chain's share of it and its likeliest store."),
            Shape.TypeVectorAnyGeometry,
        ),
        sink(
            "OUTPUT_NEW_CENTERS",
            tr("New stores"),
            tr("What each draws, wins from competitors, and takes from your own stores."),
            Shape.TypeVectorPoint,
        ),
        sink(
            "OUTPUT_ALL_CENTERS",
            tr("All stores"),
            tr("Own, new and rival stores, with what each draws now and drew before."),
            Shape.TypeVectorPoint,
        ),
        *outputs.report(),
        *section(tr("More layers"), more),
        *(QgsProcessingOutputNumber(each.id, each.label()) for each in FIGURES),
        outputs.unit(),
    ]


def read_inputs(arguments: Arguments, *, adds_centers: bool) -> Inputs:
    """Read the layers, the travel, the sizes and the decay."""
    if not arguments.has("COMPETITORS"):
        raise build_refusal(
            "Without competitors the chain has the whole market wherever it builds. Give "
            "{competitors}, or use “Locate facilities” with the aim “Most visits”.",
            competitors=arguments.describe("COMPETITORS"),
        )
    competitors = SitesInput(
        "COMPETITORS",
        ranges.MOST_COMPETITORS,
        arguments.text("COMPETITOR_NAME_FIELD"),
        size_field=arguments.text("COMPETITOR_SIZE_FIELD"),
    )
    target = arguments.number("TARGET_SHARE")
    market = MarketInput(
        competitors,
        DecayKind(arguments.choice("DECAY")),
        power=arguments.number("DECAY_POWER") or 0,
        half_distance=arguments.number("HALF_DISTANCE"),
        new_size=arguments.number("NEW_SIZE"),
        target_share=None if target is None else target / 100,
    )
    size, sales, site_size = map(
        arguments.read_field, ("FIXED_SIZE_FIELD", "FIXED_SALES_FIELD", "CANDIDATE_SIZE_FIELD")
    )
    _check_market(arguments, market, adds_centers=adds_centers)
    inputs = planning.read_inputs(arguments, adds_centers=adds_centers)
    fixed = inputs.fixed and replace(inputs.fixed, size_field=size, sales_field=sales)
    candidates = inputs.candidates and replace(inputs.candidates, size_field=site_size)
    return replace(inputs, fixed=fixed, candidates=candidates, market=market)


def _define_decay() -> list[Parameter]:
    parameters = [
        choice(
            "DECAY",
            tr("A store's pull"),
            tr("A customer's spending is divided among the stores in proportion to their pull."),
            [
                tr("Falls with a power of the trip (Huff)"),
                tr("Halves with every half distance"),
                tr("All goes to the nearest store"),
            ],
        ),
        number(
            "DECAY_POWER",
            tr("Power of the trip"),
            tr(
                "With 2, a store twice as far away has a quarter of the pull. Take a higher one "
                "for daily shopping, and a lower one for goods that people travel for."
            ),
            default=2,
            most=MOST_POWER,
        ),
        number(
            "HALF_DISTANCE",
            tr("Half distance, in metres (minutes for the fastest route)"),
            tr(
                "A store this much farther away has half the pull. Over terrain it is in minutes, "
                "and with a matrix or planar distances in their unit."
            ),
        ),
        field(
            "FIXED_SALES_FIELD",
            tr("Sales of own stores"),
            tr(
                "Fits the power or the half distance to these sales, which may be in any unit. "
                "It takes at least five stores. NULL is unknown."
            ),
            "FIXED",
        ),
    ]
    return section(tr("How customers choose"), parameters)


def _check_market(arguments: Arguments, market: MarketInput, *, adds_centers: bool) -> None:
    """Refuse settings that contradict each other, or that leave nothing to decide."""
    has_sales = arguments.has("FIXED_SALES_FIELD")
    if market.decay is DecayKind.NEAREST and has_sales:
        raise build_refusal(
            "If all goes to the nearest store, there is nothing to fit to the sales. Choose "
            "another option for {decay}, or leave the sales out.",
            decay=arguments.describe("DECAY"),
        )
    if market.decay is DecayKind.HALVING and not (market.half_distance or has_sales):
        raise build_refusal(
            "A pull that halves needs a half distance (HALF_DISTANCE) above 0, or sales to fit one "
            "to."
        )
    if market.new_size == 0 and adds_centers:
        raise build_refusal(
            "A new store of size 0 would draw nothing. Raise {size}, or leave it unset.",
            size=arguments.describe("NEW_SIZE"),
        )
