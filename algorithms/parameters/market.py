"""The parameters and outputs of “Win market share”."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis.core import QgsProcessingOutputNumber
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...i18n import tr
from ..framework.refusal import build_refusal
from ..results.market import FIGURES
from . import common, outputs, planning, ranges, travel
from .arguments import Arguments
from .inputs import DecayKind, Inputs, MarketInput, SitesInput
from .kinds import (
    Shape,
    choice,
    field,
    integer,
    layer,
    number,
    raster_sink,
    section,
    sink,
)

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
            tr("The stores of all other chains, without your own. This layer is required."),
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
            tr(
                "How many stores to open. With a target share, it is the most that may open. With "
                "0, the results describe today's market."
            ),
            1,
            (0, ranges.MOST_NEW),
        ),
        number(
            "NEW_SIZE",
            tr("Size of a new store"),
            tr(
                "In the same unit as the other stores' sizes. If it is not set, a new store has "
                "the median size of today's stores. If you give no sizes, each of today's stores "
                "has size 1."
            ),
        ),
        number(
            "TARGET_SHARE",
            tr("Target share, in percent"),
            tr("Opens the fewest new stores that give the chain this share of the market."),
            most=100,
        ),
        *_define_decay(),
        *travel.every_kind(),
        *common.places(
            *common.candidates(),
            field(
                "CANDIDATE_SIZE_FIELD",
                tr("Size at each site"),
                tr(
                    "The field with the size of the store that would open on each candidate site. "
                    "Where it is NULL, “Size of a new store” applies."
                ),
                "CANDIDATES",
            ),
        ),
        *common.groups(),
        *common.solving(common.search(published=False)),
    ]


def define_outputs() -> list[Any]:
    raster_help = tr(
        "Made only if the demand is a raster, as a GeoTIFF on the same grid. Band 1 is the chain's "
        "share, band 2 the CLUSTER_ID of the store that draws most, and band 3 the share today."
    )
    raster = raster_sink("OUTPUT_RASTER", tr("Share by cell"), raster_help)
    gains = sink(
        "OUTPUT_GAINS",
        tr("Gain of a new store"),
        tr("What one more store would win the chain today, in each grid cell or on each site."),
        Shape.TypeVectorAnyGeometry,
        on=False,
    )
    groups = sink(
        "OUTPUT_GROUPS",
        tr("Figures by group"),
        tr(
            "Made only if you give a group field or zones. It has the chain's share of each group, "
            "with the new stores and today."
        ),
        Shape.TypeVectorAnyGeometry,
    )
    more = [planning.alternatives(), gains, raster, groups]
    return [
        *section(tr("Map of gains"), rare=[planning.cell_size()]),
        sink(
            "OUTPUT",
            tr("The chain's share"),
            tr(
                "Every demand feature, with the share of its spending that your chain gets, and "
                "the store that gets most."
            ),
            Shape.TypeVectorAnyGeometry,
        ),
        sink(
            "OUTPUT_NEW_CENTERS",
            tr("New stores"),
            tr(
                "The new stores, with the demand that each draws, and how much of that it wins "
                "from competitors or takes from your own stores."
            ),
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
            tr(
                "A store's pull is how strongly it attracts a customer, who spends at each store "
                "in proportion to it. The pull grows with the store's size. Choose here how it "
                "falls with distance or travel time."
            ),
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
                "The distance exponent of the Huff model. With 2, a store twice as far away has a "
                "quarter of the pull. Use a higher value for daily shopping, and a lower one for "
                "goods that people travel far for."
            ),
            default=2,
            most=MOST_POWER,
        ),
        number(
            "HALF_DISTANCE",
            tr("Half distance, in metres (minutes for the fastest route)"),
            tr(
                "Used only if the pull halves with every half distance: a store that is this much "
                "farther away has half the pull. Over terrain it is in minutes. With a travel "
                "matrix or planar distances, it is in their unit."
            ),
        ),
        field(
            "FIXED_SALES_FIELD",
            tr("Sales of own stores"),
            tr(
                "The field with your stores' actual sales, in any unit. The power or the half "
                "distance is then calibrated to them. At least five stores must have sales. Use "
                "NULL where they are unknown."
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
