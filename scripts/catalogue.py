"""Update a Qt Linguist file from the source's `tr` calls: `catalogue.py i18n/fckmeans_xx.ts`.

pylupdate5 is not used because it silently drops calls that end in a comma.
"""

from __future__ import annotations

import ast
import sys
from pathlib import Path
from xml.etree import ElementTree

from fckmeans.i18n import CONTEXT

ROOT = Path(__file__).resolve().parents[1]
TRANSLATING = ("tr", "search_terms", "build_refusal")


def list_source_strings() -> list[str]:
    """List every text that is passed to a function in `TRANSLATING`, in the order of the files."""
    files = sorted(
        path for part in ("algorithms", "i18n", "provider") for path in (ROOT / part).rglob("*.py")
    )
    calls = [
        node
        for path in files
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in TRANSLATING
    ]
    # literal_eval refuses an f-string, which could never be looked up.
    return list(dict.fromkeys(ast.literal_eval(call.args[0]) for call in calls))


def update(path: Path) -> None:
    """Keep the translations still in use, and add the new strings as unfinished."""
    tree = ElementTree.parse(path)
    (context,) = tree.findall("context")
    known = {message.findtext("source"): message for message in context.findall("message")}
    context.clear()
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text in list_source_strings():
        if text not in known:
            known[text] = ElementTree.Element("message")
            ElementTree.SubElement(known[text], "source").text = text
            ElementTree.SubElement(known[text], "translation", type="unfinished")
        context.append(known[text])
    ElementTree.indent(tree)
    tree.write(path, encoding="utf-8", xml_declaration=True)


if __name__ == "__main__":
    update(Path(sys.argv[1]))
