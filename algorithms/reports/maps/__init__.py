"""The report's map, which QGIS renders from memory layers in the styles of the outputs."""
