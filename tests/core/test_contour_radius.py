"""The largest circle around a center that lies in one of its contours."""

import numpy as np
import pytest
from scipy.spatial import Delaunay

from fckmeans.core.analysis.contours import Contours

SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)], float)


@pytest.mark.parametrize(
    ("kept_beside", "kept_nearby", "radius"), [(1, 1, 1), (1, 0.5, 0), (0, 0, 0)]
)
def test_the_radius_needs_no_corner_on_the_center(kept_beside, kept_nearby, radius):
    """A triangulation drops a point that it cannot tell from its neighbours."""
    mesh = Delaunay(np.vstack([[0, 0], 1e-9 * SQUARE, SQUARE, 3 * SQUARE]))
    assert 0 not in mesh.simplices
    kept = np.repeat([1, kept_beside, kept_nearby, 0], [1, 4, 4, 4])
    assert Contours(mesh, kept, 0).measure_radius(0.95) == pytest.approx(radius, abs=1e-6)
