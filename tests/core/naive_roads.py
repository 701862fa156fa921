"""Trips by road with every point spliced into the graph, and made-up towns to try them on."""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from fckmeans.core.geometry.places import Places
from fckmeans.core.geometry.rings import Rings
from fckmeans.core.geometry.space import PLANE, Region
from fckmeans.core.model.sites import Sites
from fckmeans.core.objectives.total_distance import TOTAL_DISTANCE
from fckmeans.core.progress import SILENT
from fckmeans.core.solve import solve
from fckmeans.core.travel.roads.building import Obstacles, build_graph
from fckmeans.core.travel.roads.lines import Lines, Ways
from fckmeans.core.travel.roads.network import Roads, build_road_problem

LEAVING, ON_PUBLIC_ROADS, ARRIVING = range(3)  # how far a route has come


class Road(NamedTuple):
    shape: np.ndarray
    forward: float = 1.0
    backward: float = 1.0
    leg: float = 1.0
    delay: float = 0.0
    access_only: bool = False
    ferry: bool = False
    closed: bool = False


def road(*vertices, **way):
    return Road(np.array(vertices, float), **way)


def ferry(*vertices, wait=0.0, **way):
    return road(*vertices, leg=np.inf, delay=wait, ferry=True, **way)


def obstacles(bollards=(), gates=(), flood=None):
    """A `flood` is a box: west, south, east, north."""
    open_ground = None
    if flood is not None:
        corners = np.array(flood, float)[[[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]],]
        open_ground = Region.of(Rings.of([corners]), PLANE, inverted=True)
    return Obstacles(*(np.reshape(each, (-1, 2)) * 1.0 for each in (bollards, gates)), open_ground)


def graph(roads, tolerance=0.1, **choices):
    shapes, *ways = zip(*(Road(*each) for each in roads))
    owners = np.repeat(np.arange(len(shapes)), [len(shape) for shape in shapes])
    lines = Lines(np.vstack(shapes), owners, Ways._make(map(np.array, ways)))
    return build_graph(lines, PLANE, SILENT, tolerance=tolerance, **choices)


def problem(roads, points, fixed, weights=None, candidates=None, **choices):
    given = Places.of(np.array(points, float), weights)
    sites = Sites.of(np.array(fixed, float).reshape(-1, 2), candidates)
    in_the_way = choices.get("obstacles", obstacles())
    built = graph(roads, walking=choices.get("walking", 1), obstacles=in_the_way)
    limit, to_center = choices.get("limit", 2000), choices.get("to_center", True)
    used = Roads(built, limit, to_center, in_the_way.open_ground)
    return build_road_problem(given, sites, choices.get("objective", TOTAL_DISTANCE), used)


def solve_trips(roads, points, fixed=((0, 0),), **choices):
    """The trips that the product finds, to compare with known ones."""
    return solve(problem(roads, points, fixed, **choices)).distances.tolist()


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


def countryside(seed):
    """The town ten times as large, with access-only short cuts, an island and two ferries."""
    rng = np.random.default_rng(seed)
    roads = [each._replace(shape=10 * each.shape, leg=1.0) for each in town(seed, 4)]
    corners = np.array([each.shape[::2] for each in roads[:4]])
    for row, column in rng.permutation([(0, 0), (1, 1), (0, 2), (2, 0), (2, 1)])[:4]:
        start, end = corners[row, column], corners[row + 1, column + 1]
        backward = rng.choice([0.2, np.inf])
        roads.append(road(start, end, forward=0.2, backward=backward, access_only=True))
    shore = [(4500, 500), (4500, 2500), (5200, 1500)]
    roads.append(road(*shore))
    roads.append(ferry(corners[0, 3], shore[0], forward=0.4, backward=0.4, wait=300))
    roads.append(ferry(corners[3, 3], shore[1], forward=0.7, backward=0.7, wait=300))
    return roads


def in_metres(roads):
    """The same roads, on which a trip costs its length."""
    return [
        Road(each.shape, *np.where(np.isinf(each[1:4]), np.inf, 1.0), 0.0, *each[5:])
        for each in roads
    ]


def flooded(roads, box):
    """The roads in single segments, cut at the sides of a box and closed inside it."""
    low, high, pieces = np.array(box[:2]), np.array(box[2:]), []
    for each in roads:
        for a, b in zip(each.shape, each.shape[1:]):
            sides = np.sort([(low - a) / (b - a + 1e-300), (high - a) / (b - a + 1e-300)], axis=0)
            first, last = max(sides[0].max(), 0), min(sides[1].min(), 1)
            if first >= last:
                pieces.append(each._replace(shape=np.array([a, b])))
                continue
            stops = [a, a + first * (b - a), b if last == 1 else a + last * (b - a), b]
            for one, other, closed in zip(stops, stops[1:], (False, True, False)):
                if (one != other).any():
                    pieces.append(each._replace(shape=np.array([one, other]), closed=closed))
    return pieces


class Foot(NamedTuple):
    """Where a point joins the roads."""

    gap: float
    piece: int
    fraction: float
    position: tuple
    road: Road


def split(roads):
    ways = (Road(*each) for each in roads)
    return [(a, b, way) for way in ways for a, b in zip(way.shape, way.shape[1:])]


def join(roads, point):
    """Of equally near roads, a public one."""
    feet = []
    for index, (a, b, way) in enumerate(split(roads)):
        part = np.clip((point - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
        foot = b if part == 1 else a + part * (b - a)
        if np.isfinite(way.leg):
            feet.append(Foot(np.linalg.norm(point - foot), index, part, tuple(foot), way))
    return min(feet, key=lambda foot: (foot.gap, foot.road.access_only))


def search(arcs, start, leg):
    """For each node and stage that is reached, the cost and whether a ferry was taken."""
    stage = LEAVING if start.road.access_only else ON_PUBLIC_ROADS
    known, heap = {}, [(leg, start.position, stage, False)]
    while heap:
        cost, node, stage, sailed = heapq.heappop(heap)
        if (node, stage) not in known and np.isfinite(cost):
            known[node, stage] = cost, sailed
            if stage != ARRIVING:
                heapq.heappush(heap, (cost, node, stage + 1, sailed))
            for other, more, way in arcs[node]:
                if way.access_only == (stage != ON_PUBLIC_ROADS):
                    heapq.heappush(heap, (cost + more, other, stage, sailed or way.ferry))
    return known


def routes(roads, starts, ends, walking=1):
    """Three tables from each start to each end: the cost by road, whether that takes a ferry, and
    the cost of walking straight, which is infinite where that is not allowed.

    There must be no scraps, no public road behind an access-only one, and no delay but that of a
    ferry with one segment.
    """
    feet, stops = [join(roads, point) for point in np.vstack([starts, ends])], defaultdict(set)
    for foot in feet:
        stops[foot.piece].add((foot.fraction, foot.position))
    arcs = defaultdict(list)
    for index, (a, b, way) in enumerate(split(roads)):
        chain = [at for _, at in sorted({(0, tuple(a)), (1, tuple(b)), *stops[index]})]
        for one, other in zip(chain, chain[1:]) if not way.closed else ():
            length = np.linalg.norm(np.subtract(one, other))
            arcs[one].append((other, length * way.forward + way.delay, way))
            arcs[other].append((one, length * way.backward + way.delay, way))

    def leg(foot):
        return min(foot.gap, 100) * min(foot.road.leg, walking) + max(foot.gap - 100, 0) * walking

    by_road, by_ferry, on_foot = np.zeros((3, len(starts), len(ends)))
    for row, start in enumerate(feet[: len(starts)]):
        known = search(arcs, start, leg(start))
        for column, end in enumerate(feet[len(starts) :]):
            stage = ARRIVING if end.road.access_only else ON_PUBLIC_ROADS
            cost, by_ferry[row, column] = known.get((end.position, stage), (np.inf, False))
            by_road[row, column] = cost + leg(end)
            apart = np.linalg.norm(np.subtract(starts[row], ends[column]))
            on_foot[row, column] = apart * walking if apart <= start.gap + end.gap else np.inf
    return by_road, by_ferry > 0, on_foot


def table(roads, starts, ends, walking=1):
    """The cost of the trip from each start to each end."""
    by_road, _, on_foot = routes(roads, starts, ends, walking)
    return np.minimum(by_road, on_foot)
