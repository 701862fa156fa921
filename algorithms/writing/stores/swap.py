"""Exchanging files for new ones by renaming, in a way that can be taken back."""

from __future__ import annotations

import os
import shutil
from pathlib import Path


class Swap:
    """Keeps the files that it replaces in `attic`, which must be on the same disk."""

    def __init__(self, attic: Path) -> None:
        self._attic = attic
        self._renames: list[tuple[Path, Path]] = []

    def remove(self, old: Path) -> None:
        """Move a file out of the way."""
        self._rename(old, self._attic / f"old-{len(self._renames)}-{old.name}")

    def put(self, new: Path, place: Path) -> None:
        """Move a file in. It is no more public than the one that it replaces."""
        if place.is_file():
            shutil.copymode(place, new)
            self.remove(place)
        self._rename(new, place)

    def undo(self) -> None:
        """Put every file back."""
        while self._renames:
            start, end = self._renames[-1]
            end.rename(start)
            self._renames.pop()

    def _rename(self, start: Path, end: Path) -> None:
        start.rename(end)
        self._renames.append((start, end))


def is_locked(path: Path) -> bool:
    """Whether a program holds the file so that it cannot be replaced. Only Windows has that."""
    try:
        path.rename(path)
    except PermissionError:
        return True
    return False


def secure(path: Path) -> None:
    """Flush a file to the disk, and fail with the system's reason if it may have been cut short.

    Some of GDAL's drivers say nothing when their last write fails. Such a file cannot grow.
    """
    with path.open("r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.write(b"\0")
        file.truncate(size)
        os.fsync(file.fileno())
