"""Refuses a destination that cannot work, before any feature is read."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import Any

from qgis.core import QgsProcessing, QgsProcessingParameterFeatureSource, QgsWkbTypes

from ..dependencies import require
from ..parameters.arguments import Arguments
from ..reading.layers.opening import layer_of, title_of
from ..reading.layers.sources import Source
from .destinations import REPORT, Destination, Destinations, read_destination
from .fields import make_fields
from .layouts import LayerSchema
from .overlaps import find_open_layers, refuse_overlaps
from .stores.base import refuse_on_failure
from .stores.choice import choose_stores


def check_destinations(arguments: Arguments, demand: Source) -> Destinations:
    """Return the destinations that were asked for, after staging an empty table for each."""
    algorithm, context = arguments.algorithm, arguments.context
    destinations = {}
    for definition in algorithm.destinationParameterDefinitions():
        with refuse_on_failure([definition.description()]):
            found = read_destination(definition, arguments.parameters, context)
        if found is not None:
            shown_by = find_open_layers(found, context.project())
            destinations[definition.name()] = replace(found, open_layer_ids=shown_by)
    inputs = [
        (title_of(layer), layer)
        for definition in algorithm.parameterDefinitions()
        if isinstance(definition, QgsProcessingParameterFeatureSource)
        if (layer := layer_of(arguments, definition.name())) is not None
    ]
    refuse_overlaps(list(destinations.values()), inputs, context.project())
    for name, destination in destinations.items():
        layout = _make_trial_layout(algorithm.parameterDefinition(name), destination, demand)
        store = choose_stores({name: destination}, context)[name]
        with refuse_on_failure([destination.title]), closing(store):
            store.check(destination, layout)
    if REPORT in destinations:
        require("plotly", "Plotly")
    return destinations


def _make_trial_layout(definition: Any, destination: Destination, demand: Source) -> LayerSchema:
    """Return a layout like the output's. Points stand in for lines and polygons."""
    if destination.append is not None:
        return LayerSchema.for_appending(destination.append)
    fields, kinds = make_fields({"CLUSTER_ID": int}), QgsProcessing.SourceType
    if not destination.provider or definition.dataType() == kinds.TypeVector:
        return LayerSchema(fields)
    copies_demand = definition.dataType() == kinds.TypeVectorAnyGeometry
    return LayerSchema(
        fields, demand.shape if copies_demand else QgsWkbTypes.Type.Point, demand.crs
    )
