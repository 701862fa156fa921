"""What every algorithm does alike."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any, Callable, ClassVar, NamedTuple
from weakref import WeakSet

from qgis.core import (
    Qgis,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputDefinition,
)
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QWidget

from ..i18n import tr
from .dependencies import require
from .parameters.arguments import Arguments
from .parameters.kinds import optional_if_added
from .parameters.ranges import out_of_range
from .parameters.standard_dialog import arrange_for_standard_dialog
from .questions import Inputs
from .reading.layers.unreadable import unreadable_input, with_text_files_loaded
from .styles.loading import reload_layers
from .wording import search_terms

if TYPE_CHECKING:
    from .run import Answer, Run

Results = dict[str, Any]


class Task(NamedTuple):
    """What one run reads, and what it then does."""

    inputs: Inputs
    work: Callable[[Run], Answer]


class Algorithm(QgsProcessingAlgorithm):
    """A subclass gives its names, `interface`, `explanation` and `question`."""

    instances: ClassVar[WeakSet[Algorithm]] = WeakSet()  # those in dialogs, models and tasks
    # The dialog that folds each section builds on one that QGIS 4 replaces.
    folds_sections: ClassVar[bool] = Qgis.QGIS_VERSION_INT < 40000
    _finish: Callable[[QgsProcessingContext, QgsProcessingFeedback], Results] | None = None
    _refusal = ""
    _outdated: tuple[str, ...] = ()  # the ids of layers whose data the run rewrites

    def interface(self) -> list[Any]:
        """The parameters in the dialog's order, and the numbers that come out."""
        raise NotImplementedError

    def explanation(self) -> list[str]:
        """The help's paragraphs, after the short description."""
        raise NotImplementedError

    def define_task(self, arguments: Arguments) -> Task:
        """Read the parameters, and spell out the run.

        The work runs later and on any thread, so it must use neither `arguments` nor `self`.
        """
        raise NotImplementedError

    def createInstance(self) -> Algorithm:
        instance = type(self)()
        self.instances.add(instance)
        return instance

    def initAlgorithm(self, configuration: Results | None = None) -> None:
        items = self.interface()
        parameters = [each for each in items if not isinstance(each, QgsProcessingOutputDefinition)]
        if not self.folds_sections:
            parameters = arrange_for_standard_dialog(parameters)
        for parameter in parameters:
            self.addParameter(optional_if_added(parameter))
        for item in items:
            if isinstance(item, QgsProcessingOutputDefinition):
                self.addOutput(item)

    def group(self) -> str:
        return tr("Cluster")

    def groupId(self) -> str:
        return "cluster"

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return str(self.provider().svgIconPath()) if self.provider() else ""

    def tags(self) -> list[str]:
        return search_terms("facility location,facilities,depot,warehouse,store,site selection")

    def createCustomParametersWidget(self, parent: QWidget | None = None) -> QWidget | None:
        if not self.folds_sections:
            return None
        from .parameters.dialog import folded_dialog  # only the desktop can import it

        return folded_dialog(self, parent)

    def shortHelpString(self) -> str:
        paragraphs = [self.shortDescription(), *self.explanation()]
        if not isinstance(self, Planning):
            paragraphs.append(
                tr("Distances here are straight lines. For roads, use “Locate facilities”.")
            )
        return "\n".join(escape(paragraph, quote=False) for paragraph in paragraphs)

    def checkParameterValues(
        self, parameters: Results, context: QgsProcessingContext
    ) -> tuple[bool, str]:
        if complaint := out_of_range(self, parameters, context):
            return False, complaint
        arguments = Arguments(self, parameters, context)
        loaded = with_text_files_loaded(arguments)
        acceptable, complaint = super().checkParameterValues(loaded, context)
        if not acceptable:
            complaint = unreadable_input(arguments) or complaint
        return acceptable, complaint

    def prepareAlgorithm(
        self, parameters: Results, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        """On the thread that owns the layers, take all that the run needs."""
        try:
            require("numpy", "NumPy")
            require("scipy", "SciPy")
            # This import is not at the top because the Toolbox must load without SciPy.
            from .run import prepare_job

            # A model runs its steps without checkParameterValues.
            if complaint := out_of_range(self, parameters, context):
                raise QgsProcessingException(complaint)
            arguments = Arguments(self, parameters, context)
            job = prepare_job(arguments, *self.define_task(arguments))
            self._finish, self._outdated = job.finish, job.outdated_layers
        except QgsProcessingException as refusal:
            # Raised from here, it would reach a script or a model without its message.
            self._refusal = str(refusal)
        return True

    def processAlgorithm(
        self, parameters: Results, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Results:
        """On any thread, finish with what was taken."""
        finish, refusal, self._finish = self._finish, self._refusal, None
        if finish is not None:
            try:
                return finish(context, feedback or QgsProcessingFeedback())
            except QgsProcessingException as error:
                refusal = str(error)
        # PyQGIS never frees what is raised from here, so it must lead to nothing but its message.
        del self, parameters, context, feedback, finish
        raise QgsProcessingException(refusal)

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Results:
        """Back on the thread that owns the layers, show them what was written."""
        reload_layers(self._outdated, context)
        return {}


class Planning(Algorithm):
    """An algorithm that knows roads."""

    def group(self) -> str:
        return tr("Plan facilities")

    def groupId(self) -> str:
        return "plan"
