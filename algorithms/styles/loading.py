"""Styles an output, and sorts it into the layer list, when Processing loads it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Callable

from qgis.core import (
    QgsLayerTreeLayer,
    QgsMapLayer,
    QgsMapLayerLegendUtils,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QThread


class StackOrder(IntEnum):
    """The order of a run's layers from the bottom up, in which larger shapes hide nothing."""

    GAINS = auto()
    GROUPS = auto()
    AREAS = auto()
    RASTER = auto()
    DEMAND_POLYGONS = auto()
    LINES = auto()
    DEMAND = auto()
    ROADS = auto()
    ALTERNATIVES = auto()
    COUNTS = auto()  # The suggested count's centers are in All centers too, in their own colours.
    ALL_CENTERS = auto()
    CLOSED = auto()
    NEW = auto()
    BEST = auto()  # The best plan's centers are smaller than new ones, and often stand on them.


@dataclass(frozen=True)
class Style:
    """How a layer looks, and where it belongs among its run's other outputs."""

    set_look: Callable[[QgsMapLayer], None]
    order: StackOrder
    fields: tuple[str, ...] = ()  # The look refers to these.
    unfolded: bool = False  # Most legends start folded, since they repeat the centers' colours.
    repeated: int = 0  # So many entries at the top of the legend are in that of New centers too.

    def apply(self, layer: QgsMapLayer) -> None:
        """Style the layer, unless it has no geometry or was appended to and lacks the fields."""
        if layer.isSpatial() and all(layer.fields().lookupField(name) >= 0 for name in self.fields):
            self.set_look(layer)


class Styler(QgsProcessingLayerPostProcessorInterface):
    """Applies a style on the main thread, once the layer is in the project."""

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.style, self.layer_id = style, ""

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self.style.apply(layer)
        layer.triggerRepaint()
        self.layer_id = layer.id()
        project = context.project()
        node = None if project is None else project.layerTreeRoot().findLayer(layer)
        if node is not None:  # In QGIS 4 a node without children is false.
            node.setExpanded(self.style.unfolded)
            self._shorten_legend(node, context)
            self._sort_layers(node, context)

    def _shorten_legend(self, node: QgsLayerTreeLayer, context: QgsProcessingContext) -> None:
        """List the new centers once. The style keeps them, since the layer may be opened alone."""
        orders = [each.style.order for each in _list_stylers(context)]
        if self.style.repeated and StackOrder.NEW in orders:
            layer = node.layer()
            kept = range(self.style.repeated, len(layer.renderer().legendSymbolItems()))
            QgsMapLayerLegendUtils.setLegendNodeOrder(node, list(kept))
            layer.legendChanged.emit()

    def _sort_layers(self, node: QgsLayerTreeLayer, context: QgsProcessingContext) -> None:
        """Sort the run's layers that are loaded so far. QGIS adds them in no useful order."""
        orders = {each.layer_id: each.style.order for each in _list_stylers(context)}
        group = node.parent()
        nodes = [
            child
            for child in group.children()
            if isinstance(child, QgsLayerTreeLayer) and child.layerId() in orders
        ]
        ordered = sorted(nodes, key=lambda child: -orders[child.layerId()])
        if ordered != nodes:
            top = group.children().index(nodes[0])
            group.insertChildNodes(top, [child.clone() for child in ordered])
            for child in nodes:
                group.removeChildNode(child)


def _list_stylers(context: QgsProcessingContext) -> list[Styler]:
    stylers = (each.postProcessor() for each in context.layersToLoadOnCompletion().values())
    return [each for each in stylers if isinstance(each, Styler)]


# QGIS keeps only the C++ half of a post-processor alive, so this list holds the Python half.
_stylers: list[Styler] = []


def reload_layers(ids: tuple[str, ...], context: QgsProcessingContext) -> None:
    """Reload the project's layers whose data a run has replaced or added to.

    Processing takes such a layer for the output itself, both to style it and in a model.
    """
    project = context.project()
    # Older releases of QGIS finish a model's steps on the model's thread.
    if project is not None and project.thread() == QThread.currentThread():
        for layer in map(project.mapLayer, ids):
            if layer is not None and not layer.isEditable():
                layer.reload()
                layer.triggerRepaint()


def style_on_load(context: QgsProcessingContext, identifier: str, style: Style) -> None:
    """Arrange for an output to get its style, if it is going to be loaded at all."""
    if context.willLoadLayerOnCompletion(identifier):
        _stylers[:] = [each for each in _stylers if not sip.isdeleted(each)]
        _stylers.append(styler := Styler(style))
        context.layerToLoadOnCompletionDetails(identifier).setPostProcessor(styler)
