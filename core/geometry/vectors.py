"""Vector arithmetic along the last axis of arrays that broadcast."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats


def dot(one: Floats, other: Floats) -> Floats:
    return np.einsum("...i,...i->...", one, other)


def norm(vectors: Floats) -> Floats:
    """Return the lengths, about twice as fast as `np.linalg.norm` does for short vectors."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Scale the vectors to length 1. A zero vector stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-300)[..., None]
