"""The direction of imports. Those inside functions and behind TYPE_CHECKING count too."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# A part of the core may import only those in earlier rows, and itself.
LAYERS = [
    {"arrays", "errors"},
    {"progress", "result"},
    {"geometry"},
    {"objectives"},
    {"model"},
    {"travel", "spreading"},
    {"unserved"},
    {"solvers"},
    {"solve"},
    {"analysis", "arguments"},
    {"api", "market_api"},
    {"__init__"},
]
FILES = [
    *ROOT.glob("*.py"),
    *(
        path
        for part in ("algorithms", "core", "i18n", "provider")
        for path in (ROOT / part).rglob("*.py")
    ),
]


def imports(path):
    """The plugin's own files that a file imports, and the other packages."""
    files, packages = set(), set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            packages |= {each.name.split(".")[0] for each in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            packages.add(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom):
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for each in node.names:
                options = [base / f"{each.name}.py", base / each.name / "__init__.py"]
                options += [base.with_suffix(".py"), base / "__init__.py"]
                files.add(next(filter(Path.exists, options)))
    return files, packages


def part_of(path):
    return Path(path.relative_to(ROOT / "core").parts[0]).stem


def test_there_are_no_cycles():
    graph = {path: imports(path)[0] for path in FILES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


@pytest.mark.parametrize("path", sorted((ROOT / "core").rglob("*.py")), ids=lambda path: path.stem)
def test_the_core_imports_downward_and_never_qgis(path):
    files, packages = imports(path)
    height = next(row for row, parts in enumerate(LAYERS) if part_of(path) in parts)
    assert set(map(part_of, files)) <= {part_of(path)}.union(*LAYERS[:height])
    assert not packages & {"qgis", "osgeo", "fckmeans"}


@pytest.mark.parametrize("part", ["swap_search", "p_median", "covering", "p_center", "capacity"])
def test_the_solvers_for_sites_never_look_at_positions(part):
    """They see only costs, and so work for every kind of travel. Free centers need positions."""
    for path in (ROOT / "core/solvers" / part).glob("*.py"):
        if path.stem in ("anywhere", "rows", "free_centers", "spots"):
            continue
        text = path.read_text(encoding="utf-8")
        assert not re.search(
            r"\.(points|space|required_points)\b|\.geometry\.|scipy\.spatial", text
        ), path
