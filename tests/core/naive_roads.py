"""Trips by road with every point spliced into the graph, and made-up towns to try them on."""

import heapq
from collections import defaultdict

import numpy as np

from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.space import PLANE
from fckmeans.core.model.objectives import TOTAL_DISTANCE
from fckmeans.core.model.sites import Sites
from fckmeans.core.progress import SILENT
from fckmeans.core.travel.roads.graph import graph_of
from fckmeans.core.travel.roads.lines import Lines, Paces
from fckmeans.core.travel.roads.network import Roads, road_problem


def road(*vertices, forward=1.0, backward=1.0, leg=1.0):
    return np.array(vertices, float), forward, backward, leg


def graph(roads, tolerance=0.1):
    shapes, *paces = zip(*roads)
    owners = np.repeat(np.arange(len(shapes)), [len(shape) for shape in shapes])
    lines = Lines(np.vstack(shapes), owners, Paces._make(map(np.array, paces)))
    return graph_of(lines, PLANE, tolerance, 1, SILENT)


def problem(roads, points, fixed, weights=None, candidates=None, **choices):
    given = Places.of(np.array(points, float), weights)
    sites = Sites.of(np.array(fixed, float).reshape(-1, 2), candidates)
    used = Roads(graph(roads), choices.get("limit", 2000), choices.get("to_center", True))
    return road_problem(given, sites, choices.get("objective", TOTAL_DISTANCE), used)


def town(seed, size=6):
    """A bent grid with gaps, loops, parallel and one-way streets, inside a two-way ring."""
    rng = np.random.default_rng(seed)
    corners = 100.0 * np.stack(np.meshgrid(range(size), range(size)), axis=-1)
    corners += rng.uniform(-20, 20, corners.shape)
    roads = []
    for grid in (corners, corners.transpose(1, 0, 2)):
        for row, street in enumerate(grid):
            inner, pace = 0 < row < size - 1, rng.choice([0.5, 1, 2])
            ways = [(pace, pace), (pace, np.inf), (np.inf, pace)][rng.integers(3) * inner]
            bends = (street[1:] + street[:-1]) / 2 + rng.uniform(-15, 15, (size - 1, 2))
            shape = np.insert(street, range(1, size), bends, axis=0)
            roads.append(road(*shape, forward=ways[0], backward=ways[1], leg=max(pace, 1)))
    start, end = corners[0, :2]
    roads.append(road(start, start - (40, 10), start - (10, 40), start, backward=np.inf))
    roads.append(road(start, (start + end) / 2 - (0, 70), end, forward=0.3, backward=0.3))
    return roads


def table(roads, starts, ends):
    """The cost from each start to each end. Every road must be one that may be joined."""
    pieces = [(a, b, *paces) for shape, *paces in roads for a, b in zip(shape, shape[1:])]
    stops, joined = defaultdict(list), []
    for point in np.vstack([starts, ends]):
        feet = []
        for index, (a, b, _, _, leg) in enumerate(pieces):
            part = np.clip((point - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
            foot = b if part == 1 else a + part * (b - a)
            feet.append((np.linalg.norm(point - foot), index, part, tuple(foot), leg))
        distance, index, part, foot, leg = min(feet)
        stops[index].append((part, foot))
        joined.append((foot, distance * leg))
    arcs = defaultdict(list)
    for index, (a, b, forward, backward, _) in enumerate(pieces):
        chain = [foot for _, foot in sorted({(0, tuple(a)), (1, tuple(b)), *stops[index]})]
        for one, other in zip(chain, chain[1:]):
            length = np.linalg.norm(np.subtract(one, other))
            arcs[one].append((other, length * forward))
            arcs[other].append((one, length * backward))

    def row(origin, leg):
        known, heap = {}, [(leg, origin)]
        while heap:
            cost, node = heapq.heappop(heap)
            if node not in known:
                known[node] = cost
                for other, more in arcs[node]:
                    heapq.heappush(heap, (cost + more, other))
        return [known.get(foot, np.inf) + last for foot, last in joined[len(starts) :]]

    return np.array([row(*start) for start in joined[: len(starts)]])
