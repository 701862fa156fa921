"""The methods as the paper states them, with full tables and no shortcuts: the core's oracle."""

from itertools import combinations

import numpy as np


def table(points, centers):
    return np.sqrt(((points[:, None] - centers[None]) ** 2).sum(axis=2))


def lloyd(points, weights, fixed, new, limit=300):
    """Returns all centers, the labels and the SSE after each assignment."""
    centers, history = np.vstack([fixed, new]), []
    while True:
        distances = table(points, centers)
        labels = distances.argmin(axis=1)
        history.append((weights * distances.min(axis=1) ** 2).sum())
        moved = centers.copy()
        for center in range(len(fixed), len(centers)):
            mine = labels == center
            moved[center] = np.average(points[mine], axis=0, weights=weights[mine])
        if len(history) > limit or np.array_equal(moved, centers):
            return centers, labels, history
        centers = moved


def plus_plus_odds(points, weights, centers):
    """The chance of each point being the next center."""
    odds = weights * (table(points, centers).min(axis=1) ** 2 if len(centers) else 1)
    return odds / odds.sum()


def plus_plus_chance(points, weights, centers, rows):
    """The chance that K-means++ draws these rows, in this order, after `centers`."""
    return np.prod(
        [
            plus_plus_odds(points, weights, np.vstack([centers, points[list(rows[:done])]]))[row]
            for done, row in enumerate(rows)
        ]
    )


def best_choice(costs, weights, fixed, count):
    """The least unserved weight and then the least total, over every choice of columns."""

    def score(choice):
        paid = costs[:, [*range(fixed), *choice]].min(axis=1)
        served = np.isfinite(paid)
        return weights[~served].sum(), weights[served] @ paid[served]

    return min(map(score, combinations(range(fixed, costs.shape[1]), count)))


def farthest(centers, fixed, count):
    """The `count` centers with the largest mean distance to the fixed ones."""
    return centers[np.argsort(-table(centers, fixed).mean(axis=1))[:count]]


def towns(seed, size=300, dimensions=2):
    """Lumpy weighted demand, and up to three fixed centers."""
    rng = np.random.default_rng(seed)
    middles = rng.uniform(0, 100, (8, dimensions))
    points = middles[rng.integers(8, size=size)] + rng.normal(0, 6, (size, dimensions))
    return (
        points,
        rng.integers(1, 5, size).astype(float),
        rng.uniform(0, 100, (seed % 4, dimensions)),
    )
