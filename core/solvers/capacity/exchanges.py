"""Tabu search for the generalized assignment problem, on the rows that lie near a border.

A step moves a row to another center, or swaps two. A center may overflow on the way, for its dual
price and a surcharge that grows while it stays overfull. So an overflow is passed from center to
center until it finds room, as in an ejection chain (Yagiura, Ibaraki and Glover 2004).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask, chunks, expand, ranks_within, sums_by
from ...progress import Progress
from . import tuning
from .dual_prices import typical_lead
from .transportation import Transportation


class Arcs(NamedTuple):
    """Where each row may go, the most promising arcs first."""

    rows: Ints
    centers: Ints
    costs: Floats  # for the whole row


class Moves(NamedTuple):
    """Single moves and swaps. A single move names its arc twice."""

    arcs: Ints
    partners: Ints
    sources: Ints
    targets: Ints
    loads: Floats  # what passes from source to target, on balance
    costs: Floats


def leads(problem: Transportation, labels: Ints, prices: Floats) -> tuple[Floats, Ints]:
    """What each row would pay extra at its best other center, with prices, and that center."""
    extra, rivals = np.empty(len(problem)), np.empty(len(problem), np.intp)
    for rows in chunks(len(problem), len(problem.costs)):
        priced, centers = problem.priced(prices, rows), problem.centers[:, rows]
        own = centers == labels[rows]
        paid = priced.min(axis=0, where=own, initial=np.inf)
        priced[own] = np.inf
        best = priced.argmin(axis=0), np.arange(len(paid))
        extra[rows], rivals[rows] = priced[best] - paid, centers[best]
    return extra, rivals


def exchanged(
    problem: Transportation,
    labels: Ints,
    prices: Floats,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """The cheapest labels met that fit, or else those that overflow least."""
    extra, rivals = leads(problem, labels, prices)
    progress()
    order = np.argsort(extra, kind="stable")
    near = ranks_within(labels[order] * len(prices) + rivals[order]) < tuning.BORDER_ROWS
    near[: tuning.FEW_ROWS] = True
    rows, labels = np.sort(order[near]), labels.copy()
    some = problem.subset(rows)
    limits = problem.vacancies(labels) + sums_by(labels[rows], some.loads, len(prices))
    search = Tabu(_arcs(some, labels[rows], prices, rng), some.loads, limits, prices, rng)
    scale = typical_lead(some, prices) * problem.sizes.sum() / problem.loads.sum()
    labels[rows] = search.run(labels[rows], tuning.FIRST_SURCHARGE * scale, steps, progress)
    return labels


def _arcs(problem: Transportation, labels: Ints, prices: Floats, rng: np.random.Generator) -> Arcs:
    priced = problem.priced(prices)
    priced *= 1 + tuning.TIED * rng.random(priced.shape)
    reduced = priced - priced.min(axis=0)
    options, rows = np.nonzero(np.isfinite(priced))
    order = np.argsort(reduced[options, rows], kind="stable")
    options, rows = options[order], rows[order]
    wanted = ranks_within(rows) < tuning.OPTIONS
    wanted[np.flatnonzero(~wanted)[: max(len(problem), tuning.FEW_ARCS)]] = True
    wanted |= problem.centers[options, rows] == labels[rows]
    at = options[wanted], rows[wanted]
    return Arcs(
        at[1], problem.centers[at].astype(np.intp), problem.costs[at] * problem.sizes[at[1]]
    )


class Tabu(NamedTuple):
    """One search. Its state is `held`, the arc that each row is on."""

    arcs: Arcs
    loads: Floats
    limits: Floats
    prices: Floats
    rng: np.random.Generator

    def run(self, labels: Ints, surcharge: float, steps: int, progress: Progress) -> Ints:
        """Search for so many steps, or for longer while nothing fits."""
        arcs, count = self.arcs, len(self.limits)
        held = np.empty(len(labels), np.intp)
        own = np.flatnonzero(arcs.centers == labels[arcs.rows])
        held[arcs.rows[own]] = own
        best, least = held.copy(), np.inf
        levels, banned = np.zeros(count), np.zeros(len(arcs.rows), np.intp)
        for step in range(tuning.PERSISTENCE * (steps + count)):
            progress(step / steps)
            excess = self._excess(held)
            overflow = np.maximum(excess, 0).sum()
            if not least:
                best = self._merged(best, held, excess)
            elif overflow < least:
                best, least = held.copy(), overflow
            moves = self._moves(held, banned <= step)
            if step >= steps and not least:
                break
            if not len(moves.arcs):
                banned[:] = 0
                continue
            urgent = least and step >= tuning.UNHURRIED * steps
            slope = tuning.SLOPE * _hops(moves, excess) if urgent else 0
            changes = self._changes(moves, excess, surcharge * 2 ** (levels + slope))
            taken = _disjoint(moves, changes)
            entering = np.append(moves.arcs[taken], moves.partners[taken])
            banned[held[arcs.rows[entering]]] = step + self.rng.integers(*tuning.TENURE)
            held[arcs.rows[entering]] = entering
            levels += (excess > 0) * tuning.RISE if overflow else -tuning.FALL
            levels = np.clip(levels + tuning.EVENING * (levels.mean() - levels), *tuning.SURCHARGES)
        return arcs.centers[best]

    def _excess(self, held: Ints) -> Floats:
        return sums_by(self.arcs.centers[held], self.loads, len(self.limits)) - self.limits

    def _moves(self, held: Ints, allowed: Mask) -> Moves:
        arcs, count = self.arcs, len(self.limits)
        left = held[arcs.rows]
        sources = arcs.centers[left]
        live = np.flatnonzero(allowed & (sources != arcs.centers))
        borders = sources[live] * count + arcs.centers[live]
        # Small integers are sorted by radix.
        order = np.argsort(borders.astype(np.min_scalar_type(count**2)), kind="stable")
        live, borders = live[order], borders[order]
        sources, targets = sources[live], arcs.centers[live]
        loads, costs = self.loads[arcs.rows[live]], arcs.costs[live] - arcs.costs[left[live]]

        # The first arcs across a border are paired with the first that run the other way.
        each, back = np.arange(len(live)), targets * count + sources
        counts = np.bincount(borders, minlength=count**2)
        firsts = np.cumsum(counts) - counts
        starts, widths = firsts[back], np.minimum(counts[back], tuning.PARTNERS)
        widths *= (sources < targets) & (each - firsts[borders] < tuning.PARTNERS)
        one, nth = expand(widths)
        other = starts[one] + nth
        first = np.concatenate([each, one])
        loads, costs = loads[first], costs[first]
        loads[len(each) :] -= loads[other]
        costs[len(each) :] += costs[other]
        partners = np.concatenate([live, live[other]])
        return Moves(live[first], partners, sources[first], targets[first], loads, costs)

    def _changes(self, moves: Moves, excess: Floats, surcharges: Floats) -> Floats:
        """What each move adds to the costs and the fines together."""
        # Even the least overflow is fined for some load, or it would cost next to nothing.
        rates, flat = self.prices + surcharges, surcharges * (tuning.FLAT * self.loads.mean())
        fines, changes = rates * np.maximum(excess, 0) + flat * (excess > 0), moves.costs.copy()
        for centers, loads in ((moves.sources, -moves.loads), (moves.targets, moves.loads)):
            after = np.maximum(excess[centers] + loads, 0)
            changes += rates[centers] * after + flat[centers] * (after > 0) - fines[centers]
        return changes

    def _merged(self, best: Ints, held: Ints, excess: Floats) -> Ints:
        """`best`, with each independent part of `held` that fits and is cheaper.

        With many centers one region gets worse while another gets better, and all rarely fit at
        once. This is partition crossover (Whitley, Hains and Howe 2009).
        """
        arcs, rows = self.arcs, np.flatnonzero(best != held)
        old, new = best[rows], held[rows]
        parts, ends = np.arange(len(excess)), (arcs.centers[old], arcs.centers[new])
        while (parts[ends[0]] != parts[ends[1]]).any():
            np.minimum.at(parts, ends[0], parts[ends[1]])
            np.minimum.at(parts, ends[1], parts[ends[0]])
            parts = parts[parts]
        gains = sums_by(parts[ends[0]], arcs.costs[old] - arcs.costs[new], len(parts))
        gains[parts[excess > 0]] = 0
        best[rows] = np.where(gains[parts[ends[0]]] > 0, new, old)
        return best


def _hops(moves: Moves, excess: Floats) -> Floats:
    """Borders from each center to one with room for an overflow: push-relabel's heights."""
    wanted = min(excess[excess > 0].mean(), -excess[:-1].min())
    hops, reached = np.zeros(len(excess)), excess <= -wanted
    single = moves.arcs == moves.partners
    sources, targets = moves.sources[single], moves.targets[single]
    while len(next_to := sources[reached[targets] & ~reached[sources]]):
        hops += ~reached
        reached[next_to] = True
    return hops + ~reached


def _disjoint(moves: Moves, changes: Floats) -> list[int]:
    """The best move even if it loses, and the next best that gain and share no center."""
    gaining = np.flatnonzero(changes < 0)
    if len(gaining) < 2:
        return [int(changes.argmin())]
    gaining = gaining[np.argsort(changes[gaining], kind="stable")[: tuning.RUNNERS_UP]]
    taken: list[int] = []
    busy: set[int] = set()
    ends = zip(moves.sources[gaining].tolist(), moves.targets[gaining].tolist())
    for move, pair in zip(gaining.tolist(), ends):
        if busy.isdisjoint(pair):
            busy.update(pair)
            taken.append(move)
    return taken
