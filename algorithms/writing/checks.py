"""Refusing a destination that cannot work, before any feature is read."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsWkbTypes,
)

from ..dependencies import require
from ..parameters.arguments import Arguments
from ..reading.layers.opening import layer_of, title_of
from ..reading.layers.sources import Source
from .destinations import REPORT, Destinations, destination_of
from .fields import fields_of
from .layouts import Layout, layout_of
from .overlaps import layers_on, refuse_overlaps
from .stores.base import explained
from .stores.choice import store_for

Kind = QgsProcessing.SourceType
SHAPES = {
    Kind.TypeVector: QgsWkbTypes.Type.NoGeometry,
    Kind.TypeVectorPoint: QgsWkbTypes.Type.Point,
    Kind.TypeVectorLine: QgsWkbTypes.Type.MultiLineString,
    Kind.TypeVectorPolygon: QgsWkbTypes.Type.MultiPolygon,
}


def checked_destinations(arguments: Arguments, demand: Source) -> Destinations:
    """The outputs that are not skipped. Each has been tried with an empty table."""
    algorithm, context = arguments.algorithm, arguments.context
    destinations = {}
    for definition in algorithm.destinationParameterDefinitions():
        with explained([definition.description()]):
            found = destination_of(definition, arguments.parameters, context)
        if found is not None:
            shown_by = layers_on(found, context.project())
            destinations[definition.name()] = replace(found, shown_by=shown_by)
    inputs = [
        (title_of(layer), layer)
        for definition in algorithm.parameterDefinitions()
        if isinstance(definition, QgsProcessingParameterFeatureSource)
        if (layer := layer_of(arguments, definition.name())) is not None
    ]
    refuse_overlaps(list(destinations.values()), inputs, context.project())
    for name, destination in destinations.items():
        sample = _sample(algorithm.parameterDefinition(name), demand)
        with explained([destination.title]), closing(store_for(destination, context)) as store:
            store.check(
                destination, layout_of(destination.append) if destination.append else sample
            )
    if REPORT in destinations:
        require("plotly", "Plotly")
    return destinations


def _sample(definition: Any, demand: Source) -> Layout:
    """A layout with the output's geometry. One that may have any has the demand's."""
    sink = isinstance(definition, QgsProcessingParameterFeatureSink)
    shape = SHAPES.get(definition.dataType() if sink else Kind.TypeVector, demand.shape)
    return Layout(fields_of({"CLUSTER_ID": int}), shape, demand.crs)
