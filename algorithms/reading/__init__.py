"""Layers to arrays: the one way in. Every check on the data is here, before anything is written."""
