"""The transportation problem, solved by Newton's method on its smoothed dual.

Rows may be divided among centers here. The dual has a price ≥ 0 for each center, and maximizes

    sum over rows of min over centers (cost + price × load)  −  sum of price × capacity.

At the optimum every row takes its cheapest priced center, and none overflows. Replacing the
minimum by a softmin of some `width` makes the dual smooth.

1. Share each row among the centers by the softmin. A center's overflow is the dual's gradient.
2. Take a Newton step in the prices, damped so that it stays within a trust radius.
3. Repeat until no center is overfull and none with a price has room.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import spsolve

from ....arrays import NO_CENTER, Floats, Ints, Mask, sums_by
from ....progress import Progress
from .. import tuning
from .transportation import Transportation


class Shipments(NamedTuple):
    """Each entry sends a share of one row to one center."""

    rows: Ints
    centers: Ints
    shares: Floats

    @classmethod
    def whole(cls, labels: Ints) -> Shipments:
        """Send each row that has a center whole to it."""
        rows = np.flatnonzero(labels != NO_CENTER)
        return cls(rows, labels[rows], np.ones(len(rows)))

    def subset(self, which: Ints | Mask) -> Shipments:
        """Keep only these entries."""
        return Shipments(self.rows[which], self.centers[which], self.shares[which])


class DualSolution(NamedTuple):
    """Prices, and how the rows divide among the centers at those prices."""

    prices: Floats  # (k + 1,) They are per unit of load.
    shipments: Shipments
    bound: float  # This is the dual's value, which no allocation undercuts.
    smoothed_bound: float  # Newton's method raises this, the dual's value under the softmin.
    room: Floats  # (k + 1,) Each is a center's capacity less its load.
    cheapest: Ints  # For each shipment, this is the cheapest center of its row.
    hessian_weights: Floats  # So much load passes between those two centers per unit of price.
    row_rates: Floats  # (n,) Times two of a row's shares, this is the load that passes likewise.

    @property
    def served(self) -> Shipments:
        """The shipments without the dummy's."""
        return self.shipments.subset(self.shipments.centers != len(self.prices) - 1)


def median_regret(transport: Transportation, prices: Floats) -> float:
    """How much more a row usually pays at its second choice. Softmin widths are scaled by it."""
    sample = slice(None, None, len(transport) // tuning.REGRET_SAMPLE + 1)
    priced = transport.priced_costs(prices, sample)[:-1]
    priced = np.sort(priced[:, np.isfinite(priced).any(axis=0)], axis=0)
    regrets = priced[1:2] - priced[:1]
    if transport.surcharge:  # It is no measure of how trips differ.
        regrets[regrets > transport.surcharge / tuning.DUMMY_PENALTY] = np.inf
    # If no row has a second choice that differs from its first, the costs set the scale.
    for scales in (regrets[regrets > tuning.TIE * priced[1:2]], priced[priced > 0]):
        if np.isfinite(scales).any():
            return float(np.median(scales[np.isfinite(scales)]))
    return 1.0


def solve_dual(
    transport: Transportation,
    prices: Floats,
    width: float,
    tolerance: float,
    progress: Progress,
    cutoff: float = np.inf,
    all_links: bool = False,
) -> DualSolution:
    """Adjust `prices` until the loads fit to within `tolerance`, under a softmin this wide.

    It stops early once the bound proves that the cost is at least `cutoff`. The Hessian links
    only each row's cheapest center to its others, unless `all_links` is true. That halves the
    steps under a wide softmin, where several centers share a row.
    """
    factors: list[float] = [1] if prices.any() else list(tuning.COLD_START_WIDTHS)
    # Prices may have to climb to a surcharge, which they do quickly only under a wide softmin.
    while factors[0] * width * tuning.FIRST_RADIUS * tuning.SURCHARGE_STEP < transport.surcharge:
        factors.insert(0, factors[0] * tuning.SURCHARGE_STEP)
    for factor in factors:
        dual = _evaluate(transport, _shift_prices(transport, prices), factor * width, progress)
        slack = min(factor, tuning.COLD_START_WIDTHS[0]) * tolerance
        dual = _run_newton(transport, dual, factor * width, slack, cutoff, all_links, progress)
        prices = dual.prices
    return dual


def measure_depths(dual: DualSolution) -> Floats:
    """How deep each center lies in a region of full ones. It is 0 for a center without a price.

    This is the time that a random walk across the borders takes to find room. So unlike the prices,
    it falls from every full center to some neighbour.
    """
    depths, full = np.zeros(len(dual.prices)), np.flatnonzero(dual.prices > 0)
    if len(full):
        damping = np.full(len(full), tuning.DEPTH_DAMPING * (dual.hessian_weights.max() or 1))
        all_links = len(depths) - 1 > tuning.TABU_CENTERS
        depths[full] = _solve_newton_system(dual, full, damping, np.ones(len(full)), all_links)
    return depths


def invert_hessian(dual: DualSolution) -> Floats:
    """(k + 1, k + 1): how much each price rises for a unit of load that is added at each center."""
    inverse, full = np.zeros((len(dual.prices),) * 2), np.flatnonzero(dual.prices > 0)
    if len(full):
        damping = np.full(len(full), tuning.RESPONSE_DAMPING * (dual.hessian_weights.max() or 1))
        units = np.eye(len(full))
        inverse[np.ix_(full, full)] = _solve_newton_system(dual, full, damping, units, True)
    return inverse


def _shift_prices(transport: Transportation, prices: Floats) -> Floats:
    """If capacity is short, shift all prices alike until the dummy takes just the excess load.

    Newton's method is slow to find that common level, and without this ends up to 0.6% worse.
    """
    excess = transport.loads.sum() - transport.capacities[:-1].sum()
    if excess <= tuning.ROUNDING * transport.loads.sum():
        return prices
    priced, loaded = transport.priced_costs(prices), np.flatnonzero(transport.loads)
    # A row turns to the dummy once the prices have risen by its margin.
    margins = (priced[-1] - priced[:-1].min(axis=0))[loaded] / transport.load_per_mass[loaded]
    order = np.argsort(margins, kind="stable")
    last = np.searchsorted(np.cumsum(transport.loads[loaded[order]])[:-1], excess)
    return np.append(np.maximum(prices[:-1] + margins[order[last]], 0), 0)


def _run_newton(
    transport: Transportation,
    dual: DualSolution,
    width: float,
    tolerance: float,
    cutoff: float,
    all_links: bool,
    progress: Progress,
) -> DualSolution:
    total_load, radius = transport.loads.sum(), tuning.FIRST_RADIUS
    price_width = width * transport.masses.sum() / total_load
    for _ in range(tuning.NEWTON_STEPS):
        active = np.flatnonzero((dual.room < 0) | (dual.prices > 0))
        residuals = dual.room[active]
        has_converged = np.abs(residuals).max(initial=0) < tolerance
        if has_converged or dual.bound >= cutoff or radius < tuning.MIN_RADIUS:
            break
        # Damping each center by its own residual keeps its step within about the trust radius.
        damping = (np.abs(residuals) + tuning.MIN_DAMPING * tolerance) / (radius * price_width)
        step = _solve_newton_system(dual, active, damping, residuals, all_links)
        prices = dual.prices.copy()
        prices[active] -= step
        dummy_is_empty = dual.room[-1] > tuning.UNLIMITED * total_load - tolerance
        if dual.room[:-1].sum() >= 0 and dummy_is_empty:
            # When all rows are served, only the differences between prices matter.
            prices[:-1] -= max(prices[:-1].min(), 0)
        trial = _evaluate(transport, np.maximum(prices, 0), width, progress)
        gain_ratio = (trial.smoothed_bound - dual.smoothed_bound) / (residuals * step).sum()
        if gain_ratio > tuning.GOOD_GAIN_RATIO:
            radius = min(radius * tuning.RADIUS_FACTOR, tuning.MAX_RADIUS)
        elif gain_ratio < tuning.POOR_GAIN_RATIO:
            radius = min(radius, np.abs(step).max() / price_width) / tuning.RADIUS_FACTOR
        dual = trial if gain_ratio > 0 else dual
    return dual


def _evaluate(
    transport: Transportation, prices: Floats, width: float, progress: Progress
) -> DualSolution:
    """Compute the smoothed dual at these prices, with its gradient and an approximate Hessian."""
    count, least_costs = len(prices), np.empty(len(transport))
    room = np.minimum(transport.capacities, tuning.UNLIMITED * transport.loads.sum())
    capacity_term, smoothing_term, shipments, links = (prices * room).sum(), 0.0, [], []
    margin = tuning.SOFTMIN_CUTOFF * width
    for rows, shortlists, priced in transport.price_in_chunks(prices, margin):
        progress()
        least = least_costs[rows] = priced.min(axis=0)
        within = np.flatnonzero(priced <= least + margin)
        entry, row = np.divmod(within, len(least))
        center = shortlists[entry, row] if transport.has_shortlists else shortlists[:, 0][entry]
        odds = np.exp((least[row] - priced.ravel()[within]) / width)
        sums = sums_by(row, odds)
        shares = odds / sums[row]
        loads = shares * transport.loads[rows][row]
        smoothing_term += width * (transport.masses[rows] * np.log(sums)).sum()
        room -= sums_by(center, loads, count)
        # The approximate Hessian counts the load between a row's cheapest center and another.
        cheapest, is_cheapest = np.empty(len(least), np.intp), odds == 1
        cheapest[row[is_cheapest]] = center[is_cheapest]
        sensitivity = loads * (transport.load_per_mass[rows] / sums / width)[row]
        links.append((cheapest[row], sensitivity))
        shipments.append((row + rows.start, center, shares))
    bound = float((transport.masses * least_costs).sum() - capacity_term)
    joined = Shipments(*map(np.concatenate, zip(*shipments)))
    sources, sensitivities = map(np.concatenate, zip(*links))
    rates = transport.loads * transport.load_per_mass / width
    smoothed = bound - smoothing_term
    return DualSolution(prices, joined, bound, smoothed, room, sources, sensitivities, rates)


def _tabulate_links(dual: DualSolution, all_links: bool) -> Floats:
    """(k + 1, k + 1): the load that passes between each two centers per unit of price."""
    count, (rows, centers, shares) = len(dual.prices), dual.shipments
    if not all_links:
        weights = sums_by(dual.cheapest * count + centers, dual.hessian_weights, count**2)
        return weights.reshape(count, count) + weights.reshape(count, count).T
    rows, centers, shares = dual.shipments.subset(np.flatnonzero(shares > tuning.LINK_SHARE))
    entries = shares * np.sqrt(dual.row_rates)[rows], (rows, centers)
    roots = sparse.csr_matrix(entries, (len(dual.row_rates), count))
    return np.asarray((roots.T @ roots).toarray())


def _solve_newton_system(
    dual: DualSolution, active: Ints, damping: Floats, residuals: Floats, all_links: bool
) -> Floats:
    """Divide `residuals` by the `active` centers' damped Hessian, which is a graph's Laplacian."""
    count, targets = len(dual.prices), dual.shipments.centers
    if count - 1 <= tuning.MANY_CENTERS:
        square = _tabulate_links(dual, all_links)
        np.fill_diagonal(square, 0)
        square = square[active]
        hessian = np.diag(square.sum(axis=1) + damping) - square[:, active]
        # With its default workspace dsysv is unblocked, so threads do not change its rounding.
        return lapack.dsysv(hessian, residuals.reshape(len(active), -1))[2].reshape(residuals.shape)
    apart = dual.cheapest != targets
    ends = dual.cheapest[apart], targets[apart]
    links = sparse.csr_matrix((dual.hessian_weights[apart], ends), (count, count))
    links = (links + links.T)[active]
    hessian = sparse.diags(links @ np.ones(count) + damping) - links[:, active]
    return spsolve(hessian.tocsc(), residuals, "MMD_AT_PLUS_A", use_umfpack=False)
