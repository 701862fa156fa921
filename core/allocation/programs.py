"""The assignment of rows to centers as a linear or integer program, solved by HiGHS.

Effort is limited in branch-and-bound nodes, so it is the same on any machine.
"""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.lib import NumpyVersion
from scipy import optimize, sparse

from ..arrays import Floats, Ints
from ..errors import OldSciPy
from ..progress import Progress
from . import tuning

INFEASIBLE = 2  # a status of scipy.optimize.milp
FIRST_SCIPY = "1.10.0"  # whose milp takes a gap


@dataclass(frozen=True)
class Arcs:
    """The centers that each row may go to."""

    options: Ints  # (options, n)
    costs: Floats  # (options, n) for a unit of demand; infinite where there is no way
    weights: Floats  # (n,)
    room: Floats  # (k,) what each center can still take


@dataclass(frozen=True)
class Outcome:
    """What HiGHS found."""

    shares: Floats | None  # (options, n), or None without a solution
    opened: Ints  # the optional centers in use
    impossible: bool  # proven to have no solution


def require_highs() -> None:
    """Refuse to start what cannot be finished."""
    if NumpyVersion(scipy.__version__) < FIRST_SCIPY:
        raise OldSciPy(scipy.__version__, FIRST_SCIPY)


def solve_assignment(arcs: Arcs, nodes: int, progress: Progress, *, whole: bool) -> Outcome:
    """Send each row to one of its options at the least cost, within each center's room."""
    served_once, loads, room = _assignment_rows(arcs, 0)
    constraints = [served_once, optimize.LinearConstraint(loads, -np.inf, room)]
    limits = {"mip_rel_gap": tuning.GAP, "node_limit": nodes}
    return _solve(arcs, _charges(arcs, 0)[0], constraints, limits, progress, whole=whole)


def solve_location(
    arcs: Arcs, optional: int, to_open: int, cutoff: float, gap: float, progress: Progress
) -> Outcome:
    """The same with only `to_open` of the last `optional` centers, for at most `cutoff`."""
    served_once, loads, room = _assignment_rows(arcs, optional)
    centers, columns = arcs.options.ravel(), arcs.options.size + optional
    first, switches = len(room) - optional, np.arange(arcs.options.size, columns)
    loads -= sparse.csr_matrix((room[first:], (first + np.arange(optional), switches)), loads.shape)
    room[first:] = 0
    needy, each = np.flatnonzero(centers >= first), sparse.identity(columns, format="csr")
    charges, unit = _charges(arcs, optional)
    constraints = [
        served_once,
        optimize.LinearConstraint(each[needy] - each[switches[centers[needy] - first]], -np.inf, 0),
        optimize.LinearConstraint(np.asarray(each[switches].sum(axis=0)), to_open, to_open),
        optimize.LinearConstraint(loads, -np.inf, room),
        optimize.LinearConstraint(charges[None], -np.inf, cutoff / unit),
    ]
    limits = {"mip_rel_gap": gap, "node_limit": tuning.PROOF_NODES}
    return _solve(arcs, charges, constraints, limits, progress, whole=True)


def _assignment_rows(arcs: Arcs, switches: int) -> tuple[Any, Any, Floats]:
    """That each row is served once; and the centers' loads and room, in mean weights."""
    columns, count, unit = np.arange(arcs.options.size), len(arcs.weights), arcs.weights.mean()
    rows, width = columns % count, len(columns) + switches
    once = sparse.csr_matrix((np.ones(len(columns)), (rows, columns)), (count, width))
    entries = (arcs.weights[rows] / unit, (arcs.options.ravel(), columns))
    loads = sparse.csr_matrix(entries, (len(arcs.room), width))
    room = np.minimum(arcs.room, arcs.weights.sum()) / unit
    return optimize.LinearConstraint(once, 1, 1), loads, room


def _charges(arcs: Arcs, switches: int) -> tuple[Floats, float]:
    """Each column's cost, in a unit that makes the usual one 1, and that unit."""
    charges = (np.where(np.isinf(arcs.costs), 0, arcs.costs) * arcs.weights).ravel()
    unit = float(np.median(charges[charges > 0])) if charges.any() else 1
    return np.append(charges / unit, np.zeros(switches)), unit


def _solve(
    arcs: Arcs,
    charges: Floats,
    constraints: list[Any],
    limits: dict[str, float],
    progress: Progress,
    *,
    whole: bool,
) -> Outcome:
    allowed = np.ones(len(charges))
    allowed[: arcs.costs.size] = np.isfinite(arcs.costs).ravel()
    # HiGHS cannot be interrupted, so it works on a thread that a cancel leaves behind.
    pool = ThreadPoolExecutor(1)
    job = pool.submit(
        optimize.milp,
        charges,
        constraints=constraints,
        integrality=np.full(len(charges), int(whole)),
        bounds=optimize.Bounds(0, allowed),
        options=limits,
    )
    pool.shutdown(wait=False)
    while not wait([job], timeout=0.1).done:
        progress()
    found = job.result()
    if found.x is None:
        return Outcome(None, np.empty(0, np.intp), found.status == INFEASIBLE)
    shares, switches = np.split(found.x, [arcs.options.size])
    return Outcome(shares.reshape(arcs.options.shape), np.flatnonzero(switches > 0.5), False)
