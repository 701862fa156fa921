"""The largest circle around a center that lies in one of its contours."""

import numpy as np
import pytest
from scipy.spatial import Delaunay

from fckmeans.core.analysis.contours import Contours

SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)], float)


@pytest.mark.parametrize("copies", [0, 1, 5])
@pytest.mark.parametrize(("kept_nearby", "radius"), [(1, 1), (0.5, 0)])
def test_samples_on_the_center_do_not_change_the_radius(copies, kept_nearby, radius):
    """A triangulation keeps only one of several equal points, which need not be the first."""
    xy = np.vstack([[0, 0], SQUARE, 3 * SQUARE, np.zeros((copies, 2))])
    kept = np.array([1] + [kept_nearby] * 4 + [0] * 4 + [1] * copies, float)
    assert Contours(Delaunay(xy), kept, 0).measure_radius(0.95) == pytest.approx(radius)
