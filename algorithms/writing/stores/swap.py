"""Exchanging files for new ones by renaming, in a way that can be taken back."""

from __future__ import annotations

import shutil
from contextlib import suppress
from pathlib import Path

from .disk import rename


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
            with suppress(OSError):  # a share that sets permissions itself refuses chmod
                shutil.copymode(place, new)
            self.remove(place)
        self._rename(new, place)

    def undo(self) -> None:
        """Put every file back."""
        while self._renames:
            start, end = self._renames[-1]
            rename(end, start)
            self._renames.pop()

    def _rename(self, start: Path, end: Path) -> None:
        rename(start, end)
        self._renames.append((start, end))
