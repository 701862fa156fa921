"""File operations that also work on network and removable drives, and beside a virus scanner."""

from __future__ import annotations

import errno
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Callable, TypeVar

Result = TypeVar("Result")

# A file that another program holds gives EACCES on Windows, and any of these on a mounted share.
HELD = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY)
PAUSE = 0.1  # This many seconds pass between two attempts.
LONGEST_WAIT = 10.0  # This is in seconds. A scanner may need several for a large file.


def retry_while_held(
    action: Callable[..., Result], *arguments: Any, seconds: float = LONGEST_WAIT
) -> Result:
    """Call the action, and retry it for up to `seconds` while another program holds its file.

    Virus scanners, search indexers and sync clients open each file that is new or has changed.
    """
    for _ in range(round(seconds / PAUSE)):
        try:
            return action(*arguments)
        except OSError as error:
            if error.errno not in HELD:
                raise
        time.sleep(PAUSE)
    return action(*arguments)


def rename(start: Path, end: Path) -> None:
    retry_while_held(start.rename, end)


def is_locked(path: Path, seconds: float = 0) -> bool:
    """Return whether a program keeps the file from being replaced, as on Windows."""
    try:
        retry_while_held(path.rename, path, seconds=seconds)
    except OSError as error:
        if error.errno not in HELD:
            raise
        return True
    return False


def remove_folder(folder: Path) -> None:
    """Delete a folder with all that is in it. If that stays impossible, the rest is left there."""

    def remove() -> None:
        # Errors are judged by what is left, since macOS deletes each `._name` along with its file.
        shutil.rmtree(folder, ignore_errors=True)
        if os.path.lexists(folder):
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))

    with suppress(OSError):
        retry_while_held(remove)


def list_folder(folder: Path) -> list[Path]:
    """List the folder, without the files `._name` that macOS adds on exFAT and on shares.

    Such a file holds the attributes of `name`, and macOS moves and deletes the two together.
    """
    entries = list(folder.iterdir())
    attribute_files = {f"._{entry.name}" for entry in entries}
    return [entry for entry in entries if entry.name not in attribute_files]


def flush_folder(folder: Path) -> None:
    """Flush every file below the folder, and fail if one cannot grow by a byte.

    Some of GDAL's drivers say nothing when their last write fails. This raises the system's error.
    """
    for entry in list_folder(folder):
        if entry.is_dir():
            flush_folder(entry)
        elif entry.is_file():
            with retry_while_held(lambda path: path.open("r+b", buffering=0), entry) as file:
                size = file.seek(0, os.SEEK_END)
                file.write(b"\0")
                file.truncate(size)
                os.fsync(file.fileno())
