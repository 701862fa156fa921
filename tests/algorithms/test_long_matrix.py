"""A travel matrix with so many rows that the features which write and read it are reused."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from fckmeans.algorithms.reading.layers.sources import BATCH, BATCHES_KEPT
from fckmeans.tests.helpers import depots, layer, run

PLANAR = 1  # This is an index of MEASURE.


@pytest.mark.parametrize("name", [None, "trips.csv", "trips.gpkg"])
def test_every_row_is_written_and_read_back(name, tmp_path):
    homes, sites = np.split(np.random.default_rng(0).uniform(0, 5000, (340, 2)), [300])
    expected = cdist(homes, sites)
    assert expected.size > (BATCHES_KEPT + 2) * BATCH
    given = {"INPUT": layer(homes), "FIXED": depots(sites), "MEASURE": PLANAR}
    written = run("matrix", **given, OUTPUT=str(tmp_path / name) if name else "memory:")

    rows, columns = (np.array(written.column(each), int) - 1 for each in ("FROM_ID", "TO_ID"))
    found = np.full(expected.shape, np.nan)
    found[rows, columns] = np.array(written.column("COST"), float)
    assert len(rows) == expected.size
    np.testing.assert_allclose(found, expected)

    read = run("locate", **given, MATRIX=written.layer(), NEW_COUNT=0)
    np.testing.assert_allclose(read.column("DISTANCE"), expected.min(axis=1))
