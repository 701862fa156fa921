"""QGIS never crashes, and never keeps a run that is over."""

import gc
import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from qgis.core import QgsProcessingException

from fckmeans.tests.helpers import AtStage, layer, run_base_case


@pytest.mark.parametrize("removed", ["layer", "join", "query", "plugin"])
def test_a_run_finishes_on_what_it_took(removed, tmp_path):
    script = Path(__file__).with_name("disturbed_run.py")
    done = subprocess.run(
        [sys.executable, script, removed, tmp_path], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "errors": [],
        "name": "fckmeans",
        "mean": 1360,
        "rows": 1600,
        "renderer": "categorizedSymbol",
    }
    assert "(fckmeans:fckmeans)" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("ending", ["refusal", "cancel"])
def test_a_run_that_ends_early_is_freed(ending, project):
    rows = 20_000
    demand = layer(np.random.default_rng(0).uniform(0, 1000, (rows, 2)))

    def end_early():
        changes = {"CAPACITY": 1} if ending == "refusal" else {"log": AtStage("Writing")}
        with pytest.raises(QgsProcessingException, match=r"shortfall|Canceled"):
            run_base_case("locate", INPUT=demand, **changes)
        gc.collect()

    # The first run imports modules and fills caches.
    end_early()
    tracemalloc.start()
    try:
        end_early()
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    # This is less than one array with a number for each row.
    assert kept < 8 * rows
