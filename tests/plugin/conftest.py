import os
import subprocess

import pytest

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
