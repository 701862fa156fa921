"""Processing's own dialog in QGIS 3, with each section of parameters in a folded box.

Unchanged, that dialog has one box for all advanced parameters, and shows every output.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from processing.gui.AlgorithmDialog import AlgorithmDialog
from qgis.core import QgsProcessingAlgorithm
from qgis.gui import QgsCollapsibleGroupBoxBasic
from qgis.PyQt.QtWidgets import QVBoxLayout, QWidget

from .kinds import get_section
from .ranges import is_blank


def build_folded_dialog(
    algorithm: QgsProcessingAlgorithm, parent: QWidget | None
) -> AlgorithmDialog:
    """Build the dialog. Sections of inputs go before “Advanced Parameters”, and outputs last."""
    dialog = AlgorithmDialog(algorithm, parent=parent)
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
        if wrapper.wrappedLabel() is not None:  # a check box is its own label
            boxes[title].layout().addWidget(wrapper.wrappedLabel())
        boxes[title].layout().addWidget(wrapper.wrappedWidget())
        wrapper.widgetValueHasChanged.connect(partial(_reveal, boxes[title]))
    for box in boxes.values():
        box.setCollapsed(True)
    return dialog


def _reveal(box: QgsCollapsibleGroupBoxBasic, wrapper: Any) -> None:
    """Unfold a box when a value in it is set, as from the history, so that none acts unseen."""
    value = wrapper.parameterValue()
    if not is_blank(value) and value != wrapper.parameterDefinition().defaultValue():
        box.setCollapsed(False)
