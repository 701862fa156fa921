"""Write the reference page from the loaded algorithms: `reference_page.py PATH`."""

from __future__ import annotations

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication

from fckmeans.algorithms import ALGORITHMS
from fckmeans.algorithms.messages.wording import amount
from fckmeans.algorithms.parameters.kinds import UNLIMITED, get_section
from fckmeans.algorithms.parameters.ranges import is_blank
from fckmeans.scripts.headless import qgis

HEAD = """# Algorithm reference

<!-- Written by scripts/reference. Change the algorithms, not this file. -->

Each algorithm lists its own parameters, and names those that it [shares](#shared-parameters).
[outputs.md](outputs.md) describes the fields and numbers that come out.
"""
COLUMNS = "| Id | Label | Takes | Meaning |\n|---|---|---|---|"


def write_page() -> str:
    """Write the page as Markdown."""
    registry = QgsApplication.processingRegistry()
    algorithms = [registry.algorithmById(f"fckmeans:{each().name()}") for each in ALGORITHMS]
    shared = _list_shared([each for one in algorithms for each in one.parameterDefinitions()])
    blocks = [HEAD.strip()]
    for group, members in groupby(algorithms, lambda algorithm: algorithm.group()):
        blocks.append(f"## {group}")
        for algorithm in members:
            blocks += _describe_algorithm(algorithm, set(map(_write_row, shared)))
    blocks.append("## Shared parameters")
    for title in dict.fromkeys(map(_choose_heading, shared)):
        blocks += [
            f"### {title}",
            _write_table([each for each in shared if _choose_heading(each) == title]),
        ]
    return "\n\n".join(blocks) + "\n"


def _list_shared(parameters: list[Any]) -> list[Any]:
    """List each id's commonest definition, if several algorithms have that one."""
    uses = Counter(map(_write_row, parameters))
    commonest = (
        max((each for each in parameters if each.name() == name), key=lambda p: uses[_write_row(p)])
        for name in dict.fromkeys(each.name() for each in parameters)
    )
    return [each for each in commonest if uses[_write_row(each)] > 1]


def _describe_algorithm(algorithm: Any, shared_rows: set[str]) -> list[str]:
    parameters = algorithm.parameterDefinitions()
    own = [each for each in parameters if _write_row(each) not in shared_rows]
    numbers = [each for each in algorithm.outputDefinitions() if each.type() == "outputNumber"]
    return [
        f"### {algorithm.displayName()}",
        f"`{algorithm.id()}`",
        " ".join([algorithm.shortDescription(), *algorithm.explanation()]),
        *([_write_table(own)] if own else []),
        f"Shared: {_list_ids([each for each in parameters if _write_row(each) in shared_rows])}.",
        *([f"Numbers: {_list_ids(numbers)}."] if numbers else []),
    ]


def _choose_heading(parameter: Any) -> str:
    if parameter.isDestination():
        return "Outputs"
    advanced = parameter.flags() & parameter.Flag.FlagAdvanced
    return get_section(parameter) or ("Advanced" if advanced else "Main")


def _list_ids(definitions: list[Any]) -> str:
    return ", ".join(f"`{each.name()}`" for each in definitions)


def _write_table(parameters: list[Any]) -> str:
    return "\n".join([COLUMNS, *map(_write_row, parameters)])


def _write_row(parameter: Any) -> str:
    cells = (
        f"`{parameter.name()}`",
        parameter.description(),
        _describe_values(parameter),
        parameter.help(),
    )
    return f"| {' | '.join(cells)} |"


def _describe_values(parameter: Any) -> str:
    kind = parameter.type()
    if parameter.isDestination():
        return "output, " + ("on" if parameter.createByDefault() else "off") + " in the dialog"
    if kind == "enum":
        facts = [f"{index} “{option}”" for index, option in enumerate(parameter.options())]
    elif kind == "number":
        least, most = amount(parameter.minimum()), amount(parameter.maximum())
        facts = [f"{least} or more" if parameter.maximum() == UNLIMITED else f"{least} to {most}"]
    elif kind == "boolean":
        return f"true or false; default {str(parameter.defaultValue()).lower()}"
    else:
        facts = [{"source": "layer", "multilayer": "layers", "string": "text"}.get(kind, kind)]
    if parameter.flags() & parameter.Flag.FlagOptional and is_blank(parameter.defaultValue()):
        facts.append("optional")
    elif kind != "source":
        facts.append(f"default {parameter.defaultValue()}")
    return "; ".join(facts)


if __name__ == "__main__":
    with qgis():
        Path(sys.argv[1]).write_text(write_page(), encoding="utf-8")
