"""Improving a choice that was made on cells, on estimates or among a shortlist of sites.

1. Measure exactly what the table's most promising sites cover, on far finer cells.
2. Add samples of sites around the chosen ones, and swap, until all of those have settled.
3. Search all the measured sites as the table was searched. If that moves a center, go back to 2.
"""

from __future__ import annotations

from collections import Counter

import numpy as np
from scipy import sparse

from ...arrays import Ints
from ...model.problem import Problem
from ...progress import Progress
from ..cost_table import POLISH_PLACES
from ..quotas import Quotas
from ..site_samples import sample_replacements
from .annealing import search_cover
from .model import Covering
from .table import CoverTable, measure_covers

ONES_PER_SITE = 4000  # The cells are so fine that a site covers about this many of them.
SAMPLES = 2  # A center has settled once it has stayed through this many samples around it.
ROUNDS = 12  # Each round moves every center that gains, and they settle in about five.
EFFORT = 0.3  # The table's search has ruled out most choices, so step 3 needs only this share.


class CoverRefiner:
    """Keeps what has been measured from one count of new centers to the next."""

    def __init__(self, table: CoverTable, rng: np.random.Generator, progress: Progress) -> None:
        self._table, self._rng = table, rng
        widest = max(int(np.diff(table.covers.indptr).max()), 1)
        size = min(ONES_PER_SITE * len(table.cells) // widest, POLISH_PLACES)
        self._cells = table.uncovered.coreset(max(size, len(table.cells)), progress)[0]
        self._sites = table.columns[:0]
        self._covers = measure_covers(self._cells, self._sites, table.radius, progress)
        self._samples: Counter[int] = Counter()  # How often each site has been sampled around.

    def improve(
        self,
        problem: Problem,
        starts: list[Ints],
        finalists: Ints,
        multiple: float,
        progress: Progress,
    ) -> tuple[Covering, Ints, Ints]:
        """Return the model of the measured sites, those sites, and the chosen among them.

        Each of the `starts` is a choice of at most as many sites as the problem asks for.
        """
        wanted, rng = np.concatenate([finalists, *starts]), self._rng
        kept = np.flatnonzero(np.isin(self._sites, wanted))
        self._sites, self._covers = self._sites[kept], self._covers[:, kept]
        covering = self._add(problem, wanted, progress)
        slots = [np.flatnonzero(np.isin(self._sites, each)) for each in starts]
        found = (covering.descend(covering.complete(each, progress), progress) for each in slots)
        best, searched = max(found, key=covering.sum_covered), False
        for _ in range(ROUNDS):
            unsettled = np.array([s for s in self._sites[best] if self._samples[s] < SAMPLES])
            if len(unsettled):
                self._samples.update(unsettled.tolist())
                near = sample_replacements(problem, unsettled, self._table.usable, rng)
                covering = self._add(problem, near, progress)
                best = covering.descend(best, progress)
            elif searched:
                break
            else:
                prices, searched = covering.weights / 2, True
                best, _ = search_cover(covering, best, prices, EFFORT * multiple, rng, progress)
        return covering, self._sites, best

    def _add(self, problem: Problem, sites: Ints, progress: Progress) -> Covering:
        """Measure those of the sites that are new, and return the model of all."""
        sites = np.setdiff1d(sites, self._sites)
        covers = measure_covers(self._cells, sites, self._table.radius, progress)
        self._sites = np.append(self._sites, sites)
        self._covers = sparse.hstack([self._covers, covers], format="csc")
        return Covering(self._covers, self._cells.weights, Quotas.of(problem, self._sites))
