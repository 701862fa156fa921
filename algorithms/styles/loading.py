"""Applying a style, and a place in the layer list, when Processing loads an output."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Callable

from qgis.core import (
    QgsLayerTreeLayer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsVectorLayer,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QThread


class Height(IntEnum):
    """A run's layers from the bottom up, so that the larger shapes hide nothing."""

    AREAS = auto()
    POLYGONS = auto()  # of demand
    LINES = auto()
    DEMAND = auto()
    ROADS = auto()
    ALL = auto()  # centers
    CLOSED = auto()
    NEW = auto()
    BEST = auto()  # smaller than a new center, and often on one


@dataclass(frozen=True)
class Style:
    """A look, and how high the layer belongs among its run's other outputs."""

    apply: Callable[[QgsVectorLayer], None]
    height: Height
    unfolded: bool = False  # whether its legend is open; one copy of the colours is enough


class Styler(QgsProcessingLayerPostProcessorInterface):
    """Runs on the main thread, once the layer is in the project."""

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.style, self.layer_id = style, ""

    def postProcessLayer(
        self, layer: QgsVectorLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self.style.apply(layer)
        layer.triggerRepaint()
        self.layer_id = layer.id()
        project = context.project()
        node = None if project is None else project.layerTreeRoot().findLayer(layer)
        if node is not None:  # in QGIS 4 a node without children is false
            node.setExpanded(self.style.unfolded)
            self._stack(node, context)

    def _stack(self, node: QgsLayerTreeLayer, context: QgsProcessingContext) -> None:
        """Sort the run's layers that are loaded so far. QGIS adds them in no useful order."""
        stylers = [
            details.postProcessor() for details in context.layersToLoadOnCompletion().values()
        ]
        heights = {each.layer_id: each.style.height for each in stylers if isinstance(each, Styler)}
        group = node.parent()
        nodes = [
            child
            for child in group.children()
            if isinstance(child, QgsLayerTreeLayer) and child.layerId() in heights
        ]
        ordered = sorted(nodes, key=lambda child: -heights[child.layerId()])
        if ordered != nodes:
            group.insertChildNodes(
                group.children().index(nodes[0]), [each.clone() for each in ordered]
            )
            for child in nodes:
                group.removeChildNode(child)


# QGIS keeps only the C++ half of a post-processor alive.
_stylers: list[Styler] = []


def reload_layers(ids: tuple[str, ...], context: QgsProcessingContext) -> None:
    """Let the project's layers see their new rows and fields.

    Processing takes such a layer for the output itself, both to style it and in a model.
    """
    project = context.project()
    # Older releases of QGIS finish a model's steps on the model's thread.
    if project is not None and project.thread() == QThread.currentThread():
        for layer in map(project.mapLayer, ids):
            if isinstance(layer, QgsVectorLayer) and not layer.isEditable():
                layer.reload()
                layer.triggerRepaint()


def style_on_load(context: QgsProcessingContext, identifier: str, style: Style) -> None:
    """Arrange for an output to get its style, if it is going to be loaded at all."""
    if context.willLoadLayerOnCompletion(identifier):
        _stylers[:] = [each for each in _stylers if not sip.isdeleted(each)]
        _stylers.append(styler := Styler(style))
        context.layerToLoadOnCompletionDetails(identifier).setPostProcessor(styler)
