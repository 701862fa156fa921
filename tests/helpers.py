"""Building layers, running algorithms here or in qgis_process, and reading what they wrote."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from geographiclib.geodesic import Geodesic
from qgis.core import (
    NULL,
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsProject,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVectorLayerJoinInfo,
)
from qgis.PyQt.QtCore import QEventLoop

ROOT = Path(__file__).resolve().parents[1]
CITY = ROOT / "examples/sample_city.gpkg"
SAMPLE = {
    "INPUT": f"{CITY}|layername=homes",
    "WEIGHT_FIELD": "people",
    "FIXED": f"{CITY}|layername=depots",
    "FIXED_NAME_FIELD": "name",
}

WGS84, MERCATOR = "EPSG:4326", "EPSG:3857"
UTM, ORIGIN = "EPSG:32633", np.array([500_000, 5_000_000])
# The base case has these homes and a depot at (0, 0). Its best new center is at (1000, 0), which
# makes every distance 10 and the SSE 400.
FOUR_HOMES = [(-10, 0), (10, 0), (990, 0), (1010, 0)]

# The indexes of OBJECTIVE's options, which saved models and scripts rely on.
TOTAL_DISTANCE, SQUARED_DISTANCE, COVERAGE, LONGEST_TRIP, MOST_VISITS = range(5)
SERVE_WHAT_FITS = 1  # This is the second option of SHORTFALL.
ALL, NEW = "OUTPUT_ALL_CENTERS", "OUTPUT_NEW_CENTERS"
LINES_AND_AREAS = {"OUTPUT_LINES": "memory:", "OUTPUT_AREAS": "memory:"}
DRAWN = {**LINES_AND_AREAS, "OUTPUT_ROADS": "memory:"}
POSITION = ["X", "Y", "LON", "LAT"]  # Every layer of centers has these fields.

# What makes each algorithm answer the base case.
ALGORITHMS = {
    "fckmeans": {},
    "fckmeans2": {},
    "locate": {"OBJECTIVE": SQUARED_DISTANCE},
    "kmeans": {"CLUSTERS": 2},
    "howmany": {"MAX_NEW_COUNT": 1, "OBJECTIVE": SQUARED_DISTANCE},
    "compare": {"NEW_COUNTS": "1", "RUNS": 1},
    # These three ask other questions. `run_case` puts the base case to them.
    "reorganize": {},
    "evaluate": {},
    "matrix": {},
}
# These have no SSE to be judged by, so test_market_share.py and test_gains.py have their cases.
EVERY_ALGORITHM = [*ALGORITHMS, "compete", "gains"]
PLANNING = ["locate", "howmany", "reorganize", "evaluate", "compete", "gains", "matrix"]
PLACING = ["fckmeans", "fckmeans2", "locate"]
WITH_FIXED = [*PLACING, "howmany", "compare", "reorganize", "evaluate", "matrix"]
# These are also the ones that have reports.
WITH_WEIGHTS = [name for name in ALGORITHMS if name != "matrix"]


def layer(shapes, crs=UTM, name="demand", kind="Point", **columns):
    """A memory layer from (x, y), WKT or None. In UTM, (x, y) are offsets from ORIGIN."""
    types = {int: "integer", float: "double", str: "string"}
    fields = "".join(
        f"&field={field}:{types[type(next(v for v in values if v is not None))]}"
        for field, values in columns.items()
    )
    made = QgsVectorLayer(f"{kind}?index=no{fields}", name, "memory")
    made.setCrs(QgsCoordinateReferenceSystem(crs or ""))
    features = []
    for row, shape in enumerate(shapes):
        feature = QgsFeature(made.fields())
        feature.setAttributes([values[row] for values in columns.values()])
        if isinstance(shape, str):
            feature.setGeometry(QgsGeometry.fromWkt(shape))
        elif shape is not None:
            x, y = np.add(shape, ORIGIN if crs == UTM else 0.0).tolist()
            feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(x, y)))
        features.append(feature)
    assert made.dataProvider().addFeatures(features)[0]
    return made


def depots(shapes=((0, 0),), crs=UTM, **columns):
    return layer(shapes, crs, "depots", **columns)


def table_of(name="trips", **columns):
    """A memory layer without geometry."""
    return layer([None] * len(next(iter(columns.values()))), None, name, "None", **columns)


def matrix_of(rows):
    """A travel matrix from rows of (from, to, cost)."""
    return table_of(**dict(zip(("FROM_ID", "TO_ID", "COST"), zip(*rows))))


def saved(source, path, table=None):
    """The layer, written to a file and opened from there."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = QgsVectorFileWriter.driverForExtension(path.suffix)
    options.fileEncoding = "UTF-8"
    options.layerName = table or path.stem
    if path.exists():
        options.actionOnExistingFile = (
            QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
        )
    context = QgsProject.instance().transformContext()
    assert not QgsVectorFileWriter.writeAsVectorFormatV3(source, str(path), context, options)[0]
    return QgsVectorLayer(f"{path}|layername={table}" if table else str(path), source.name())


def join(target, table, field, prefix):
    """Join a table to a layer, on a field that both have."""
    info = QgsVectorLayerJoinInfo()
    info.setJoinLayer(table)
    info.setJoinFieldName(field)
    info.setTargetFieldName(field)
    info.setPrefix(prefix)
    assert target.addJoin(info)


def table_in(path, table):
    return f"ogr:dbname='{path}' table=\"{table}\" (geom)"


def transformed(points, start, end):
    crs = QgsCoordinateReferenceSystem
    transform = QgsCoordinateTransform(crs(start), crs(end), QgsProject.instance())
    return np.array([[*transform.transform(QgsPointXY(*map(float, point)))] for point in points])


def geodesic(one, other):
    return Geodesic.WGS84.Inverse(one[1], one[0], other[1], other[0])["s12"]


class Log(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.lines, self.warnings = [], []

    def pushInfo(self, text):
        self.lines.append(text)

    def pushWarning(self, text):
        self.warnings.append(text)


class AtStage(Log):
    """Cancels, or calls `act`, when the run reaches the stage whose title begins so."""

    def __init__(self, stage, act=None):
        super().__init__()
        self.stage, self.act, self.stages = stage, act or self.cancel, []

    def setProgressText(self, text):
        self.stages.append(text)
        if text.startswith(self.stage):
            self.act()


@dataclass
class Answer:
    results: dict
    log: Log
    context: QgsProcessingContext

    def __getitem__(self, name):
        return plain(self.results[name])

    def layer(self, name="OUTPUT"):
        return QgsProcessingUtils.mapLayerFromString(self.results[name], self.context)

    def column(self, field, name="OUTPUT"):
        return [plain(feature[field]) for feature in self.layer(name).getFeatures()]

    def shapes(self, name="OUTPUT"):
        return [feature.geometry() for feature in self.layer(name).getFeatures()]

    def xy(self, name="OUTPUT_NEW_CENTERS"):
        """The points' coordinates, which in UTM are offsets from ORIGIN."""
        origin = ORIGIN if self.layer(name).crs().authid() == UTM else 0
        return np.array([[*shape.asPoint()] for shape in self.shapes(name)]).reshape(-1, 2) - origin

    @property
    def sse(self):
        """The SSE. For an algorithm that writes a table, it is that of the last row."""
        if "SSE" in self.results:
            return self["SSE"]
        return self.column("SSE" if "SUGGESTED_COUNT" in self.results else "SSE_MEAN")[-1]

    @property
    def best_sse(self):
        """The SSE of the best plan for the base case, from whatever the algorithm gives."""
        if "SSE_BEST" in self.results:
            return self["SSE_BEST"]
        if "OUTPUT" not in self.results or "TO_ID" not in self.layer().fields().names():
            return self.sse
        # The demand lies on a line from the depot, so its trips to the depot are its positions.
        trips = np.array(self.column("COST"))
        near, far = trips[trips < 500], trips[trips >= 500]
        return (near**2).sum() + ((far - far.mean()) ** 2).sum()

    @property
    def logged(self):
        return " ".join(self.log.lines)

    @property
    def page(self):
        """The report, as HTML."""
        return Path(self["OUTPUT_HTML_FILE"]).read_text(encoding="utf-8")

    @property
    def warnings(self):
        return " ".join(self.log.warnings)


def plain(value):
    """QGIS's NULL becomes None."""
    return None if value is None or value == NULL else value


def run(name, log=None, **parameters):
    """Run as Processing does, with the usual outputs in memory."""
    algorithm = name
    if isinstance(name, str):
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"fckmeans:{name}")
        outputs = ("OUTPUT", "OUTPUT_NEW_CENTERS", "OUTPUT_ALL_CENTERS")
        parameters = {**dict.fromkeys(outputs, "memory:"), **parameters}
    context, log = QgsProcessingContext(), log or Log()
    context.setProject(QgsProject.instance())
    acceptable, complaint = algorithm.checkParameterValues(parameters, context)
    if not acceptable:
        raise QgsProcessingException(complaint)
    results, ok = algorithm.run(parameters, context, log, {}, False)
    assert ok
    return Answer(results, log, context)


def finish(task):
    """Run a task in the background, as the Toolbox does, and wait for its end."""
    loop = QEventLoop()
    task.executed.connect(loop.quit)
    QgsApplication.taskManager().addTask(task)
    loop.exec()


def run_base_case(name, **changes):
    """The base case, planar, with some parameters changed."""
    base = {"INPUT": layer(FOUR_HOMES), "FIXED": depots(), "MEASURE": 1, **ALGORITHMS.get(name, {})}
    return run(name, **{**base, **changes})


def case_terms(name, crs=UTM):
    """What makes any algorithm look for the base case's two centers."""
    least_squares = ALGORITHMS["locate"]
    if name == "reorganize":
        return {**least_squares, "CLOSE_COUNT": 1, "NEW_COUNT": 2}
    if name == "evaluate":
        return {**least_squares, "PROPOSED": layer([(1000, 0)], crs, "proposal")}
    return ALGORITHMS[name]


def run_case(name, **changes):
    """The base case for every one of ALGORITHMS, whose `best_sse` is then 400."""
    demand = changes.get("INPUT")
    bare = isinstance(demand, QgsVectorLayer) and demand.isSpatial() and not demand.crs().isValid()
    return run_base_case(name, **{**case_terms(name, None if bare else UTM), **changes})


def refusal_by(job, *arguments, **parameters):
    """The message with which a job that runs an algorithm is refused."""
    with pytest.raises(QgsProcessingException) as caught:
        job(*arguments, **parameters)
    assert "Traceback" not in str(caught.value)
    return str(caught.value)


# Each takes the arguments of the function that it wraps, and gives the message of the refusal.
refusal_of = partial(refusal_by, run)
refusal = partial(refusal_by, run_base_case)
case_refusal = partial(refusal_by, run_case)


def program(name):
    """The path of a program that a test needs. Only CI insists on having it."""
    found = shutil.which(name) or next(
        map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), None
    )
    if found is None and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert found, f"{name} is not installed"
    return found


def away_from_the_checkout(plugins, profile):
    """The environment for a QGIS that has this profile and finds only these plugins."""
    paths = os.environ["PYTHONPATH"].split(os.pathsep)
    paths.remove(os.environ["QGIS_PLUGINPATH"])
    changes = {
        "QGIS_PLUGINPATH": plugins,
        "QGIS_CUSTOM_CONFIG_PATH": profile,
        "PYTHONPATH": os.pathsep.join(paths),
    }
    return {**os.environ, **{name: str(value) for name, value in changes.items()}}


@dataclass
class CommandLine:
    """qgis_process in a profile of its own."""

    environment: dict

    @classmethod
    def with_plugins(cls, folder, profile, name="fckmeans"):
        made = cls(away_from_the_checkout(folder, profile))
        enabled = made.call("plugins", "enable", name)
        assert enabled.returncode == 0, enabled.stdout + enabled.stderr
        return made

    def call(self, *arguments, **options):
        command = [os.environ["QGIS_PROCESS"], *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, **options
        )

    def run(self, algorithm, **parameters):
        pairs = [f"{name}={value}" for name, value in parameters.items()]
        done = self.call("--json", "run", algorithm, "--", *pairs)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)
