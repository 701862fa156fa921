"""A check for the Python packages that some builds of QGIS lack."""

from __future__ import annotations

from importlib.util import find_spec

from .refusal import build_refusal


def require(package: str, title: str) -> None:
    """Refuse to go on without a Python package, and say how to get it."""
    if find_spec(package) is None:
        raise build_refusal(
            "This needs {title}, which QGIS's Python does not have. Install it and restart "
            "QGIS. On Windows, pick python3-{package} in the OSGeo4W installer. On macOS, "
            "install the latest QGIS from qgis.org, which includes it. On Debian or Ubuntu, "
            "run “sudo apt install python3-{package}”. With conda, run “conda install "
            "{package}”. Elsewhere, run “-m pip install {package}” with QGIS's Python.",
            title=title,
            package=package,
        )
