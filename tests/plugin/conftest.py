"""Fixtures for the tests of the plugin as a whole."""

import os
import subprocess

import pytest
from qgis.PyQt.QtCore import QCoreApplication, QTranslator

from fckmeans.tests.helpers import ROOT, CommandLine


@pytest.fixture(scope="session")
def command_line(tmp_path_factory):
    return CommandLine.with_plugins(
        os.environ["QGIS_PLUGINPATH"], tmp_path_factory.mktemp("profile")
    )


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    path = tmp_path_factory.mktemp("package") / "fckmeans.zip"
    subprocess.run([ROOT / "scripts/package", path], check=True)
    return path


@pytest.fixture
def turkish(plugin):
    translator = QTranslator()
    assert translator.load(str(ROOT / "i18n/fckmeans_tr.qm"))
    QCoreApplication.installTranslator(translator)
    yield
    QCoreApplication.removeTranslator(translator)
