"""The centers' names on the map: bold for the answer, and only as many as there is room for."""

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
from .categories import column
from .legend import INK, Legend

MOST_IN_VIEW = 20  # names of one kind; more are a clutter
VIEW_RADIUS = 0.1  # metres of screen or paper
SPACING_SAMPLE = 1000  # centers, enough to tell how crowded they are
CLOSE = 0.1  # of the map's width, within which two names may collide
Rule = QgsRuleBasedLabeling.Rule


def set_labels(layer: QgsVectorLayer, rules: dict[str, QgsPalLayerSettings]) -> None:
    """Label the features for which each expression holds; an empty one holds for all."""
    root, fields = Rule(None), layer.fields()
    for which, settings in rules.items():
        settings.fieldName = fields.at(fields.lookupField("CENTER")).name()
        root.appendChild(Rule(settings, 0, 0, which))
    layer.setLabeling(QgsRuleBasedLabeling(root))
    layer.setLabelsEnabled(True)


def around(symbol: float, plate: str | None = None) -> QgsPalLayerSettings:
    """A name wherever there is room beside a symbol of so many mm, perhaps on a coloured plate."""
    settings = QgsPalLayerSettings()
    settings.placement = QgsPalLayerSettings.Placement.OrderedPositionsAroundPoint
    settings.dist = symbol * 0.7 + (0.9 if plate else 0)
    settings.priority = 9 if plate else 3
    settings.setFormat(_text(plate))
    return settings


def for_new(layer: QgsVectorLayer, legend: Legend, symbol: float) -> QgsPalLayerSettings:
    """New centers are in two layers. With one position each, they are labelled only once."""
    points, settings = legend.points[legend.fixed_count :], QgsPalLayerSettings()
    few = len(points) <= MOST_IN_VIEW
    settings.placement = QgsPalLayerSettings.Placement.OverPoint
    settings.yOffset = -(offset := round(symbol / 2 + (3 if few else 2.2), 1))
    settings.priority = 10
    settings.setFormat(_text(INK if few else None, bold=True))
    if few and (crowded := _crowded_from_above(legend)):
        among = f"{column(layer, 'CLUSTER_ID')} IN ({', '.join(map(str, crowded))})"
        place = QgsProperty.fromExpression(f"if({among}, '0,{offset}', '0,{-offset}')")
        settings.dataDefinedProperties().setProperty(QgsPalLayerSettings.Property.OffsetXY, place)
    return where_there_is_room(settings, layer, points)


def where_there_is_room(
    settings: QgsPalLayerSettings, layer: QgsVectorLayer, points: Floats
) -> QgsPalLayerSettings:
    """The same, shown only from the scale at which most views hold few of the points."""
    if len(points) > MOST_IN_VIEW:
        sample = points[:: len(points) // SPACING_SAMPLE + 1]
        radius = float(np.median(cKDTree(points).query(sample, [MOST_IN_VIEW + 1])[0]))
        if points.shape[1] == 2:
            metres = QgsUnitTypes.DistanceUnit.DistanceMeters
            radius *= QgsUnitTypes.fromUnitToUnitFactor(layer.crs().mapUnits(), metres)
        # Not a rule's own range of scales, which QGIS reads back as 0 unless it is a small integer.
        settings.scaleVisibility, settings.minimumScale = True, max(radius / VIEW_RADIUS, 1)
    return settings


def _crowded_from_above(legend: Legend) -> list[int]:
    """The new centers whose nearest other one is close by, and north of them."""
    points, width = legend.points[legend.fixed_count :], np.ptp(legend.points, axis=0).max()
    if len(points) < 2:
        return []
    apart, other = (each[:, 0] for each in cKDTree(points).query(points, [2]))
    north = points[:, -1]  # y on a plane, and z on the ground
    crowded = (apart < CLOSE * width) & (north[other] > north)
    return (np.flatnonzero(crowded) + legend.fixed_count).tolist()


def _text(plate: str | None, *, bold: bool = False) -> QgsTextFormat:
    text = QgsTextFormat()
    text.setSize(9 if plate else 8)
    text.setColor(QColor("white" if plate else INK))
    if plate or bold:
        font = text.font()
        font.setBold(True)
        text.setFont(font)
    if plate is None:
        text.buffer().setEnabled(True)
        text.buffer().setSize(0.7)
    else:
        background = text.background()
        background.setEnabled(True)
        background.setFillColor(QColor(plate))
        background.setSize(QSizeF(0.8, 0.1))
        background.setRadii(QSizeF(0.8, 0.8))
    return text
