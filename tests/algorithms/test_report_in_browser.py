"""The reports in Chromium: at a desk, on a phone and on paper."""

import json
import os
import re
import subprocess
import zlib
from html import unescape

import numpy as np
import pytest

from fckmeans.tests.helpers import CITY, SAMPLE, TOTAL_DISTANCE, UTM, layer, program, run
from fckmeans.tests.reports import AWKWARD

NAMES = [AWKWARD, "Şişli Büyükşehir Belediyesi Çağlayan Sağlık Müdürlüğü Ek Binası", "W" * 70]
WIDTHS = (1100, 600, 360)
# Chromium's window is never as narrow as a phone, so each width gets a frame.
FRAMES = """<!DOCTYPE html><body>{frames}<pre></pre><script>
const seen = {{}};
onmessage = event => {{
  seen[event.data.width] = event.data;
  document.querySelector("pre").textContent = JSON.stringify(seen);
}};
</script>"""
MEASURE = """<script>onload = () => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const edges = box => [box.left, box.top, box.right, box.bottom];
  const names = all(".map text").filter(each => each.getBoundingClientRect().width);
  parent.postMessage({
    width: innerWidth,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    clipped: all("td, th").filter(each => each.scrollWidth > each.clientWidth + 1).length,
    charts: all(".js-plotly-plot").map(each => all(".point", each).length),
    map: all(".map img").map(each => [each.naturalWidth, edges(each.getBoundingClientRect())]),
    names: names.map(each => each.textContent),
    boxes: names.map(each => edges(each.getBoundingClientRect())),
  }, "*");
}</script>"""


def crowd():
    """Long names close together, some of which close, and many new centers."""
    rng = np.random.default_rng(0)
    return {
        "INPUT": layer([*rng.normal(0, 3000, (400, 2)), None], name="ş" * 80),
        "FIXED": layer(rng.normal(0, 1500, (30, 2)), UTM, title=NAMES * 10),
        "FIXED_NAME_FIELD": "title",
        "CLOSE_COUNT": 9,
        "NEW_COUNT": 25,
    }


def proposal():
    proposed = layer([(480_000, 4_250_000)], "EPSG:32636", title=[AWKWARD])
    terms = {"CAPACITY": 60_000, "SERVICE_DISTANCE": 3000, "TRAVEL_PRICE": 1e4}
    return {**SAMPLE, **terms, "PROPOSED": proposed, "PROPOSED_NAME_FIELD": "title"}


def series():
    terms = {
        "SERVICE_DISTANCE": 3000,
        "OBJECTIVE": TOTAL_DISTANCE,
        "OPENING_COST": 1e9,
        "TRAVEL_PRICE": 1e5,
    }
    return {**SAMPLE, **terms, "MAX_NEW_COUNT": 5, "NETWORK": f"{CITY}|layername=streets"}


# The parameters, and the number of charts.
CASES = {
    "reorganize": (crowd, 1),
    "evaluate": (proposal, 1),
    "howmany": (series, 3),
    "compare": (lambda: {**SAMPLE, "NEW_COUNTS": "1,2", "RUNS": 2}, 3),
}


@pytest.fixture(scope="module", params=CASES)
def report(request, plugin, tmp_path_factory):
    program("chromium")
    path = tmp_path_factory.mktemp("report") / f"{request.param}.html"
    run(request.param, **CASES[request.param][0](), OUTPUT_HTML_FILE=str(path))
    return path


def chromium(page, *options):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    flags += [f"--user-data-dir={page.parent / 'browser'}", "--virtual-time-budget=10000"]
    command = [program("chromium"), *flags, *options, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


def amended(report, markup):
    path = report.with_name("amended.html")
    path.write_text(report.read_text(encoding="utf-8") + markup, encoding="utf-8")
    return path


def test_at_any_width_charts_draw_nothing_overflows_and_names_are_apart(report):
    page, frames = amended(report, MEASURE).name, report.with_name("frames.html")
    tags = (f'<iframe src="{page}" width="{each}" height="700"></iframe>' for each in WIDTHS)
    frames.write_text(FRAMES.format(frames="".join(tags)), encoding="utf-8")
    seen = json.loads(unescape(re.search("<pre>(.*?)</pre>", chromium(frames, "--dump-dom"))[1]))
    assert set(seen) == set(map(str, WIDTHS))
    for width, each in seen.items():
        assert (each["overflow"], each["clipped"]) == (0, 0), width
        assert len(each["charts"]) == CASES[report.stem][1]
        assert all(each["charts"])
        if report.stem == "compare":
            continue
        ((pixels, frame),), boxes = each["map"], np.array(each["boxes"])
        assert pixels
        assert len(boxes) > 3
        assert (boxes[:, :2] >= frame[:2]).all()
        assert (boxes[:, 2:] <= frame[2:]).all()
        # A box's outermost pixel is halo.
        meets = (boxes[:, None, :2] + 2 < boxes[:, 2:]) & (boxes[:, None, 2:] - 2 > boxes[:, :2])
        assert meets.all(axis=2).sum() == len(boxes), width
        assert report.stem != "evaluate" or AWKWARD in each["names"]


def printed(report, paper, style=""):
    """For each page, how many pieces of text it has."""
    pdf = report.with_suffix(".pdf")
    page = amended(report, f"<style>@page {{ size: {paper} }} {style}</style>")
    chromium(page, "--no-pdf-header-footer", f"--print-to-pdf={pdf}")
    data, counts = pdf.read_bytes(), []
    for number in re.findall(rb"/Contents (\d+) 0 R", data):
        stream = re.search(rb"\n%s 0 obj\n<<.*?>> stream\n(.*)" % number, data, re.DOTALL)[1]
        counts.append(zlib.decompressobj().decompress(stream).count(b"BT\n"))
    return counts


@pytest.mark.parametrize("paper", ["A4", "letter"])
def test_no_printed_page_is_blank_and_the_first_holds_the_map_and_the_decision(report, paper):
    pages = printed(report, paper)
    assert len(pages) > 1
    assert min(pages) >= 3
    # Of a long decision, only the beginning fits beside the map.
    later = ".remarks, .remarks ~ :not(.overview) { display: none }"
    if report.stem == "reorganize":
        later += "header + section ~ :not(.overview), tr:nth-child(n + 2) { display: none }"
    (beginning,) = printed(report, paper, later)
    assert pages[0] >= beginning
