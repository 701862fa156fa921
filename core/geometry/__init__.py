"""Computational geometry on the plane and on the Earth. Nothing here knows of facilities."""
