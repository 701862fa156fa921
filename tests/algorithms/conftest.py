import pytest


@pytest.fixture(autouse=True)
def _fresh_project(project):
    """Every test here runs with the plugin loaded, and leaves no layers behind."""
