import os
import re
import subprocess

import numpy as np
import pytest

from fckmeans.tests.helpers import ALGORITHMS, SAMPLE, B, depots, layer, program, run, run_b

HOSTILE = "</script><b>\"x'&"


def body(path):
    return path.read_text(encoding="utf-8").split("<body>")[-1]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_report_leads_with_the_answer_and_ends_with_the_settings(name, tmp_path):
    path = tmp_path / "report.html"
    given = {
        "INPUT": layer(B, name=HOSTILE),
        "FIXED": depots(title=[HOSTILE]),
        "FIXED_NAME_FIELD": "title",
    }
    assert run_b(name, **given, SEED=42, OUTPUT_HTML_FILE=str(path))["OUTPUT_HTML_FILE"] == str(
        path
    )
    page = body(path)
    assert re.search(r"<h1>[^<]*(10 m|0%)[^<]*\.</h1>", page)
    assert "<td>SEED</td><td>42</td>" in page.split("<h2>")[-1]
    assert "<b>" not in page
    assert "&lt;/script&gt;&lt;b&gt;" in page
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=", page)


def test_the_page_does_not_grow_with_the_demand(tmp_path):
    sizes = []
    for count in (20_000, 60_000):
        demand = layer(np.random.default_rng(0).uniform(0, 9000, (count, 2)))
        run_b("fckmeans", INPUT=demand, OUTPUT=None, OUTPUT_HTML_FILE=str(tmp_path / "r.html"))
        sizes.append(len(body(tmp_path / "r.html")))
    assert sizes[1] < 1.1 * sizes[0] < 120_000


@pytest.mark.parametrize(("name", "charts"), [("fckmeans", 3), ("howmany", 3), ("compare", 3)])
def test_the_charts_draw_in_a_browser_and_names_stay_text(name, charts, tmp_path):
    path = tmp_path / "report.html"
    fixed = layer([(480_000, 4_250_000)], "EPSG:32636", title=[HOSTILE])
    given = {**SAMPLE, **ALGORITHMS[name], "FIXED": fixed, "FIXED_NAME_FIELD": "title"}
    run(name, **given, SERVICE_DISTANCE=3000, OUTPUT_HTML_FILE=str(path))
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    profile = f"--user-data-dir={tmp_path / 'browser'}"
    command = [program("chromium"), *flags, profile, "--virtual-time-budget=5000", "--dump-dom"]
    drawn = subprocess.run(
        [*command, path.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    plots = re.sub(r"<script.*?</script>", "", drawn, flags=re.DOTALL).split('js-plotly-plot"')[1:]
    assert len(plots) == charts
    assert all(re.search(r'class="(point|js-line)"', plot) for plot in plots)
    assert name == "compare" or ">&lt;/script&gt;&lt;b&gt;\"x'&amp;</text>" in plots[0]
