"""Saving on network drives, on exFAT and beside a virus scanner.

The systems are simulated where Python calls them. QGIS and GDAL write to the real disk.
"""

import errno
import io
import os
import time
from collections import Counter
from pathlib import Path

import pytest

from fckmeans.tests.helpers import FOUR_HOMES, layer, refusal, run_base_case, saved
from fckmeans.tests.saving import (
    GDB,
    THREE_BATCHES,
    Interrupting,
    appended_to,
    log_book,
    names,
    snapshot,
    tables,
    with_depot,
)
from fckmeans.tests.styles import legend

# A .json file is also renamed while it is written.
FORMATS = ["gpkg", "shp", "json", GDB]
# These formats are copied whole when rows are appended.
APPENDABLE = ["shp", "csv", GDB]


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)


def save_twice(path):
    """A run and a rerun, after which the folder holds the rerun's outputs and nothing hidden."""
    report = path.with_name("report.html")
    with_depot("Earlier", OUTPUT=path, OUTPUT_HTML_FILE=report)
    answer = with_depot("Later", OUTPUT=path, OUTPUT_HTML_FILE=report)
    assert answer.column("CENTER") == ["Later", "Later", "New 1", "New 1"]
    assert legend(answer["OUTPUT"]) == ["Later", "New 1"]
    assert "Later" in report.read_text(encoding="utf-8")
    assert not [name for name in names(path.parent) if "fckmeans_" in name]


def append_a_row(source, folder):
    answer = run_base_case("fckmeans", OUTPUT_NEW_CENTERS=appended_to(source, depot='"CENTER"'))
    assert answer.column("depot", "OUTPUT_NEW_CENTERS") == ["Old", "New 1"]
    assert not [name for name in names(folder) if "fckmeans_" in name]


@pytest.fixture(params=[0, 1], ids=["all 0", "all 1"])
def no_inodes(request, monkeypatch):
    """A drive that gives every file the same inode."""

    def with_one_inode(stat):
        def call(*arguments, **options):
            fields, extras = stat(*arguments, **options).__reduce__()[1]
            return os.stat_result((fields[0], request.param, *fields[2:]), extras)

        return call

    for name in ("stat", "lstat", "fstat"):
        monkeypatch.setattr(os, name, with_one_inode(getattr(os, name)))


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "geojson"])
def test_without_inodes_a_rerun_is_not_taken_for_the_input(suffix, no_inodes, tmp_path):
    (tmp_path / "results").mkdir()
    homes = saved(layer(FOUR_HOMES), tmp_path / f"homes.{suffix}")
    outputs = {
        "OUTPUT": f"{tmp_path}/results/homes.{suffix}",
        "OUTPUT_LINES": f"{tmp_path}/lines.{suffix}",
    }
    for _ in range(2):
        answer = run_base_case("fckmeans", INPUT=homes, **outputs)
        assert answer.column("CLUSTER_ID") == [0, 0, 1, 1]


def test_without_inodes_the_input_is_still_protected(no_inodes, tmp_path):
    homes = saved(layer(FOUR_HOMES), tmp_path / "homes.geojson")
    (tmp_path / "link.geojson").symlink_to("homes.geojson")
    # The hard link stands for a drive that ignores case.
    os.link(tmp_path / "homes.geojson", tmp_path / "HOMES.geojson")
    for name in ("homes", "link", "HOMES"):
        output = f"{tmp_path}/{name}.geojson"
        assert "would overwrite" in refusal("fckmeans", INPUT=homes, OUTPUT=output)


def test_with_inodes_another_name_for_the_input_is_protected(tmp_path):
    homes = saved(layer(FOUR_HOMES), tmp_path / "homes.gpkg", "homes")
    os.link(tmp_path / "homes.gpkg", tmp_path / "alias.gpkg")
    output = f"{tmp_path}/alias.gpkg|layername=homes"
    assert "would overwrite" in refusal("fckmeans", INPUT=homes, OUTPUT=output)


class Scanner:
    """Holds each file, so that the first three attempts to open, move or delete it fail."""

    def __init__(self, monkeypatch, code=errno.EACCES):
        self.code, self.attempts = code, Counter()
        self.never_lets_go = lambda path: False
        for name in ("rename", "replace", "unlink", "rmdir"):
            monkeypatch.setattr(os, name, self.holding(getattr(os, name)))
        monkeypatch.setattr(io, "open", self.holding(io.open, only_mode="r+b"))

    def holding(self, function, only_mode=None):
        def call(path, *arguments, **options):
            if only_mode is None or arguments[:1] == (only_mode,):
                key = function, str(path)
                self.attempts[key] += 1
                if self.attempts[key] <= 3 or self.never_lets_go(Path(path)):
                    raise OSError(self.code, "The file is in use by another process")
            return function(path, *arguments, **options)

        return call


@pytest.mark.parametrize("code", [errno.EACCES, errno.EBUSY], ids=["Windows", "share"])
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_scanner_does_not_lose_the_run(suffix, code, tmp_path, monkeypatch):
    scanner = Scanner(monkeypatch, code)
    save_twice(tmp_path / f"out.{suffix}")
    assert scanner.attempts


@pytest.mark.parametrize("suffix", APPENDABLE)
def test_a_scanner_does_not_lose_appended_rows(suffix, tmp_path, monkeypatch):
    source = log_book(tmp_path / f"book.{suffix}")
    scanner = Scanner(monkeypatch)
    append_a_row(source, tmp_path)
    assert scanner.attempts


def test_a_file_that_stays_open_is_refused_before_solving(tmp_path, monkeypatch):
    run_base_case("fckmeans", OUTPUT=f"{tmp_path}/out.csv")
    before = snapshot(tmp_path)
    Scanner(monkeypatch).never_lets_go = lambda path: path == tmp_path / "out.csv"
    assert "out.csv is open in QGIS" in refusal("fckmeans", OUTPUT=f"{tmp_path}/out.csv")
    assert snapshot(tmp_path) == before


def rerun_while_held(held, folder, monkeypatch):
    """The refusal of a rerun during which a program takes these files for good."""
    outputs = {"OUTPUT": f"{folder}/out.shp", "OUTPUT_HTML_FILE": f"{folder}/report.html"}
    run_base_case("fckmeans", **outputs)
    before, scanner = snapshot(folder), Scanner(monkeypatch)
    log = Interrupting(lambda: setattr(scanner, "never_lets_go", held))
    return refusal("fckmeans", log=log, INPUT=layer(THREE_BATCHES), **outputs), before


def test_a_file_that_is_never_let_go_takes_back_the_other_outputs(tmp_path, monkeypatch):
    message, before = rerun_while_held((tmp_path / "report.html").__eq__, tmp_path, monkeypatch)
    assert "“Report” cannot be written: The file is in use" in message
    assert snapshot(tmp_path) == before


def test_old_files_that_cannot_be_put_back_are_kept_and_named(tmp_path, monkeypatch):
    def held(path):
        return path == tmp_path / "report.html" or path.match("old-*.dbf")

    message, before = rerun_while_held(held, tmp_path, monkeypatch)
    (hidden,) = tmp_path.glob(".fckmeans_*")
    assert "out.shp cannot be put back" in message
    assert str(hidden) in message
    assert set(before.values()) <= set(snapshot(tmp_path).values())


@pytest.fixture
def exfat(monkeypatch, tmp_path):
    """macOS on exFAT: beside each file is a `._name`, which moves and goes with that file."""
    listdir, rename, unlink = os.listdir, os.rename, os.unlink

    def attributes_of(path):
        return Path(path).with_name(f"._{Path(path).name}")

    def listing(folder):
        if tmp_path in (Path(folder), *Path(folder).parents):
            for name in listdir(folder):
                if not name.startswith("._"):
                    attributes_of(Path(folder, name)).write_bytes(b"\0\5\26\7")
                # GDAL deletes files without going through Python.
                elif not Path(folder, name[2:]).exists():
                    unlink(Path(folder, name))
        # This order puts each file before its attributes.
        return sorted(listdir(folder), reverse=True)

    def renaming(start, end):
        rename(start, end)
        if attributes_of(start).exists():
            rename(attributes_of(start), attributes_of(end))

    def unlinking(path, **options):
        unlink(path, **options)
        if Path(path).is_absolute() and attributes_of(path).exists():
            unlink(attributes_of(path))

    monkeypatch.setattr(os, "listdir", listing)
    monkeypatch.setattr(os, "rename", renaming)
    monkeypatch.setattr(os, "unlink", unlinking)


@pytest.mark.parametrize("suffix", FORMATS)
def test_saving_on_exfat(suffix, exfat, tmp_path):
    save_twice(tmp_path / f"out.{suffix}")
    assert f"._out.{suffix}" in names(tmp_path)


@pytest.mark.parametrize("suffix", APPENDABLE)
def test_appending_on_exfat(suffix, exfat, tmp_path):
    append_a_row(log_book(tmp_path / f"book.{suffix}"), tmp_path)


def test_an_output_that_is_itself_named_like_such_a_file(tmp_path):
    run_base_case("fckmeans", OUTPUT=f"{tmp_path}/._out.csv")
    assert tables(tmp_path / "._out.csv") == {"._out": 4}


@pytest.fixture(params=[errno.EPERM, errno.ENOTSUP], ids=["not permitted", "not supported"])
def strict_share(request, monkeypatch):
    """A share that lets nobody set a file's permissions or times."""

    def refuse(*_, **__):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(os, "chmod", refuse)
    monkeypatch.setattr(os, "utime", refuse)


@pytest.mark.parametrize("suffix", FORMATS)
def test_saving_on_a_share_that_refuses_chmod(suffix, strict_share, tmp_path):
    save_twice(tmp_path / f"out.{suffix}")


@pytest.mark.parametrize("suffix", APPENDABLE)
def test_appending_on_a_share_that_refuses_chmod(suffix, strict_share, tmp_path):
    append_a_row(log_book(tmp_path / f"book.{suffix}"), tmp_path)
