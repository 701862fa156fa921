"""Runs a real background task, and pulls something from under it: disturbed_run.py WHAT FOLDER.

It has a process of its own, since a failure is a crash. test_disturbances.py judges what it prints.
"""

import gc
import json
import shutil
import sys
import threading
import time
from pathlib import Path

import qgis.utils
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsVectorLayer,
    QgsVectorLayerJoinInfo,
)

WHAT, FOLDER = sys.argv[1], Path(sys.argv[2])
ROOT = Path(__file__).parents[2]


class Pause(QgsProcessingFeedback):
    """Holds the worker thread between its two passes over the demand."""

    def __init__(self):
        super().__init__()
        self.reached, self.released, self.errors = threading.Event(), threading.Event(), []

    def setProgressText(self, text):
        if text.startswith("Placing"):
            self.reached.set()
            self.released.wait(60)

    def reportError(self, text, fatal=False):
        self.errors.append(text)


def city(name):
    return QgsVectorLayer(f"{FOLDER}/sample_city.gpkg|layername={name}", name)


def demand(project):
    """The sample's homes as one kind of layer, and the field that holds its people."""
    homes = project.addMapLayer(city("homes"))
    if WHAT == "query":
        query = QgsVectorLayer("?query=SELECT * FROM homes", "query", "virtual")
        return project.addMapLayer(query), "people"
    if WHAT == "join":
        join = QgsVectorLayerJoinInfo()
        join.setJoinLayer(project.addMapLayer(city("homes")))
        join.setJoinFieldName("fid")
        join.setTargetFieldName("fid")
        join.setPrefix("joined_")
        assert homes.addJoin(join)
        return homes, "joined_people"
    return homes, "people"


def disturb(project):
    if WHAT == "plugin":
        assert qgis.utils.unloadPlugin("copy_of_plugin")
        # Uninstalling and upgrading both delete the folder.
        shutil.rmtree(FOLDER / "copy_of_plugin")
    else:
        project.removeAllMapLayers()
    gc.collect()


def wait(done):
    end = time.monotonic() + 60
    while not done():
        assert time.monotonic() < end
        QgsApplication.processEvents()
        time.sleep(0.01)


def main():
    from processing.gui.Postprocessing import handleAlgorithmResults

    project = QgsProject.instance()
    homes, weight = demand(project)
    parameters = {
        "INPUT": homes.id(),
        "WEIGHT_FIELD": weight,
        "FIXED": project.addMapLayer(city("depots")).id(),
        "NEW_COUNT": 4,
        "OUTPUT": QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", project),
        "OUTPUT_HTML_FILE": str(FOLDER / "report.html"),
    }
    context, feedback, ended = QgsProcessingContext(), Pause(), []
    context.setProject(project)
    # As a dialog does, this keeps a copy of the algorithm and uses it afterwards.
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:fckmeans")
    task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback)
    task.executed.connect(lambda ok, results: ended.append(results))
    QgsApplication.taskManager().addTask(task)
    wait(lambda: feedback.reached.is_set() or ended)
    disturb(project)
    feedback.released.set()
    wait(lambda: ended)
    gc.collect()
    handleAlgorithmResults(algorithm, context, feedback)
    served = project.mapLayer(ended[0].get("OUTPUT", ""))
    return {
        "errors": feedback.errors,
        "name": algorithm.id().split(":")[-1],
        "mean": round(ended[0].get("MEAN_DISTANCE", 0), -1),
        "rows": served and served.featureCount(),
        "renderer": served and served.renderer().type(),
    }


shutil.copy(ROOT / "examples/sample_city.gpkg", FOLDER)
shutil.copytree(ROOT, FOLDER / "copy_of_plugin", ignore=shutil.ignore_patterns(".*", "tests"))
sys.path.insert(0, str(FOLDER))
application = QgsApplication([], True)
application.initQgis()
# QGIS tracks the modules only of the plugins in this list.
qgis.utils.available_plugins.append("copy_of_plugin")
assert qgis.utils.loadPlugin("copy_of_plugin")
assert qgis.utils.startProcessingPlugin("copy_of_plugin")
sys.stdout.write(json.dumps(main()))
QgsProject.instance().clear()
gc.collect()
application.exitQgis()
