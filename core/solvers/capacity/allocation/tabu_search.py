"""Tabu search for the generalized assignment problem: each row goes whole to one center.

Centers may overflow during the search. The overflow is charged the center's dual price and a
penalty, so it is passed on from center to center until it finds room, as in an ejection chain
(Yagiura, Ibaraki and Glover 2004).

1. Keep the rows that lie near a border between two centers, and a few arcs for each.
2. Score every shift of one row and every swap of two, with the overflow that it causes or ends.
3. Make the best move even if it loses, and other gaining moves that share no center with it.
   A row may not return to the center that it left for a few steps.
4. Raise the penalty of each overfull center, or lower all penalties if none is, and go to 2.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints, Mask, chunks, expand, ranks_within, sums_by
from ....progress import Progress
from .. import tuning
from .dual_prices import median_regret
from .transportation import Transportation


class AssignmentArcs(NamedTuple):
    """The pairs of a row and a center that the search may use, by ascending reduced cost."""

    rows: Ints
    centers: Ints
    costs: Floats  # Each is the cost of the whole row.


class Moves(NamedTuple):
    """Shifts and swaps. A swap enters two arcs, and a shift names its one arc twice."""

    arcs: Ints
    partners: Ints
    sources: Ints
    targets: Ints
    loads: Floats  # This net load passes from the source center to the target.
    costs: Floats  # The cost changes by this much, not counting penalties.


def compute_regrets(transport: Transportation, labels: Ints, prices: Floats) -> tuple[Floats, Ints]:
    """Return each row's extra priced cost at its best other center, and that center."""
    regrets, runners_up = np.empty(len(transport)), np.empty(len(transport), np.intp)
    for rows in chunks(len(transport), len(transport.costs)):
        priced, centers = transport.priced_costs(prices, rows), transport.centers[:, rows]
        own = centers == labels[rows]
        paid = priced.min(axis=0, where=own, initial=np.inf)
        priced[own] = np.inf
        best = priced.argmin(axis=0), np.arange(len(paid))
        regrets[rows], runners_up[rows] = priced[best] - paid, centers[best]
    return regrets, runners_up


def run_tabu_search(
    transport: Transportation,
    labels: Ints,
    prices: Floats,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """Return the cheapest labels found that fit, or else those that overflow least."""
    regrets, runners_up = compute_regrets(transport, labels, prices)
    progress()
    order = np.argsort(regrets, kind="stable")
    depth = tuning.MANY_BORDER_ROWS if transport.has_many_centers else tuning.BORDER_ROWS
    near = ranks_within(labels[order] * len(prices) + runners_up[order]) < depth
    near[: tuning.FEW_ROWS] = True
    rows, labels = np.sort(order[near]), labels.copy()
    border = transport.subset(rows)
    limits = transport.safe_room(labels) + sums_by(labels[rows], border.loads, len(prices))
    arcs = _choose_arcs(border, labels[rows], prices, rng)
    search = TabuSearch(arcs, border.loads, limits, prices, rng)
    scale = median_regret(border, prices) * transport.masses.sum() / transport.loads.sum()
    labels[rows] = search.run(labels[rows], tuning.FIRST_PENALTY * scale, steps, progress)
    return labels


def _choose_arcs(
    transport: Transportation, labels: Ints, prices: Floats, rng: np.random.Generator
) -> AssignmentArcs:
    """Take each row's own center and its cheapest few, and then the best of all other arcs."""
    priced = transport.priced_costs(prices)
    # The noise breaks ties, also among costs of 0, so that no center is favored.
    priced += tuning.TIE * (priced + tuning.TIE) * rng.random(priced.shape)
    reduced = priced - priced.min(axis=0)
    last = min(tuning.ARCS_PER_ROW, len(priced)) - 1
    wanted = np.isfinite(priced) & (reduced <= np.partition(reduced, last, axis=0)[last])
    others = np.flatnonzero(~wanted & np.isfinite(priced))
    extra = max(len(transport), tuning.MIN_EXTRA_ARCS)
    if len(others) > extra:
        others = others[np.argpartition(reduced.ravel()[others], extra)[:extra]]
    wanted.flat[others] = True
    entries, rows = np.nonzero(wanted | (transport.centers == labels) & np.isfinite(priced))
    order = np.argsort(reduced[entries, rows], kind="stable")
    entries, rows = entries[order], rows[order]
    costs = transport.costs[entries, rows] * transport.masses[rows]
    return AssignmentArcs(rows, transport.centers[entries, rows].astype(np.intp), costs)


class TabuSearch(NamedTuple):
    """One search. An assignment, such as `current` or `best`, holds the arc of each row."""

    arcs: AssignmentArcs
    loads: Floats
    limits: Floats  # These are the capacities, less the rows that take no part.
    prices: Floats
    rng: np.random.Generator

    def run(self, labels: Ints, first_penalty: float, steps: int, progress: Progress) -> Ints:
        """Search for so many steps, or for longer while no assignment has fitted."""
        arcs, count = self.arcs, len(self.limits)
        current = np.empty(len(labels), np.intp)
        own = np.flatnonzero(arcs.centers == labels[arcs.rows])
        current[arcs.rows[own]] = own
        best, least_overflow = current.copy(), np.inf
        # A center's penalty is `first_penalty` × 2 ** its exponent.
        exponents, tabu_until = np.zeros(count), np.zeros(len(arcs.rows), np.intp)
        has_many = count - 1 > tuning.MANY_CENTERS
        # Among many centers a step is slow, and eviction finds room for the last rows sooner.
        for step in range(
            steps + 1 if has_many else tuning.INFEASIBLE_STEPS_FACTOR * (steps + count)
        ):
            progress()
            excess = sums_by(arcs.centers[current], self.loads, count) - self.limits
            overflow = np.maximum(excess, 0).sum()
            if not least_overflow:
                best = self._cross_over(best, current, excess)
            elif overflow < least_overflow:
                best, least_overflow = current.copy(), overflow
            if step >= steps and not least_overflow:
                break
            moves = self._list_moves(current, tabu_until <= step)
            if not len(moves.arcs):
                tabu_until[:] = 0
                continue
            urgent = least_overflow and step >= tuning.SLOPE_DELAY * steps
            slope = tuning.PENALTY_SLOPE * _hops_to_room(moves, excess) if urgent else 0
            changes = self._score_moves(moves, excess, first_penalty * 2 ** (exponents + slope))
            if urgent and has_many:
                # Left to seek gains, some of them would overflow at every step.
                changes[(excess[moves.sources] <= 0) & (excess[moves.targets] <= 0)] = np.inf
            taken = _pick_disjoint(moves, changes)
            entering = np.append(moves.arcs[taken], moves.partners[taken])
            moved = arcs.rows[entering]
            tabu_until[current[moved]] = step + self.rng.integers(*tuning.TABU_TENURE)
            current[moved] = entering
            exponents += (excess > 0) * tuning.PENALTY_RISE if overflow else -tuning.PENALTY_FALL
            exponents += tuning.PENALTY_SMOOTHING * (exponents.mean() - exponents)
            exponents = np.clip(exponents, *tuning.PENALTY_RANGE)
        return arcs.centers[best]

    def _list_moves(self, current: Ints, allowed: Mask) -> Moves:
        """List a shift into each `allowed` arc, and then swaps between the best of those."""
        arcs, count = self.arcs, len(self.limits)
        leaving = current[arcs.rows]
        sources = arcs.centers[leaving]
        shifts = np.flatnonzero(allowed & (sources != arcs.centers))
        # NumPy sorts 16-bit integers by radix, which is faster. A border's number may not fit.
        keys = (arcs.centers, sources) if count > 2**8 else (sources * count + arcs.centers,)
        small_type = np.min_scalar_type(max(count, 2**16 - 1))
        for key in keys:
            shifts = shifts[np.argsort(key[shifts].astype(small_type), kind="stable")]
        sources, targets = sources[shifts], arcs.centers[shifts]
        borders = sources * count + targets
        loads = self.loads[arcs.rows[shifts]]
        costs = arcs.costs[shifts] - arcs.costs[leaving[shifts]]

        # The first shifts across a border are paired with the first that cross it the other way.
        each, reverse = np.arange(len(shifts)), targets * count + sources
        counts = np.bincount(borders, minlength=count**2)
        starts = np.cumsum(counts) - counts
        partner_counts = np.minimum(counts[reverse], tuning.SWAP_PARTNERS)
        partner_counts *= (sources < targets) & (each - starts[borders] < tuning.SWAP_PARTNERS)
        one, nth = expand(partner_counts)
        other = starts[reverse[one]] + nth
        first = np.concatenate([each, one])
        loads, costs = loads[first], costs[first]
        loads[len(each) :] -= loads[other]
        costs[len(each) :] += costs[other]
        partners = np.concatenate([shifts, shifts[other]])
        return Moves(shifts[first], partners, sources[first], targets[first], loads, costs)

    def _score_moves(self, moves: Moves, excess: Floats, penalties: Floats) -> Floats:
        """Return what each move adds to the cost plus the charges for overflow."""
        rates = self.prices + penalties
        flat = penalties * (tuning.FLAT_PENALTY * self.loads.mean())
        charges, changes = rates * np.maximum(excess, 0) + flat * (excess > 0), moves.costs.copy()
        for centers, loads in ((moves.sources, -moves.loads), (moves.targets, moves.loads)):
            after = np.maximum(excess[centers] + loads, 0)
            changes += rates[centers] * after + flat[centers] * (after > 0) - charges[centers]
        return changes

    def _cross_over(self, best: Ints, current: Ints, excess: Floats) -> Ints:
        """Copy into `best` each independent part of `current` that fits and is cheaper.

        This is partition crossover (Whitley, Hains and Howe 2009). With many centers, one region
        gets worse while another gets better, and all rarely fit at once. It saves up to 0.6%.
        """
        arcs, rows = self.arcs, np.flatnonzero(best != current)
        old, new = best[rows], current[rows]
        # A part is a connected component of the centers, which the rows that differ join.
        parts, sources, targets = np.arange(len(excess)), arcs.centers[old], arcs.centers[new]
        while (parts[sources] != parts[targets]).any():
            np.minimum.at(parts, sources, parts[targets])
            np.minimum.at(parts, targets, parts[sources])
            parts = parts[parts]
        gains = sums_by(parts[sources], arcs.costs[old] - arcs.costs[new], len(parts))
        gains[parts[excess > 0]] = 0
        best[rows] = np.where(gains[parts[sources]] > 0, new, old)
        return best


def _hops_to_room(moves: Moves, excess: Floats) -> Floats:
    """Count the borders between each center and the nearest with room for a typical overflow."""
    wanted = min(excess[excess > 0].mean(), -excess[:-1].min())
    hops, reached = np.zeros(len(excess)), excess <= -wanted
    is_shift = moves.arcs == moves.partners
    sources, targets = moves.sources[is_shift], moves.targets[is_shift]
    while len(frontier := sources[reached[targets] & ~reached[sources]]):
        hops += ~reached
        reached[frontier] = True
    return hops + ~reached


def _pick_disjoint(moves: Moves, changes: Floats) -> list[int]:
    """Pick the best move even if it loses, and the next best that gain and share no center."""
    gaining = np.flatnonzero(changes < 0)
    if len(gaining) < 2:
        return [int(changes.argmin())]
    gaining = gaining[np.argsort(changes[gaining], kind="stable")[: tuning.MOVES_CONSIDERED]]
    taken: list[int] = []
    busy: set[int] = set()
    ends = zip(moves.sources[gaining].tolist(), moves.targets[gaining].tolist())
    for move, pair in zip(gaining.tolist(), ends):
        if busy.isdisjoint(pair):
            busy.update(pair)
            taken.append(move)
    return taken
