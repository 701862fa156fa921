"""How results look, both as layers in QGIS and on the report's map."""
