"""Going on from rounded labels: making them fit, and lowering their cost."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints
from ....progress import Progress
from .chains import serve_by_chains
from .repair import evict_overflow, exchange_in_cycles, fill_room
from .tabu_search import run_tabu_search
from .transportation import Transportation


class Improver(NamedTuple):
    """The searches for one transportation problem, with its dual prices."""

    transport: Transportation
    prices: Floats
    steps: int
    rng: np.random.Generator
    progress: Progress

    @property
    def may_all_fit(self) -> bool:
        """Whether it is worth seeking labels that leave no row out."""
        return not (self.transport.lacks_capacity or self.transport.surcharge)

    def misses_rows(self, labels: Ints) -> bool:
        """Whether a row with a route is left out, although all may fit."""
        is_out = (labels == self.transport.dummy) & self.transport.has_route
        return self.may_all_fit and bool(is_out.any())

    def make_fit(self, labels: Ints) -> Ints:
        """Evict what overflows, and give it any room that is left."""
        return fill_room(self.transport, evict_overflow(self.transport, labels), self.progress)

    def make_room(self, labels: Ints) -> Ints:
        """Serve what ejection chains can of the rows that these fitting labels leave out."""
        if self.transport.has_shortlists or not self.misses_rows(labels):
            return labels
        return self.make_fit(serve_by_chains(self.transport, labels, self.progress))

    def serve_last_rows(self, labels: Ints) -> Ints:
        """Search only until every row fits. Among many centers that needs all of the steps."""
        steps = self.steps if self.transport.has_many_centers else 0
        return self.make_fit(self._search_serving_all(labels, steps))

    def improve(self, labels: Ints) -> Ints:
        """Return cheap labels that fit, from `labels` that need not."""
        transport, prices, steps, rng, progress = self
        if self.may_all_fit:
            tried = self._search_serving_all(labels, steps)
            if transport.has_many_centers:
                labels = tried = self.make_fit(tried)
            if transport.room(tried).min() >= 0 and not self.misses_rows(tried):
                return self.polish(tried)
        labels = run_tabu_search(transport, self.make_fit(labels), prices, steps, rng, progress)
        return self.polish(evict_overflow(transport, labels))

    def improve_briefly(self, labels: Ints, most_steps: int) -> Ints:
        """Search for at most so many steps from `labels` that fit, and keep the cheaper."""
        found = self._replace(steps=min(self.steps, most_steps)).improve(labels)
        return min(labels, found, key=self.transport.total_cost)

    def polish(self, labels: Ints) -> Ints:
        """Lower the cost of labels that fit, by exchanges that keep them so."""
        transport, prices, _, rng, progress = self
        labels = exchange_in_cycles(transport, labels, prices, rng, progress)
        return fill_room(transport, labels, progress)

    def _search_serving_all(self, labels: Ints, steps: int) -> Ints:
        """Run a tabu search that may leave no row out. Centers overflow if it fails."""
        strict = self.transport.forbid_dummy()
        cheapest = strict.priced_costs(self.prices).argmin(axis=0), np.arange(len(strict))
        labels = np.where(labels == strict.dummy, strict.centers[cheapest], labels)
        return run_tabu_search(strict, labels, self.prices, steps, self.rng, self.progress)
