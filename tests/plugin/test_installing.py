"""The ZIP, a clone and the Python package, each installed away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from configparser import ConfigParser
from importlib.metadata import distributions
from pathlib import PurePosixPath

import pytest

from fckmeans.tests.helpers import ROOT, SAMPLE, CommandLine, program

USE_THE_CORE = """
import json, sys
from fckmeans import core
result = core.fc_kmeans([(-10, 0), (10, 0), (990, 0), (1010, 0)], fixed=[(0, 0)], new_count=1)
print(json.dumps([core.__file__, result.centers.tolist(), "qgis" in sys.modules]))
"""


def test_the_zip_meets_the_plugin_repositorys_rules(package, tmp_path):
    with zipfile.ZipFile(package) as archive:
        archive.extractall(tmp_path)
        files = [entry for entry in archive.infolist() if not entry.is_dir()]
    for entry in files:
        path = PurePosixPath(entry.filename)
        assert path.parts[0] == "fckmeans"
        assert not any(
            part.startswith(".") or part in ("tests", "__pycache__") for part in path.parts
        )
        assert not (entry.external_attr >> 16) & 0o111
    assert "GNU GENERAL PUBLIC LICENSE" in (tmp_path / "fckmeans/LICENSE").read_text()
    metadata = ConfigParser()
    metadata.read(tmp_path / "fckmeans/metadata.txt")
    general = metadata["general"]
    assert all(general[key] for key in ("name", "description", "version", "author"))
    assert {"email", "homepage", "tracker", "repository"} <= set(general)
    assert (general["qgisMinimumVersion"], general["qgisMaximumVersion"]) == ("3.22", "4.99")
    assert "SciPy" in general["about"]
    assert (tmp_path / "fckmeans" / general["icon"]).exists()
    subprocess.run(
        [sys.executable, "-m", "bandit", "-q", "--ignore-nosec", "-r", tmp_path], check=True
    )


@pytest.mark.parametrize("origin", ["zip", "clone"])
def test_an_installed_copy_runs_in_english_and_in_turkish(origin, package, tmp_path):
    plugins, profile = tmp_path / "plugins", tmp_path / "profile"
    name = "fckmeans" if origin == "zip" else "fc-kmeans-for-qgis"
    if origin == "zip":
        with zipfile.ZipFile(package) as archive:
            archive.extractall(plugins)
    else:
        subprocess.run([program("git"), "clone", "-q", ROOT.as_uri(), plugins / name], check=True)
    installed = CommandLine.with_plugins(plugins, profile, name)

    def log():
        return "\n".join(installed.run("fckmeans:fckmeans", **SAMPLE, NEW_COUNT=4)["log"]["info"])

    assert "Mean distance: 3.81 km before, 1.36 km after." in log()
    (settings,) = profile.rglob("QGIS3.ini")
    with settings.open("a") as file:
        file.write("\n[locale]\noverrideFlag=true\nuserLocale=tr\n")
    turkish = log()
    assert "Ortalama mesafe: önce 3,81 km, sonra 1,36 km." in turkish
    assert "New 1, 13.800 birim talebe (%13,6)" in turkish  # names are data
    refused = installed.call(
        "run", "fckmeans:kmeans", "--", f"INPUT={SAMPLE['INPUT']}", "CLUSTERS=4000"
    )
    assert "yeterince farklı talep konumu yok" in refused.stderr


def use_the_core(folder, *path):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, path))}
    command = [sys.executable, "-c", USE_THE_CORE]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment))


@pytest.mark.parametrize("origin", [str(ROOT), f"git+{ROOT.as_uri()}"], ids=["folder", "git"])
def test_pip_installs_the_core_alone(origin, package, tmp_path):
    site, plugins = tmp_path / "site", tmp_path / "plugins"
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, origin]
    subprocess.run(pip, cwd=tmp_path, check=True)

    file, centers, loads_qgis = use_the_core(tmp_path, site)
    assert file == str(site / "fckmeans/core/__init__.py")
    assert (centers, loads_qgis) == ([[0, 0], [1000, 0]], False)
    assert [each.name for each in (site / "fckmeans").iterdir()] == ["core"]
    (installed,) = distributions(path=[str(site)])
    assert [each.split(">=")[0] for each in installed.requires] == ["numpy", "scipy"]
    assert f"\nversion={installed.version}\n" in (ROOT / "metadata.txt").read_text()

    with zipfile.ZipFile(package) as archive:
        archive.extractall(plugins)
    assert use_the_core(tmp_path, site, plugins)[0] == str(plugins / "fckmeans/core/__init__.py")
