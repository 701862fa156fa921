"""Opening saved models."""

from qgis.core import QgsProcessingModelAlgorithm


def open_model(path):
    """QGIS passes over the id of a parameter that it does not know, so that is checked here."""
    model = QgsProcessingModelAlgorithm()
    assert model.fromFile(str(path))
    for step in model.childAlgorithms().values():
        assert all(map(step.algorithm().parameterDefinition, step.parameterSources()))
    return model
