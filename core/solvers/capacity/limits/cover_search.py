"""Choosing sites under capacity so that trips are within a limit, while rows may be divided.

For the most demand covered, simulated annealing swaps one center at a time:

1. Take a center away, and estimate what each site would add to the others (`flows`).
2. Measure the most promising sites exactly, and accept the best by Metropolis's rule.

For the shortest longest trip, the limit is bisected, and the same search tries to cover all.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ....arrays import Floats, Ints
from ....model.problem import Problem
from ....model.sites import Status
from ....model.solution import NO_SITE
from ....progress import Progress
from .. import tuning
from ..annealing import Cooling, anneal, rank_with_noise
from ..movers import center_status, movable_centers, stays_mostly
from .flows import Cover, CoverFlows


@dataclass(frozen=True)
class CoverSearch:
    """The search among c sites for n cells of demand. A choice is an array of columns."""

    problem: Problem
    sites: Ints  # (c,) A spot has NO_SITE, and several free centers may share it.
    trips: Floats  # (c, n) Those that are too long to matter may be infinite.
    weights: Floats
    loads: Floats

    def flows_within(self, limit: float) -> CoverFlows:
        """Prepare to measure what choices cover with trips up to `limit`."""
        within = self.trips <= min(limit, np.finfo(float).max)
        starts = np.append(0, np.cumsum(within.sum(axis=1)))
        cells = np.flatnonzero(within) % within.shape[1]
        reaches = sparse.csr_matrix((np.ones(len(cells)), cells, starts), within.shape)
        capacities = self.problem.sites.capacity(self.sites)
        return CoverFlows.of(reaches, capacities, self.weights, self.loads)

    def cover_most(
        self,
        flows: CoverFlows,
        starts: list[Ints],
        goal: float,
        effort: float,
        rng: np.random.Generator,
        progress: Progress,
    ) -> list[Cover]:
        """Return the best choices that the search meets, the best first. It stops at `goal`."""
        problem, status = self.problem, center_status(self.problem, self.sites)
        best = [flows.cover(start) for start in starts]
        best.sort(key=lambda cover: -cover.value)
        count = len(movable_centers(problem, self.sites[starts[0]]))
        goal = min(goal, self._find_ceiling(flows) * (1 - tuning.ROUNDING))
        values = {np.sort(cover.chosen).tobytes(): cover.value for cover in best}
        # Among many centers that stay, the few new ones hardly interact, so a search soon settles.
        failures, patience = 0, np.inf
        if stays_mostly(problem, self.sites[starts[0]]):
            patience = tuning.COVER_PATIENCE * count * max(effort, 1)

        def try_move(current: Cover, limit: float) -> Cover | None:
            nonlocal failures
            if best[0].value >= goal or failures > patience:
                return None
            progress()
            failures, record = failures + 1, best[0].value
            others, trials = current.chosen, []
            is_double = rng.random() < tuning.COVER_DOUBLE_SWAP_SHARE
            for is_last in [False, True] if is_double else [True]:
                slot = rng.choice(movable_centers(problem, self.sites[others]))
                is_free = status == status[others[slot]]
                is_free[others[self.sites[others] != NO_SITE]] = is_free[others[slot]] = False
                if not len(free := np.flatnonzero(is_free)):
                    return None
                gains = flows.estimate_gains(flows.cover(np.delete(others, slot)))[free]
                ranked = free[rank_with_noise(gains, tuning.OPENING_RANK_SPREAD, rng)]
                for column in ranked[: tuning.COVER_CHOICES if is_last else 1]:
                    others = np.where(np.arange(len(others)) == slot, column, others)
                    key = np.sort(others).tobytes()
                    if is_last and values.get(key, np.inf) > -limit:
                        trials.append(flows.cover(others))
                        best.extend(trials[-1:] if key not in values else [])
                        values[key] = trials[-1].value
            best.sort(key=lambda cover: -cover.value)
            del best[tuning.COVER_FINALISTS :]
            if best[0].value > record * (1 + tuning.TIE):
                failures = 0
            trial = max(trials, key=lambda cover: cover.value, default=None)
            return trial if trial and trial.value > -limit else None

        def measure(cover: Cover) -> tuple[float, float]:
            per_center = cover.value / len(cover.chosen)
            return -cover.value, min(per_center, tuning.COVER_MISS_SCALE * (goal - cover.value))

        reach = flows.reaches.nnz * (1 + tuning.COVER_PAIR_WORK * len(starts[0]) / len(status))
        work = len(flows.worths) ** 0.5 * (reach + tuning.COVER_OVERHEAD)
        trials = min(tuning.COVER_TRIALS_PER_CENTER * count, tuning.COVER_WORK / work) * effort
        cooling = Cooling(tuning.COVER_TEMPERATURE, int(np.ceil(trials)))
        anneal(best[0], measure, try_move, cooling, rng)
        return best

    def cover_all(
        self,
        starts: list[Ints],
        goal: float,
        effort: float,
        rng: np.random.Generator,
        progress: Progress,
    ) -> list[Ints]:
        """Return choices that cover the `goal` within ever shorter limits, the shortest first."""
        limits = [self.find_least_limit(start, goal, progress) for start in starts]
        found, high = [starts[int(np.argmin(limits))]], min(limits)
        if np.isinf(high):
            return found
        for cut in tuning.LIMIT_CUTS:
            while high > 0:
                flows = self.flows_within(high * (1 - cut))
                if self._find_ceiling(flows) < goal:
                    break
                covers = self.cover_most(flows, [found[0], *starts], goal, effort, rng, progress)
                if covers[0].value < goal:
                    starts = [covers[0].chosen]
                    break
                found.insert(0, covers[0].chosen)
                high = self.find_least_limit(found[0], goal, progress)
        return found

    def find_least_limit(
        self,
        chosen: Ints,
        goal: float,
        progress: Progress,
        least: float = 0.0,
        tolerance: float = 0.0,
    ) -> float:
        """The shortest limit within which these sites cover the `goal`; infinite if none does.

        It is at `least` this long, and may be too long by the share `tolerance`.
        """
        own = CoverSearch(
            self.problem, self.sites[chosen], self.trips[chosen], self.weights, self.loads
        )
        limits = np.unique(np.append(own.trips[np.isfinite(own.trips)], np.inf))
        # No shorter limit than `low` reaches enough. It often has the room too, so it comes first.
        nearest = own.trips.min(axis=0)
        order = np.argsort(nearest, kind="stable")
        last = np.searchsorted(np.cumsum(self.weights[order])[:-1], goal)
        least = max(min(least, limits[-2:][0]), nearest[order[last]])
        low, high = int(np.searchsorted(limits, least)), len(limits) - 1
        middle, guesses = low, 0 if tolerance else tuning.LIMIT_GUESSES
        while limits[low] * (1 + tolerance) < limits[high]:
            progress()
            cover = own.flows_within(limits[middle]).cover(np.arange(len(chosen)))
            low, high = (low, middle) if cover.value >= goal else (middle + 1, high)
            middle, guesses = (low + high) // 2, guesses - 1
            if guesses >= 0 and low < high:
                # A guess is seldom too long, so if it suffices, the limit just below it is next.
                guess = np.inf if cover.value >= goal else own._guess_limit(cover, goal)
                middle = int(np.searchsorted(limits, guess).clip(low, high - 1))
        return float(limits[high])

    def fill_up(self, flows: CoverFlows, chosen: Ints, count: int, progress: Progress) -> Ints:
        """Add new centers greedily, until there are `count` centers in all."""
        is_new = np.isin(self.sites, self.problem.sites.existing, invert=True)
        while len(chosen) < count:
            progress()
            gains = np.where(is_new, flows.estimate_gains(flows.cover(chosen)), -np.inf)
            gains[chosen[self.sites[chosen] != NO_SITE]] = -np.inf
            chosen = np.append(chosen, gains.argmax())
        return chosen

    def _guess_limit(self, cover: Cover, goal: float) -> float:
        """The limit at which enough rows can leave the full centers of a `cover` by all sites."""
        is_full, is_limited = np.split(cover.flows[-1].find_cut()[1:], [len(self.sites)])
        rows = np.flatnonzero(is_limited[cover.groups])
        escapes = self.trips[np.ix_(~is_full, rows)].min(axis=0, initial=np.inf)
        order = np.argsort(escapes, kind="stable")
        last = np.searchsorted(np.cumsum(self.weights[rows[order]]), goal - cover.value)
        return float(np.append(escapes[order], np.inf)[last])

    def _find_ceiling(self, flows: CoverFlows) -> float:
        """No choice covers more than this, but for rounding.

        The centers hold only so much. And the new ones add no more together than each does alone.
        """
        problem, status = self.problem, center_status(self.problem, self.sites)
        is_new = status == Status.CANDIDATE

        def sum_largest(amounts: Floats) -> float:
            ranked = np.flatnonzero(is_new)[np.argsort(-amounts[is_new], kind="stable")]
            repeats = np.where(self.sites[ranked] == NO_SITE, problem.new_count, 1)
            return float(np.repeat(amounts[ranked], repeats)[: problem.new_count].sum())

        room = flows.capacities[status == Status.REQUIRED].sum() + sum_largest(flows.capacities)
        room += np.sort(flows.capacities[status == Status.CLOSABLE])[problem.close_count :].sum()
        ceiling = flows.find_ceiling(float(room))
        if not is_new.all():
            today = flows.cover(np.flatnonzero(~is_new))
            ceiling = min(ceiling, today.value + sum_largest(flows.bound_gains(today)[1]))
        return ceiling
