"""The reference page, from the loaded algorithms: `reference_page.py PATH`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication

from fckmeans.algorithms import ALGORITHMS
from fckmeans.algorithms.wording import amount
from fckmeans.scripts.headless import qgis

HEAD = """# Algorithm reference

<!-- Written by scripts/reference. Change the algorithms, not this file. -->

[outputs.md](outputs.md) describes the fields and numbers that come out.
"""


def page() -> str:
    """The page's Markdown."""
    registry = QgsApplication.processingRegistry()
    algorithms = [registry.algorithmById(f"fckmeans:{each().name()}") for each in ALGORITHMS]
    return "\n".join([HEAD, *map(_section, algorithms)])


def _section(algorithm: Any) -> str:
    lines = [f"## {algorithm.displayName()}", "", f"`{algorithm.id()}`", ""]
    lines += [" ".join([algorithm.shortDescription(), *algorithm.explanation()]), ""]
    lines += ["| Id | Label | Takes | Meaning |", "|---|---|---|---|"]
    lines += [
        f"| `{each.name()}` | {each.description()} | {_takes(each)} | {each.help()} |"
        for each in algorithm.parameterDefinitions()
    ]
    outputs = algorithm.outputDefinitions()
    if numbers := [f"`{each.name()}`" for each in outputs if each.type() == "outputNumber"]:
        lines += ["", f"Numbers: {', '.join(numbers)}."]
    return "\n".join([*lines, ""])


def _takes(parameter: Any) -> str:
    kind = parameter.type()
    if parameter.isDestination():
        return "output, " + ("on" if parameter.createByDefault() else "off") + " in the dialog"
    if kind == "enum":
        facts = [f"{index} “{option}”" for index, option in enumerate(parameter.options())]
    elif kind == "number":
        facts = [f"{amount(parameter.minimum())} to {amount(parameter.maximum())}"]
    else:
        facts = [{"source": "layer", "field": "field", "string": "text"}[kind]]
    if parameter.flags() & parameter.Flag.FlagOptional:
        facts.append("optional")
    elif kind != "source":
        facts.append(f"default {parameter.defaultValue()}")
    if parameter.flags() & parameter.Flag.FlagAdvanced:
        facts.append("advanced")
    return "; ".join(facts)


if __name__ == "__main__":
    with qgis():
        Path(sys.argv[1]).write_text(page(), encoding="utf-8")
