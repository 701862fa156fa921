"""The base classes of the algorithms, which join them to QGIS's Processing framework."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any, Callable, ClassVar, NamedTuple
from weakref import WeakSet

from qgis import utils
from qgis.core import (
    Qgis,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputDefinition,
    QgsProcessingOutputLayerDefinition,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QWidget

from ...i18n import tr
from ..aims import AIMS
from ..messages.wording import search_terms
from ..parameters.arguments import Arguments
from ..parameters.inputs import Inputs
from ..parameters.kinds import arrange_for_standard_dialog, optional_if_added
from ..parameters.outputs import is_temporary
from ..parameters.ranges import find_invalid_value
from ..reading.layers.loading import explain_unreadable_input, load_text_files
from ..styles.loading import reload_layers
from .dependencies import require

if TYPE_CHECKING:
    from .run import Answer, Run

Results = dict[str, Any]


class Task(NamedTuple):
    """What one run reads, and what it then does."""

    inputs: Inputs
    work: Callable[[Run], Answer]


class Algorithm(QgsProcessingAlgorithm):
    """A subclass gives its `ID`, its names, `interface`, `explanation` and `define_task`."""

    ID: ClassVar[str]
    DEMAND_OUTPUT: ClassVar[str] = "OUTPUT"  # This output is the copy of the demand, if any is.
    instances: ClassVar[WeakSet[Algorithm]] = WeakSet()  # Dialogs, models or tasks hold these.
    # Our dialog with folded sections builds on Processing's, which QGIS 4 replaces.
    folds_sections: ClassVar[bool] = Qgis.QGIS_VERSION_INT < 40000
    _finish: Callable[[QgsProcessingContext, QgsProcessingFeedback], Results] | None = None
    _refusal = ""
    _outdated: tuple[str, ...] = ()  # The run rewrites the data of the layers with these ids.

    def interface(self) -> list[Any]:
        """List the parameters in the dialog's order, and the numbers that come out."""
        raise NotImplementedError

    def explanation(self) -> list[str]:
        """List the paragraphs of the help that follow the short description."""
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
        numbers = [each for each in items if isinstance(each, QgsProcessingOutputDefinition)]
        parameters = [each for each in items if each not in numbers]
        if not self.folds_sections:
            parameters = arrange_for_standard_dialog(parameters)
        for parameter in parameters:
            self.addParameter(optional_if_added(parameter))
        for number in numbers:
            self.addOutput(number)

    def name(self) -> str:
        return self.ID

    def group(self) -> str:
        return tr("Cluster")

    def groupId(self) -> str:
        return "cluster"

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return str(self.provider().svgIconPath()) if self.provider() else ""

    def tags(self) -> list[str]:
        terms = search_terms("facility location,facilities,depot,warehouse,store,site selection")
        aims = AIMS if self.parameterDefinition("OBJECTIVE") else ()
        if self.parameterDefinition("BACKUP_DISTANCE"):
            terms += search_terms("backup,second station,fire station,ambulance,emergency")
        if self.parameterDefinition("FRICTION"):
            terms += search_terms("terrain,friction,cost surface,AccessMod")
        return terms + [term for aim in aims for term in aim.tags()]

    def createCustomParametersWidget(self, parent: QWidget | None = None) -> QWidget | None:
        self._suggest_active_layer()
        if not self.folds_sections:
            return None
        from ..parameters.dialog import build_folded_dialog  # It needs the desktop.

        return build_folded_dialog(self, parent)

    def _suggest_active_layer(self) -> None:
        """Make the dialog open with the active layer as the demand.

        QGIS does that only for a required layer. INPUT is optional, as a raster may replace it.
        """
        layer = utils.iface.activeLayer() if utils.iface else None
        if isinstance(layer, QgsVectorLayer):
            self.parameterDefinition("INPUT").setGuiDefaultValueOverride(layer.id())

    def shortHelpString(self) -> str:
        paragraphs = [self.shortDescription(), *self.explanation()]
        if not isinstance(self, Planning):
            paragraphs.append(
                tr("Distances here are straight lines. For roads, use “Locate facilities”.")
            )
        return "\n".join(escape(paragraph, quote=False) for paragraph in paragraphs)

    def preprocessParameters(self, parameters: Results) -> Results:
        """Show a raster's results as a raster, and not as points. Dialogs call this before a run.

        The user can still ask for the points, by saving them or by skipping the raster.
        """
        arguments = Arguments(self, parameters, QgsProcessingContext())
        points = self.DEMAND_OUTPUT
        by_default = isinstance(parameters.get(points), QgsProcessingOutputLayerDefinition)
        has_map = arguments.has("INPUT_RASTER") and arguments.has("OUTPUT_RASTER")
        if has_map and by_default and is_temporary(arguments, points):
            return {name: value for name, value in parameters.items() if name != points}
        return parameters

    def checkParameterValues(
        self, parameters: Results, context: QgsProcessingContext
    ) -> tuple[bool, str]:
        if complaint := find_invalid_value(self, parameters, context):
            return False, complaint
        arguments = Arguments(self, parameters, context)
        # A basemap that does not load only costs a warning later.
        loaded = {**load_text_files(arguments), "BASEMAP": None}
        acceptable, complaint = super().checkParameterValues(loaded, context)
        if not acceptable:
            complaint = explain_unreadable_input(arguments) or complaint
        return acceptable, complaint

    def prepareAlgorithm(
        self, parameters: Results, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        """Take all that the run needs. This is on the thread that owns the layers."""
        try:
            require("numpy", "NumPy")
            require("scipy", "SciPy")
            # This import is not at the top because the Toolbox must load without SciPy.
            from .run import Job

            # A model runs its steps without checkParameterValues.
            if complaint := find_invalid_value(self, parameters, context):
                raise QgsProcessingException(complaint)
            arguments = Arguments(self, parameters, context)
            job = Job(arguments, *self.define_task(arguments))
            self._finish, self._outdated = job.finish, tuple(job.outdated)
        except QgsProcessingException as refusal:
            # An exception from this method reaches a script or a model without its message, so
            # processAlgorithm raises it.
            self._refusal = str(refusal)
        return True

    def processAlgorithm(
        self, parameters: Results, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Results:
        """Do the work that was prepared. This may be on any thread."""
        finish, refusal, self._finish = self._finish, self._refusal, None
        if finish is not None:
            try:
                return finish(context, feedback or QgsProcessingFeedback())
            except QgsProcessingException as error:
                refusal = str(error)
        # PyQGIS never frees an exception from this method. Its traceback would keep these
        # variables alive, and with them all the run's data.
        del self, parameters, context, feedback, finish
        raise QgsProcessingException(refusal)

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Results:
        """Reload the layers whose data was overwritten, back on the thread that owns them."""
        reload_layers(self._outdated, context)
        return {}


class Planning(Algorithm):
    """An algorithm of the group “Plan facilities”. Its trips can follow roads."""

    def group(self) -> str:
        return tr("Plan facilities")

    def groupId(self) -> str:
        return "plan"
