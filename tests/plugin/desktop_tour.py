"""A new user's first minutes, played inside the real QGIS desktop by `qgis --code`.

It leaves screenshots and seen.json in $TOUR_FOLDER; test_desktop.py judges them.
"""

import json
import os
import time
import traceback
from pathlib import Path

import processing
import pyplugin_installer
import qgis.utils
from qgis.core import QgsApplication, QgsProcessingModelAlgorithm, QgsProject, QgsVectorLayer
from qgis.gui import QgsProcessingToolboxTreeView
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QApplication, QDockWidget, QGroupBox, QLineEdit, QTextEdit

FOLDER = Path(os.environ["TOUR_FOLDER"])
iface, project, seen = qgis.utils.iface, QgsProject.instance(), {}


def wait(done=lambda: False, seconds=0.5):
    end = time.monotonic() + seconds
    while not done() and time.monotonic() < end:
        QApplication.processEvents()
        time.sleep(0.01)


def shoot(widget, name):
    wait()
    widget.grab().save(str(FOLDER / f"{name}.png"))


def shoot_map(name):
    iface.messageBar().clearWidgets()
    iface.mapCanvas().zoomToFullExtent()
    wait()
    wait(lambda: not iface.mapCanvas().isDrawing(), 20)
    shoot(iface.mainWindow(), name)


def algorithm_count():
    provider = QgsApplication.processingRegistry().providerById("fckmeans")
    return len(provider.algorithms()) if provider else 0


def search_toolbox(word):
    dock = iface.mainWindow().findChild(QDockWidget, "ProcessingToolbox")
    dock.show()
    dock.findChild(QLineEdit, "searchBox").setText(word)
    wait()
    tree = dock.findChild(QgsProcessingToolboxTreeView)

    def found(parent):
        for row in range(tree.model().rowCount(parent)):
            index = tree.model().index(row, 0, parent)
            if algorithm := tree.algorithmForIndex(index):
                yield algorithm.id()
            yield from found(index)

    return sorted({each for each in found(tree.rootIndex()) if each.startswith("fckmeans:")})


def log_of(dialog):
    return dialog.findChild(QTextEdit, "txtLog").toPlainText()


def visible_parameters(dialog):
    wrappers = dialog.mainWidget().wrappers
    return [name for name, wrapper in wrappers.items() if wrapper.wrappedWidget().isVisible()]


def fold_everything(dialog, folded):
    for box in dialog.mainWidget().findChildren(QGroupBox):
        box.setProperty("collapsed", folded)  # PyQt sees QGIS's own box as a plain QGroupBox


def look_at_dialogs(layout):
    """Note what each algorithm's dialog shows at first, and once everything in it is unfolded."""
    provider, seen[layout] = QgsApplication.processingRegistry().providerById("fckmeans"), {}
    for algorithm in provider.algorithms():
        dialog = processing.createAlgorithmDialog(algorithm.id())
        dialog.resize(900, 1150)
        dialog.show()
        shoot(dialog, f"{layout}-{algorithm.name()}")
        at_first = visible_parameters(dialog)
        fold_everything(dialog, False)
        shoot(
            dialog.findChild(QGroupBox, "grpAdvanced").parent(), f"{layout}-{algorithm.name()}-all"
        )
        every = {each.name() for each in algorithm.parameterDefinitions()}
        seen[layout][algorithm.name()] = {
            "at first": at_first,
            "never": sorted(every.difference(visible_parameters(dialog))),
        }
        fold_everything(dialog, True)  # QGIS would remember that “Advanced Parameters” was open
        dialog.close()


def switch_to_the_layout_of_qgis_4():
    from fckmeans.algorithms.framework.base import Algorithm

    Algorithm.folds_sections = False
    QgsApplication.processingRegistry().providerById("fckmeans").refreshAlgorithms()


def run_dialog(name, algorithm, given, cancel=False):
    """Fill in a dialog, press Run, and note the log and the layers that arrive."""
    before, finished = set(project.mapLayers()), []
    dialog = processing.createAlgorithmDialog(algorithm, given)
    dialog.resize(900, 980)
    dialog.show()
    shoot(dialog, f"dialog-{name}")
    shown = visible_parameters(dialog)
    dialog.algorithmFinished.connect(lambda ok, _: finished.append(ok))
    dialog.runButton().click()
    if cancel:
        wait(lambda: "Placing the centers" in log_of(dialog), 60)
        dialog.cancelButton().click()
    wait(lambda: finished, 120)
    shoot(dialog, f"log-{name}")
    added = [
        node.layer()
        for node in project.layerTreeRoot().findLayers()
        if node.layerId() not in before
    ]
    seen[name] = {
        "ok": finished,
        "given": list(given),
        "shown": shown,
        "log": log_of(dialog),
        "layers": [(each.name(), each.renderer() and each.renderer().type()) for each in added],
    }
    dialog.close()
    shoot_map(f"map-{name}")
    if name == "fckmeans":
        iface.mapCanvas().setCanvasColor(QColor("#20252b"))
        shoot_map("map-dark")
        iface.mapCanvas().setCanvasColor(QColor("white"))
    project.removeMapLayers([each.id() for each in added])


def run_batch(given):
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog

    algorithm = QgsApplication.processingRegistry().createAlgorithmById("fckmeans:fckmeans")
    dialog = BatchAlgorithmDialog(algorithm, iface.mainWindow())
    dialog.show()
    panel, outputs = dialog.mainWidget(), [FOLDER / f"batch{count}.gpkg" for count in (2, 3)]
    while panel.batchRowCount() < len(outputs):
        panel.addRow()
    context = processing.tools.dataobjects.createContext()
    for row, output in enumerate(outputs):
        values = {**given, "NEW_COUNT": row + 2, "OUTPUT_NEW_CENTERS": str(output)}
        fill(panel, row, values, context)
    shoot(dialog, "batch")
    dialog.runButton().click()
    wait(lambda: "Batch execution completed" in log_of(dialog), 60)
    seen["batch"] = [QgsVectorLayer(str(output)).featureCount() for output in outputs]
    dialog.close()


def fill(panel, row, values, context):
    for name in list(values)[:-1]:
        panel.wrappers[row][panel.parameter_to_column[name]].setParameterValue(
            values[name], context
        )
    column = panel.parameter_to_column["OUTPUT_NEW_CENTERS"]
    panel.tblParameters.cellWidget(row + 1, column).setValue(values["OUTPUT_NEW_CENTERS"])


def open_model(path, given):
    from processing.modeler.ModelerDialog import ModelerDialog

    designer = ModelerDialog.create()
    designer.loadModel(str(path))
    designer.resize(1300, 700)
    designer.show()
    shoot(designer, "model")
    model = QgsProcessingModelAlgorithm()
    model.fromFile(str(path))
    model.setProvider(QgsApplication.processingRegistry().providerById("model"))
    designer.setDirty(False)
    designer.close()
    names = ("demand", "weight", "facilities", "names")
    run_dialog("model", model, dict(zip(names, given.values())))


def shoot_for_the_manual(given):
    """docs/images/dialog.png"""
    dialog = processing.createAlgorithmDialog("fckmeans:locate", {**given, "NEW_COUNT": 4})
    dialog.resize(940, 1290)
    dialog.show()
    shoot(dialog, "dialog")
    dialog.close()


def tour():
    iface.mainWindow().resize(1400, 860)
    iface.mainWindow().findChild(QDockWidget, "Browser").hide()
    pyplugin_installer.instance().installFromZipFile(os.environ["TOUR_ZIP"])
    seen["installed"] = algorithm_count()
    examples = Path(QgsApplication.qgisSettingsDirPath(), "python/plugins/fckmeans/examples")
    homes, depots, sites, streets, districts, protected, rivals = (
        project.addMapLayer(QgsVectorLayer(f"{examples}/sample_city.gpkg|layername={name}", name))
        for name in ("homes", "depots", "sites", "streets", "districts", "protected", "rivals")
    )
    for hidden in (sites, streets, districts, protected, rivals):
        project.layerTreeRoot().findLayer(hidden).setItemVisibilityChecked(False)
    seen["found"] = [search_toolbox(word) for word in ("facility", "depot")]

    given = {
        "INPUT": homes.id(),
        "WEIGHT_FIELD": "people",
        "FIXED": depots.id(),
        "FIXED_NAME_FIELD": "name",
    }
    iface.setActiveLayer(homes)
    shoot_for_the_manual(given)
    look_at_dialogs("folded")
    own = {name: given[name] for name in ("WEIGHT_FIELD", "FIXED", "FIXED_NAME_FIELD")}
    for name, first in {
        "fckmeans": {**own, "NEW_COUNT": 4},
        "fckmeans2": {**own, "NEW_COUNT": 4},
        "kmeans": {"WEIGHT_FIELD": "people", "CLUSTERS": 14},
        "howmany": {**own, "SERVICE_DISTANCE": 3000},
        "locate": {**own, "NEW_COUNT": 3},
        "reorganize": {**own, "NEW_COUNT": 1},
        "evaluate": {**own, "SERVICE_DISTANCE": 3000},
        "compete": {**own, "COMPETITORS": rivals.id(), "NEW_COUNT": 2},
        "gains": own,
        "matrix": {"FIXED": depots.id(), "NEAREST_COUNT": 1},
        "compare": {"FIXED": depots.id(), "RUNS": 2, "NEW_COUNTS": "2,4"},
    }.items():
        iface.setActiveLayer(homes)  # A first run leaves the demand as the dialog suggests it.
        run_dialog(name, f"fckmeans:{name}", first)
    extras = dict.fromkeys(("OUTPUT_LINES", "OUTPUT_AREAS"), "TEMPORARY_OUTPUT")
    limits = {"CANDIDATES": sites.id(), "CANDIDATE_NAME_FIELD": "name", "CAPACITY": 18_000}
    by_road = {"NETWORK": streets.id(), "OUTPUT_ROADS": "TEMPORARY_OUTPUT"}
    run_dialog("limits", "fckmeans:locate", {**given, "NEW_COUNT": 3, **limits, **extras})
    run_dialog("roads", "fckmeans:reorganize", {**given, "NEW_COUNT": 1, **by_road})
    polygons = {"INPUT": districts.id(), "EXCLUDED_AREA": protected.id(), "NEW_COUNT": 4}
    run_dialog("polygons", "fckmeans:locate", {**given, **polygons})
    run_dialog("canceled", "fckmeans:compare", {**given, "RUNS": 1000}, cancel=True)
    run_batch(given)
    open_model(examples / "suggest_and_place.model3", given)

    qgis.utils.unloadPlugin("fckmeans")
    seen["disabled"] = algorithm_count()
    qgis.utils.loadPlugin("fckmeans")
    qgis.utils.startPlugin("fckmeans")
    run_dialog("enabled", "fckmeans:fckmeans", given)

    switch_to_the_layout_of_qgis_4()
    look_at_dialogs("standard")
    iface.setActiveLayer(homes)
    run_dialog("by road", "fckmeans:locate", {**own, "NEW_COUNT": 3, **limits, **by_road})


def main():
    try:
        tour()
    except Exception:  # noqa: BLE001
        seen["error"] = traceback.format_exc()
    (FOLDER / "seen.json").write_text(json.dumps(seen, indent=1))
    project.clear()  # or QGIS asks whether to save it
    iface.actionExit().trigger()


QTimer.singleShot(500, main)
