"""Simulated annealing over sets of centers, for divisible and for whole rows alike."""

from __future__ import annotations

from typing import Callable, NamedTuple, TypeVar

import numpy as np

from ...arrays import Floats, Ints

State = TypeVar("State")


class Cooling(NamedTuple):
    """The temperature starts at this share of one center's cost, and falls to 0 over the trials."""

    temperature: float
    trials: int


def anneal(
    current: State,
    measure: Callable[[State], tuple[float, float]],
    try_move: Callable[[State, float], State | None],
    cooling: Cooling,
    rng: np.random.Generator,
) -> None:
    """Walk from state to state. `try_move` keeps whatever is worth keeping.

    `measure` gives a state's value and the cost of one center. `try_move` gives a neighbouring
    state whose value is under a limit, or None. The limit follows Metropolis's rule, and is drawn
    ahead so that a hopeless trial can stop early.
    """
    for turn in range(cooling.trials):
        value, cost_per_center = measure(current)
        temperature = cooling.temperature * (1 - turn / cooling.trials) * cost_per_center
        current = try_move(current, value + temperature * rng.exponential()) or current


def rank_with_noise(merits: Floats, spread: float, rng: np.random.Generator) -> Ints:
    """Draw an order in which the odds of coming first fall by a factor e every `spread` ranks."""
    order = np.argsort(-merits, kind="stable")
    gumbel_noise = spread * rng.gumbel(size=len(order))
    return order[np.argsort(np.arange(len(order)) - gumbel_noise)]
