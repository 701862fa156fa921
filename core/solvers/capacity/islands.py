"""Refusing at once where an island lacks room, although all centers together have enough.

An island is any set of facilities, with the demand that can reach no other facility. That demand
must fit into them and into the new centers, wherever those stand (Hall's condition).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints, Mask
from ...errors import Shortfall
from ...model.problem import Problem
from ...progress import Progress
from ...travel.straight import Straight
from . import tuning
from .packing import find_overfull
from .placement import measure_new_room


@dataclass
class IslandShortfall(Shortfall):
    """Some demand can reach only a few of the facilities, which cannot hold it.

    The capacity includes that of all new centers.
    """

    sites: list[int]

    def __str__(self) -> str:
        return f"where only sites {self.sites} can be reached, {super().__str__()}"


def check_islands(problem: Problem, progress: Progress) -> None:
    """Raise `IslandShortfall` if the islands that lack room need more than the new centers hold."""
    sites, loads = problem.sites.existing, problem.loads
    if isinstance(problem.travel, Straight) or problem.close_count or len(sites) < 2:
        return

    def find_reaching(some: Ints) -> Mask:
        return np.isfinite(problem.travel.nearest(problem.given, some, progress).distances)

    labels = problem.travel.nearest(problem.given, sites, progress).labels
    capacities = problem.sites.capacity(sites)
    is_suspect = find_overfull(labels, loads, capacities)
    is_short, is_captive = np.zeros(len(sites), bool), np.zeros(len(loads), bool)
    for _ in range(tuning.MOST_ISLANDS):
        if not is_suspect.any():
            break
        reaching = find_reaching(sites[is_suspect][:1])
        is_member = np.isin(np.arange(len(sites)), labels[reaching])
        is_suspect &= ~is_member
        if is_member.all() or loads[reaching].sum() <= capacities[is_member].sum():
            continue
        # In a matrix or on one-way roads, some of these rows may reach other facilities too.
        reaching &= ~find_reaching(sites[~is_member])
        if loads[reaching].sum() > capacities[is_member].sum():
            is_short, is_captive = is_short | is_member, is_captive | reaching
    demand, room = loads[is_captive].sum(), capacities[is_short].sum() + measure_new_room(problem)
    if demand > room * (1 + tuning.ROUNDING):
        raise IslandShortfall(float(demand), float(room), sites[is_short].tolist())
