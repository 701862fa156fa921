"""The assignment of whole points to centers as a linear or integer program, solved by HiGHS."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, sparse

from ..arrays import Floats, Ints
from ..progress import Progress

INFEASIBLE = 2  # a status of scipy.optimize.milp


@dataclass(frozen=True)
class Outcome:
    """What HiGHS found."""

    shares: Floats | None  # (options, n), or None without a solution
    opened: Ints  # the optional centers in use
    impossible: bool  # proven to have no solution


def assign(
    options: Ints,
    costs: Floats,
    weights: Floats,
    room: Floats,
    progress: Progress,
    *,
    whole: bool,
    gap: float = 1e-3,
    nodes: int = 200,
    optional: int = 0,
    to_open: int = 0,
    most: float = np.inf,
) -> Outcome:
    """Send each point to one of its `options` at the least cost, within each center's `room`.

    Of the last `optional` centers exactly `to_open` are open, and the others serve nobody.
    Only a solution that costs at `most` so much counts.
    The effort is limited in branch-and-bound `nodes`, so it is the same on any machine.
    """
    arcs, centers = np.arange(options.size), options.ravel()
    points, columns = arcs % len(weights), options.size + optional
    unit = weights.mean()
    room = np.minimum(room, weights.sum()) / unit

    def rows(values: Any, row: Any, column: Any, height: int) -> Any:
        return sparse.csr_matrix((values, (row, column)), shape=(height, columns))

    served_once = rows(np.ones(len(arcs)), points, arcs, len(weights))
    loads = rows(weights[points] / unit, centers, arcs, len(room))
    constraints = [optimize.LinearConstraint(served_once, 1, 1)]
    if optional:
        first, switches = len(room) - optional, options.size + np.arange(optional)
        loads -= rows(room[first:], first + np.arange(optional), switches, len(room))
        room[first:] = 0
        needy = np.flatnonzero(centers >= first)
        each, ones = np.arange(len(needy)), np.ones(len(needy))
        only_if_open = rows(ones, each, needy, len(each))
        only_if_open -= rows(ones, each, switches[centers[needy] - first], len(each))
        count_open = rows(np.ones(optional), np.zeros(optional, int), switches, 1)
        constraints.append(optimize.LinearConstraint(only_if_open, -np.inf, 0))
        constraints.append(optimize.LinearConstraint(count_open, to_open, to_open))
    constraints.append(optimize.LinearConstraint(loads, -np.inf, room))

    prices = np.append((costs * weights).ravel(), np.zeros(optional))
    scale = np.median(prices[prices > 0]) if prices.any() else 1
    if np.isfinite(most):
        constraints.append(optimize.LinearConstraint(prices[None] / scale, -np.inf, most / scale))
    # HiGHS cannot be interrupted, so it works on a thread that a cancel leaves behind.
    pool = ThreadPoolExecutor(1)
    job = pool.submit(
        optimize.milp,
        prices / scale,
        constraints=constraints,
        integrality=np.full(columns, int(whole)),
        bounds=optimize.Bounds(0, 1),
        options={"mip_rel_gap": gap, "node_limit": nodes},
    )
    pool.shutdown(wait=False)
    while not wait([job], timeout=0.1).done:
        progress()
    found = job.result()
    if found.x is None:
        return Outcome(None, np.empty(0, np.intp), found.status == INFEASIBLE)
    shares = found.x[: options.size].reshape(options.shape)
    return Outcome(shares, np.flatnonzero(found.x[options.size :] > 0.5), impossible=False)
