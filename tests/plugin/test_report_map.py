"""The map of a report that qgis_process makes."""

from fckmeans.tests.helpers import SAMPLE


def test_qgis_process_draws_the_map_with_its_names(command_line, tmp_path):
    page = tmp_path / "report.html"
    command_line.run("fckmeans:locate", **SAMPLE, OUTPUT_HTML_FILE=page)
    assert ">Old Town</text>" in page.read_text(encoding="utf-8")
