"""Refusing at once where an island lacks room, although all centers together have enough.

An island is any set of facilities, with the demand that can reach no other facility. That demand
must fit into them and into the new centers, wherever those stand (Hall's condition).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import NO_CENTER, Mask
from ...errors import Shortfall
from ...model.problem import Problem
from ...progress import Progress
from ...travel.straight import Straight
from . import tuning
from .allocation.packing import find_overfull
from .overflow import measure_new_room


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

    labels = problem.travel.nearest(problem.given, sites, progress).labels
    capacities = problem.sites.capacity(sites)
    is_suspect = find_overfull(labels, loads, capacities)
    is_short, is_captive = np.zeros(len(sites), bool), np.zeros(len(loads), bool)
    for _ in range(tuning.MOST_ISLANDS):
        if not is_suspect.any():
            break
        first = sites[is_suspect][:1]
        rows = problem.travel.nearest(problem.given, first, progress).labels != NO_CENTER
        is_member = np.isin(np.arange(len(sites)), labels[rows])
        is_suspect &= ~is_member
        if short := _prove_short(problem, rows, is_member, progress):
            is_captive, is_short = is_captive | short[0], is_short | short[1]
    demand, room = loads[is_captive].sum(), capacities[is_short].sum() + measure_new_room(problem)
    if demand > room * (1 + tuning.ROUNDING):
        raise IslandShortfall(float(demand), float(room), sites[is_short].tolist())


def _prove_short(
    problem: Problem, rows: Mask, is_member: Mask, progress: Progress
) -> tuple[Mask, Mask] | None:
    """Return those `rows` that reach only some facilities and overfill them, and the facilities.

    It starts from the members. Others may be in reach although they are nearest to nobody.
    """
    sites, loads = problem.sites.existing, problem.loads
    for _ in range(tuning.MOST_ISLANDS):
        room, others = problem.sites.capacity(sites[is_member]).sum(), np.flatnonzero(~is_member)
        if not len(others) or loads[rows].sum() <= room:
            break
        labels = problem.travel.nearest(problem.given, sites[others], progress).labels
        is_captive = rows & (labels == NO_CENTER)
        if loads[is_captive].sum() > room:
            return is_captive, is_member
        is_member = is_member | np.isin(np.arange(len(sites)), others[labels[rows & ~is_captive]])
    return None
