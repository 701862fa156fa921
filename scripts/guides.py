"""Run each page of docs/guides as it is written, and draw its picture: `guides.py`."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from qgis.core import (
    QgsApplication,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
)

from fckmeans.scripts.draw_map import draw
from fckmeans.scripts.headless import qgis

ROOT = Path(__file__).resolve().parents[1]
CITY = ROOT / "examples/sample_city.gpkg"
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))
# A picture shows the first two outputs, and those of the others that its guide asks for.
TABLES = {
    "OUTPUT": "demand",
    "OUTPUT_ALL_CENTERS": "centers",
    "OUTPUT_LINES": "lines",
    "OUTPUT_AREAS": "areas",
}


def read_run(page: str) -> tuple[QgsProcessingAlgorithm, dict[str, object]]:
    """Read the algorithm that a guide opens, and its table of the dialog's labels and values."""
    (name,) = re.findall(r"open \*\*(.+?)\*\*", " ".join(page.split()))
    provider = QgsApplication.processingRegistry().providerById("fckmeans")
    (algorithm,) = (each.create() for each in provider.algorithms() if each.displayName() == name)
    # The guides leave out the unit that follows a comma in a label.
    by_label = {each.description().split(",")[0]: each for each in algorithm.parameterDefinitions()}
    parameters = {}
    for label, value in re.findall(r"^\| \*(.+?)\* \| (.+?) \|", page, re.MULTILINE):
        parameter = by_label[label]
        parameters[parameter.name()] = _read_value(parameter, value.strip("*`"))
    return algorithm, parameters


def _read_value(parameter: QgsProcessingParameterDefinition, text: str) -> object:
    if parameter.isDestination():
        return "memory:"
    if parameter.type() == "enum":
        return parameter.options().index(text)
    if parameter.type() == "number":
        return float(text)
    return text if parameter.type() == "field" else f"{CITY}|layername={text}"


def draw_guide(guide: Path, result: Path) -> None:
    """Save the guide's layers in `result`, and draw them in the styles saved with them."""
    algorithm, parameters = read_run(guide.read_text(encoding="utf-8"))
    for output in TABLES.keys() & {"OUTPUT", "OUTPUT_ALL_CENTERS", *parameters}:
        parameters[output] = f"{result}|layername={TABLES[output]}"
    algorithm.run(parameters, QgsProcessingContext(), QgsProcessingFeedback(), {}, False)
    draw(str(result), str(CITY), str(ROOT / f"docs/images/{guide.stem}.png"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, qgis():
        for path in GUIDES:
            draw_guide(path, Path(folder, f"{path.stem}.gpkg"))
