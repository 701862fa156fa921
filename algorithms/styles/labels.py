"""Labels the centers with their names: boldly where they change, and only where there is room."""

from __future__ import annotations

import numpy as np
from qgis.core import (
    QgsPalLayerSettings,
    QgsProperty,
    QgsRuleBasedLabeling,
    QgsTextFormat,
    QgsUnitTypes,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QSizeF
from qgis.PyQt.QtGui import QColor
from scipy.spatial import cKDTree

from ...core.arrays import Floats
from .legend import INK, Legend

MOST_IN_VIEW = 20  # More names of one kind than this clutter a view.
VIEW_RADIUS = 0.1  # A view is taken to reach this many metres across the screen or the paper.
SPACING_SAMPLE = 1000  # So many centers tell how crowded all of them are. More only take longer.
CLOSE = 0.1  # The names of two centers may collide within this share of the map's width.
Property, Rule = QgsPalLayerSettings.Property, QgsRuleBasedLabeling.Rule


def set_labels(
    layer: QgsVectorLayer, rules: dict[str, QgsPalLayerSettings], expression: str = ""
) -> None:
    """Label features with an `expression`, or else their CENTER.

    Each rule's key is a filter expression, or "" for all features.
    """
    root = Rule(None)
    for condition, settings in rules.items():
        settings.fieldName, settings.isExpression = expression or "CENTER", bool(expression)
        root.appendChild(Rule(settings, 0, 0, condition))
    layer.setLabeling(QgsRuleBasedLabeling(root))
    layer.setLabelsEnabled(True)


def place_around(colour: str | None = None, count: int = 0) -> QgsPalLayerSettings:
    """Put each name on whichever side of its symbol has room.

    Names with a `colour` go before others, and stand on a plate of it if their `count` is small.
    """
    settings, plate = QgsPalLayerSettings(), colour if count <= MOST_IN_VIEW else None
    settings.placement = QgsPalLayerSettings.Placement.OrderedPositionsAroundPoint
    settings.offsetType = QgsPalLayerSettings.OffsetType.FromSymbolBounds
    # Sides come before corners, where it is harder to tell whose name it is.
    sides = QgsProperty.fromValue("R,L,T,B,TR,TL,BR,BL")
    settings.dataDefinedProperties().setProperty(Property.PredefinedPositionOrder, sides)
    settings.dist = 0.9 if plate else 0.3
    settings.priority = 9 if colour else 3
    settings.obstacleSettings().setFactor(2 if colour else 1)  # At 2, no name covers the symbol.
    settings.setFormat(_format_text(plate, bold=bool(colour)))
    return settings


def place_above_new(layer: QgsVectorLayer, legend: Legend, size: float) -> QgsPalLayerSettings:
    """Put each new center's name above its symbol of `size` mm, or below if that is crowded.

    New centers are in two layers. If QGIS could choose among positions, it would name them twice.
    """
    points, settings = legend.points[legend.fixed_count :], QgsPalLayerSettings()
    few = len(points) <= MOST_IN_VIEW
    settings.placement = QgsPalLayerSettings.Placement.OverPoint
    settings.yOffset = -(offset := round(size / 2 + (3 if few else 2.2), 1))
    settings.priority = 10
    settings.setFormat(_format_text(INK if few else None, bold=True))
    if few and (crowded := _find_crowded_from_above(legend)):
        among = f"CLUSTER_ID IN ({', '.join(map(str, crowded))})"
        offsets = QgsProperty.fromExpression(f"if({among}, '0,{offset}', '0,{-offset}')")
        settings.dataDefinedProperties().setProperty(Property.OffsetXY, offsets)
    return hide_when_crowded(settings, layer, points)


def hide_when_crowded(
    settings: QgsPalLayerSettings, layer: QgsVectorLayer, points: Floats
) -> QgsPalLayerSettings:
    """Show the labels only when the map is zoomed in so far that most views hold few points."""
    if len(points) > MOST_IN_VIEW:
        sample = points[:: len(points) // SPACING_SAMPLE + 1]
        radius = float(np.median(cKDTree(points).query(sample, [MOST_IN_VIEW + 1])[0]))
        if points.shape[1] == 2:
            metres = QgsUnitTypes.DistanceUnit.DistanceMeters
            radius *= QgsUnitTypes.fromUnitToUnitFactor(layer.crs().mapUnits(), metres)
        # A rule's own range of scales will not do: QGIS reads it as 0 unless it is a small integer.
        settings.scaleVisibility, settings.minimumScale = True, max(radius / VIEW_RADIUS, 1)
    return settings


def _find_crowded_from_above(legend: Legend) -> list[int]:
    """Find the ids of the new centers whose nearest new neighbour is close by, to the north."""
    points, width = legend.points[legend.fixed_count :], np.ptp(legend.points, axis=0).max()
    if len(points) < 2:
        return []
    apart, other = (each[:, 0] for each in cKDTree(points).query(points, [2]))
    north = points[:, -1]  # This is y on a plane, and z on the ground.
    crowded = (apart < CLOSE * width) & (north[other] > north)
    return (np.flatnonzero(crowded) + legend.fixed_count).tolist()


def _format_text(plate: str | None, *, bold: bool) -> QgsTextFormat:
    """Make white text on a plate of the given colour, or else dark text with a halo."""
    text = QgsTextFormat()
    text.setSize(9 if plate else 8)
    text.setColor(QColor("white" if plate else INK))
    if bold:
        font = text.font()
        font.setBold(True)
        text.setFont(font)
    if plate is None:
        text.buffer().setEnabled(True)
        text.buffer().setSize(0.9)
    else:
        background = text.background()
        background.setEnabled(True)
        background.setFillColor(QColor(plate))
        background.setSize(QSizeF(0.8, 0.1))
        background.setRadii(QSizeF(0.8, 0.8))
    return text
