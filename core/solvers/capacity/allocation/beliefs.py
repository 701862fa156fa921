"""Giving whole rows to centers by max-sum belief propagation, where each center holds only a few.

How the rows pack then matters more than the dual prices show. So each row and each of its likely
centers exchange estimates until they agree. A row's *belief* about a center is its cost there plus
that center's charge.

1. Each row bids for each of its centers what it would lose by going to the others.
2. Each center solves a knapsack problem for those bids (`knapsacks`). It charges each row what the
   other bidders lose if that row is taken.
3. Where only some sites may open, those whose knapsacks are worth most do. Any other adds to its
   charges what it lacks to replace one of them.
4. Each row and site leans more toward its present choice (*reinforcement*), which ends their
   wavering. Go to 1 until the rows fit.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints, Mask
from ....progress import Progress
from .. import tuning
from .knapsacks import CenterKnapsacks
from .transportation import Transportation


class Arcs(NamedTuple):
    """The m likely centers of each of n rows. Both arrays are (m, n)."""

    centers: Ints
    costs: Floats  # Each is the cost of the whole row.


class Choice(NamedTuple):
    """Of these centers, only so many may open."""

    centers: Ints
    open_count: int
    fees: Floats


class Detail(NamedTuple):
    """How long the beliefs have to settle, and into how many units a capacity is cut."""

    rounds: int
    units: int


def holds_few_rows(row_count: int, center_count: int) -> bool:
    """Whether each center holds so few rows that this method packs them well."""
    return row_count <= tuning.BELIEF_ROWS * center_count


def packs_by_beliefs(row_count: int, center_count: int) -> bool:
    """Whether the centers are also so many that this method replaces the tabu search."""
    return center_count > tuning.BELIEF_CENTERS and holds_few_rows(row_count, center_count)


def allocate_by_beliefs(
    transport: Transportation,
    prices: Floats,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> list[Ints]:
    """Return the labels of as many runs as replace so many `steps` of tabu search."""
    units = rng.integers(*tuning.KNAPSACK_UNITS, steps // tuning.STEPS_PER_BELIEF_RUN).tolist()
    careful = [Detail(tuning.BELIEF_ROUNDS, each) for each in units]
    details = careful or [Detail(*tuning.QUICK_BELIEFS)]
    arcs = list_arcs(transport, prices)
    return [propagate_beliefs(transport, arcs, prices, each, rng, progress)[0] for each in details]


def list_arcs(transport: Transportation, prices: Floats, *groups: Mask) -> Arcs:
    """Take each row's cheapest centers at these prices from each of the `groups`, and the dummy."""
    fits = transport.loads <= transport.capacities[transport.centers] * (1 + tuning.ROUNDING)
    priced, rows = transport.priced_costs(prices)[:-1], np.arange(len(transport))
    entries = []
    for group in groups or [np.ones(len(prices), bool)]:
        offers = np.where((fits & group[transport.centers])[:-1], priced, np.inf)
        cheapest = np.argsort(offers, axis=0, kind="stable")[: tuning.BELIEF_ARCS]
        entries.append(np.where(np.isfinite(offers[cheapest, rows]), cheapest, -1))
    # The dummy is the last entry. It also stands in where a row has too few centers.
    chosen = np.vstack([*entries, np.full(len(rows), -1)]), rows
    return Arcs(transport.centers[chosen], transport.costs[chosen] * transport.masses)


def propagate_beliefs(
    transport: Transportation,
    arcs: Arcs,
    prices: Floats,
    detail: Detail,
    rng: np.random.Generator,
    progress: Progress,
    choices: Sequence[Choice] = (),
) -> tuple[Ints, Mask]:
    """Return the cheapest labels that overflow least, and which centers are open with them."""
    centers, rows, scale = arcs.centers, np.arange(len(transport)), _measure_trip(transport, arcs)
    knapsacks = CenterKnapsacks(transport, centers, detail.units)
    costs = arcs.costs + tuning.BELIEF_NOISE * scale * rng.random(centers.shape)
    charges, leanings = prices[centers] * transport.loads, np.zeros(centers.shape)
    sites, beliefs = SiteContest(choices, len(prices)), costs + charges
    least, best = (np.inf, np.inf), (rows, sites.is_open)
    for turn in range(round(detail.rounds * tuning.BELIEF_OVERTIME)):
        progress()
        reinforcement = (turn / detail.rounds) ** 2
        bids = _find_alternatives(beliefs, tuning.BELIEF_WIDTH * scale) - costs - leanings
        worths, without, beside = knapsacks.weigh(bids, beliefs)
        hurdles = sites.hold(worths, reinforcement)
        asked = np.maximum(without, hurdles[centers]) - beside
        charges += (1 - tuning.BELIEF_DAMPING) * (asked - charges)
        beliefs = costs + charges + leanings
        leanings = reinforcement * (beliefs - beliefs.min(axis=0))
        beliefs = costs + charges + leanings

        picked = beliefs.argmin(axis=0), rows
        labels = centers[picked]
        overflow = np.maximum(-transport.room(labels), 0).sum()
        overflow += transport.loads[~sites.is_open[labels]].sum()
        if (rank := (overflow, arcs.costs[picked].sum())) < least:
            least, best = rank, (labels, sites.is_open.copy())
        if not overflow and reinforcement > tuning.BELIEF_SETTLED:
            break
    return best


class SiteContest:
    """Decides in each round which sites are open (step 3)."""

    def __init__(self, choices: Sequence[Choice], count: int) -> None:
        """Of `count` centers, those that are in none of the `choices` are always open."""
        self._choices, self._leanings = choices, np.zeros(count)
        self.is_open = np.ones(count, bool)

    def hold(self, worths: Floats, reinforcement: float) -> Floats:
        """Open the sites that are worth most, and return what each must be worth to be open."""
        hurdles = np.full(len(worths), -np.inf)
        for sites, count, fees in self._choices:
            merits = worths[sites] - fees + self._leanings[sites]
            ranked = np.argsort(-merits, kind="stable")
            is_open = self.is_open[sites] = ranked.argsort() < count
            # An open site must beat the best closed one, and a closed site the worst open one.
            margins = merits - merits[np.where(is_open, ranked[count], ranked[count - 1])]
            hurdles[sites], self._leanings[sites] = worths[sites] - margins, reinforcement * margins
        return hurdles


def _measure_trip(transport: Transportation, arcs: Arcs) -> float:
    """What a row usually pays for its trip, which is the scale for noise and for the softmin."""
    paid = arcs.costs[0]
    trips = paid[transport.is_plain_trip(arcs.centers[0], paid)]
    return float(trips.mean()) if trips.any() else tuning.TIE * float(arcs.costs.max())


def _find_alternatives(beliefs: Floats, width: float) -> Floats:
    """(m, n): for each arc, the softmin of the beliefs about the row's other arcs."""
    first, least = (beliefs.argmin(axis=0), np.arange(beliefs.shape[1])), beliefs.min(axis=0)
    others = beliefs - least
    others[first] = np.inf
    regrets = others.min(axis=0)
    odds = np.exp((regrets - others) / width)
    sums = odds.sum(axis=0)
    alternatives = least - width * np.log1p(np.exp(-regrets / width) * np.maximum(sums - odds, 0))
    alternatives[first] = least + regrets - width * np.log(sums)
    return alternatives
