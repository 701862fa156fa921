"""The shortest longest trip by relaxation (Chen and Chen 2009).

The model is to choose p centers so that the longest trip to the nearest of them is shortest. Few
places decide that trip, so the search looks only at those that have been found critical.

1. Take a radius a little under the longest trip of the best plan so far.
2. Look for a plan that covers the critical places within it. If none is found, go back to
   step 1 with a radius nearer to the best.
3. Each center's farthest place that is not covered becomes critical.
4. If the plan is the best so far, move the centers with the longest trips to the middle of their
   places. Go back to step 1.
"""

from __future__ import annotations

from typing import Protocol

import numpy as np

from ...arrays import Floats, Ints, Mask, least_by
from ...model.options import Effort
from ...model.travel import Trips
from ...progress import Progress
from .tabu_search import PlanArray, SetCoverSearch

# Each stage has a share by which it shortens the radius, and a share of the swaps that it may
# take. Long strides get near the optimum quickly, and the last stage takes the shortest there is.
STAGES = ((0.05, 0.02), (0.01, 0.1), (0, 1))
SWAPS = 30_000  # One set cover may take this many swaps, which last a few seconds.
# Few places need only one swap for each critical place and center. Beyond this many centers, that
# rate rises to `MOST_PER_PAIR`.
FEW_CENTERS, MOST_PER_PAIR = 10, 2
LEAST_SWAPS = 20  # Even the smallest cover may need this many.
COVER_WORK = 10  # Setting up a cover and measuring its plan takes as long as this many swaps.
SWEEPS = 5  # Step 4 is repeated this often at most, as places change from center to center.


class PCenterModel(Protocol):
    """The places, and where the centers may stand."""

    @property
    def least_cut(self) -> float:
        """A plan is only worth looking for if its longest trip is this share shorter."""

    def measure(self, plan: PlanArray, progress: Progress) -> Trips:
        """Find each place's nearest slot, and its trip there or to a nearer required site."""

    def recenter(self, plan: PlanArray, slot: int, places: Ints) -> float:
        """Move one center, in place, to the middle of these places. Returns their longest trip."""

    def cover(
        self, places: Ints, radius: float, start: PlanArray, swaps: int, search: SetCoverSearch
    ) -> PlanArray | None:
        """Return a plan with trips under `radius` for these places, or None if none is found."""


def shorten_longest_trip(
    model: PCenterModel,
    start: PlanArray,
    critical: Mask,
    effort: Effort,
    budget: float,
    progress: Progress,
) -> tuple[PlanArray, float]:
    """Return a plan that is no worse than `start`, and the work that it took.

    Every place must reach a center of `start`. The `effort` limits the search for each cover. The
    `budget`, in swaps, limits all of them together, since many centers can go on gaining a little
    for very long. Places that turn out to be `critical` are marked there, for the next search.
    """
    search = SetCoverSearch(np.random.default_rng(effort.seed), progress)
    best, best_trips = _recenter_worst(model, start, np.inf, progress)
    per_place = len(start) * float(np.clip(len(start) / FEW_CENTERS, 1, MOST_PER_PAIR))
    for cut, share in STAGES:
        plan, trips = best, best_trips
        while search.work < budget and (longest := float(best_trips.distances.max())):
            search.work += COVER_WORK
            radius = longest * (1 - max(cut, model.least_cut))
            critical[find_farthest(trips, trips.distances >= radius)] = True
            places = np.flatnonzero(critical)
            most = min(SWAPS, per_place * len(places))
            affordable = max(budget - search.work, 0)
            swaps = int(min(effort.multiple * share * most, affordable)) + LEAST_SWAPS
            if (plan := model.cover(places, radius, plan, swaps, search)) is None:
                break
            trips = model.measure(plan, progress)
            farthest = find_farthest(trips, trips.distances >= radius)
            if trips.distances.max() < longest:
                best, best_trips = plan, trips = _recenter_worst(model, plan, radius, progress)
            elif critical[farthest].all():  # The cover was due to rounding.
                break
            critical[farthest] = True
    return best, search.work


def find_farthest(trips: Trips, among: Mask) -> Ints:
    """Find for each center the place `among` these that has the longest trip to it."""
    places = np.flatnonzero(among)
    return places[least_by(trips.labels[places], -trips.distances[places])]


def _recenter_worst(
    model: PCenterModel, plan: PlanArray, radius: float, progress: Progress
) -> tuple[PlanArray, Trips]:
    """Recenter each center that has the longest trip, or one beyond `radius`, while that helps."""
    trips = model.measure(plan, progress)
    for _ in range(SWEEPS):
        longest: Floats = np.zeros(len(plan))
        np.maximum.at(longest, trips.labels, trips.distances)
        moved, needed = plan.copy(), 0.0
        for slot in np.argsort(-longest, kind="stable").tolist():
            if longest[slot] <= min(needed, radius):
                break
            progress()
            needed = max(needed, model.recenter(moved, slot, np.flatnonzero(trips.labels == slot)))
        after = model.measure(moved, progress)
        if after.distances.max() > longest.max():
            break
        plan, trips = moved, after
        if after.distances.max() >= longest.max() * (1 - model.least_cut):
            break
    return plan, trips
