"""How the outputs look when QGIS loads them."""
