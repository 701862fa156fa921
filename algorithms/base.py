"""What every algorithm does alike."""

from __future__ import annotations

from html import escape
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputDefinition,
)
from qgis.PyQt.QtGui import QIcon

from ..i18n import tr
from .parameters.ranges import out_of_range

if TYPE_CHECKING:
    from .run import Run

Results = dict[str, Any]


class Algorithm(QgsProcessingAlgorithm):
    """A subclass gives its names, `interface`, `explanation` and `answer`.

    The Toolbox must list the algorithms even without SciPy, so whatever needs `core` is
    imported inside `answer`.
    """

    def interface(self) -> list[Any]:
        """The parameters in the dialog's order, and the numbers that come out."""
        raise NotImplementedError

    def explanation(self) -> list[str]:
        """The help's paragraphs, after the short description."""
        raise NotImplementedError

    def answer(self, run: Run) -> Results:
        """Read, solve, write."""
        raise NotImplementedError

    def createInstance(self) -> Algorithm:
        return type(self)()

    def initAlgorithm(self, configuration: Results | None = None) -> None:
        for item in self.interface():
            if isinstance(item, QgsProcessingOutputDefinition):
                self.addOutput(item)
            else:
                self.addParameter(item)

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return str(self.provider().svgIconPath()) if self.provider() else ""

    def tags(self) -> list[str]:
        return tr(
            "cluster,k-means,kmeans,fixed centers,facility,facilities,depot,warehouse,store,"
            "location,allocation,site selection,center of gravity,service area,catchment"
        ).split(",")

    def shortHelpString(self) -> str:
        paragraphs = [
            self.shortDescription(),
            *self.explanation(),
            tr("All distances are straight lines, not routes along roads."),
        ]
        return "\n".join(escape(paragraph, quote=False) for paragraph in paragraphs)

    def checkParameterValues(
        self, parameters: Results, context: QgsProcessingContext
    ) -> tuple[bool, str]:
        complaint = out_of_range(self, parameters, context)
        return (
            (False, complaint) if complaint else super().checkParameterValues(parameters, context)
        )

    def processAlgorithm(
        self, parameters: Results, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Results:
        require("numpy", "NumPy")
        require("scipy", "SciPy")
        from .run import started

        with started(self, parameters, context, feedback or QgsProcessingFeedback()) as run:
            return self.answer(run)


def require(package: str, title: str) -> None:
    """Refuse to go on without a Python package, and say how to get it."""
    if find_spec(package) is None:
        raise QgsProcessingException(
            tr(
                "This needs {title}, which QGIS's Python does not have. Install it and restart "
                "QGIS. On Windows, pick python3-{package} in the OSGeo4W installer. On Debian or "
                "Ubuntu, run “sudo apt install python3-{package}”. With conda, run “conda install "
                "{package}”. Elsewhere, run “-m pip install {package}” with QGIS's Python.",
                title=title,
                package=package,
            )
        )
