"""The combinations that no solver supports, which are refused before any work is done."""

from __future__ import annotations

from ..errors import Unsupported
from ..model.problem import Problem
from ..objectives.base import LloydObjective


def check_capacity_supported(problem: Problem) -> None:
    """The capacity solver moves centers by Lloyd's step, so the objective must have one."""
    if problem.has_capacity and not isinstance(problem.objective, LloydObjective):
        raise Unsupported(problem.objective.NAME, Unsupported.CAPACITY)


def check_opening_costs(problem: Problem) -> None:
    """Opening costs that differ between sites can only be set against something with a price."""
    if problem.new_count and problem.sites.opening_costs_differ:
        if not problem.objective.HAS_PRICE:
            raise Unsupported(problem.objective.NAME, Unsupported.OPENING_COSTS)
        if not 0 < problem.travel_price < float("inf"):
            raise ValueError("the price of travel must be finite and above zero")
