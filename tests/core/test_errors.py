"""The core's errors, which callers may store or send between processes."""

import copy
import pickle

import pytest

from fckmeans.core import errors


@pytest.mark.parametrize(
    "error",
    [
        errors.NoPacking(proven=True),
        errors.Shortfall(demand=2, capacity=1),
        errors.TooHeavy(0, weight=2, capacity=1),
        errors.Unreachable(),
        errors.Canceled("by the caller"),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_error_survives_being_sent_to_another_process(error):
    for twin in (pickle.loads(pickle.dumps(error)), copy.copy(error)):
        assert (type(twin), vars(twin), str(twin)) == (type(error), vars(error), str(error))
