"""The exception with which a run refuses its input or its destinations."""

from qgis.core import QgsProcessingException

from ...i18n import tr as translate  # Only calls named `tr` must have a literal text.


def build_refusal(text: str, /, **values: object) -> QgsProcessingException:
    """Build the exception that stops a run. Its text is translated and filled in as by `tr`."""
    return QgsProcessingException(translate(text, **values))
