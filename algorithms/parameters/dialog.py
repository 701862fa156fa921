"""Processing's own dialog in QGIS 3, with each section of parameters in a folded box.

Unchanged, that dialog has one box for all advanced parameters, and shows every output.
"""

from __future__ import annotations

from functools import partial
from itertools import permutations
from typing import Any

from processing.gui.AlgorithmDialog import AlgorithmDialog
from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext
from qgis.gui import QgsCollapsibleGroupBoxBasic
from qgis.PyQt.QtWidgets import QVBoxLayout, QWidget

from .kinds import get_section
from .ranges import is_blank

# These are declared optional, but a run needs them, or for INPUT the raster that replaces it.
NEEDED = ("INPUT", "COMPETITORS")


def build_folded_dialog(
    algorithm: QgsProcessingAlgorithm, parent: QWidget | None
) -> AlgorithmDialog:
    """Build the dialog, in which choosing a layer of demand clears a raster, and the reverse."""
    dialog = AlgorithmDialog(algorithm, parent=parent)
    wrappers = dialog.mainWidget().wrappers
    _fold_sections(dialog, algorithm)
    for name in wrappers.keys() & NEEDED:  # Processing has added “[optional]” to their labels.
        wrappers[name].wrappedLabel().setText(algorithm.parameterDefinition(name).description())
    for chosen, other in permutations(("INPUT", "INPUT_RASTER")):
        wrappers[chosen].widgetValueHasChanged.connect(partial(_clear, wrappers[other]))
    return dialog


def _fold_sections(dialog: AlgorithmDialog, algorithm: QgsProcessingAlgorithm) -> None:
    """Put sections of inputs before “Advanced Parameters”, and those of outputs last."""
    wrappers = dialog.mainWidget().wrappers
    advanced = dialog.findChild(QWidget, "grpAdvanced")
    page = advanced.parentWidget().layout()
    boxes: dict[str, QgsCollapsibleGroupBoxBasic] = {}
    for parameter in algorithm.parameterDefinitions():
        if not (title := get_section(parameter)):
            continue
        wrapper = wrappers[parameter.name()]
        if title not in boxes:
            boxes[title] = QgsCollapsibleGroupBoxBasic(title)
            QVBoxLayout(boxes[title])
            successor = wrapper.wrappedLabel() if parameter.isDestination() else advanced
            page.insertWidget(page.indexOf(successor), boxes[title])
        if wrapper.wrappedLabel() is not None:  # A check box is its own label.
            boxes[title].layout().addWidget(wrapper.wrappedLabel())
        boxes[title].layout().addWidget(wrapper.wrappedWidget())
        wrapper.widgetValueHasChanged.connect(partial(_reveal, boxes[title]))
    for box in boxes.values():
        box.setCollapsed(True)


def _reveal(box: QgsCollapsibleGroupBoxBasic, wrapper: Any) -> None:
    """Unfold a box when a value in it is set, as from the history, so that none acts unseen."""
    value = wrapper.parameterValue()
    if not is_blank(value) and value != wrapper.parameterDefinition().defaultValue():
        box.setCollapsed(False)


def _clear(other: Any, chosen: Any) -> None:
    """Empty the `other` of two inputs that exclude each other, once the `chosen` has a value."""
    if not is_blank(chosen.parameterValue()) and not is_blank(other.parameterValue()):
        other.setParameterValue(None, QgsProcessingContext())
