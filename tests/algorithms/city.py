"""The sample city's layers, and variants of them."""

import numpy as np
from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry, QgsVectorLayer

from fckmeans.tests.helpers import CITY, SAMPLE

CITY_SITES = {"CANDIDATES": f"{CITY}|layername=sites", "CANDIDATE_NAME_FIELD": "name"}


def city(table):
    return QgsVectorLayer(f"{CITY}|layername={table}").materialize(QgsFeatureRequest())


def positions(source):
    return np.array([[*each.geometry().asPoint()] for each in source.getFeatures()])


def city_people():
    return np.array([each["people"] for each in city("homes").getFeatures()], float)


def with_more(table, wkt, **values):
    extended = city(table)
    feature = QgsFeature(extended.fields())
    feature.setGeometry(QgsGeometry.fromWkt(wkt))
    for name, value in values.items():
        feature[name] = value
    assert extended.dataProvider().addFeatures([feature])[0]
    return extended


def with_island(residents):
    """The city by road, and to its east a road that nothing joins, with one home."""
    x, y = positions(city("homes")).max(axis=0) + np.array([5000, -9000])
    road = with_more("streets", f"LineString({x} {y}, {x} {y + 11_000})", highway="residential")
    homes = with_more("homes", f"Point({x} {y})", people=residents)
    return {**SAMPLE, "INPUT": homes, "NETWORK": road}
