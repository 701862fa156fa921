"""Defines the steps that every saver goes through, and what their code shares."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import clear_frames
from typing import Callable
from uuid import uuid4

from qgis.core import QgsFeature, QgsFeatureSink

from ....i18n import tr
from ...framework.refusal import build_refusal
from ...messages.wording import amount
from ...styles.loading import Style
from ..destinations import Destination
from ..schema import Batches, LayerSchema


class Saver:
    """Saves the outputs that go to one file or database. Any failure is raised as an OSError.

    The steps are `stage` and `stage_style` for each output, then `prepare` and `commit`. `close`
    always follows, and `undo` comes before it if any saver's commit fails.
    """

    reversible = True  # If so, `undo` can take back a commit.

    def check(self, destination: Destination, schema: LayerSchema) -> None:
        """Fail now if the destination cannot work, without changing it."""

    def stage(self, destination: Destination, schema: LayerSchema, batches: Batches) -> None:
        """Write the features where nobody sees them, and make sure that all arrived."""
        raise NotImplementedError

    def stage_style(self, destination: Destination, style: Style | None) -> str:
        """Stage a layer's style in place of its old one. Return the reason if it is left out."""
        return ""

    def stage_report(self, html: str) -> None:
        """Write the report where nobody sees it. Only a saver of files can do this."""
        raise NotImplementedError

    def prepare(self, canceled: Callable[[], bool]) -> None:
        """Do all that is slow or likely to fail, short of changing the destination."""

    def commit(self) -> None:
        """Move what is staged to the destination."""
        raise NotImplementedError

    def undo(self) -> None:
        """Take back a commit, or as much of one as was done."""

    def close(self) -> None:
        """Remove whatever is still staged."""

    def get_address(self, destination: Destination) -> str:
        """Return the text by which Processing finds the committed output."""
        return f"{destination.provider}://{destination.address}"


@contextmanager
def refuse_on_failure(titles: list[str]) -> Iterator[None]:
    """Turn a saver's failure into a message to the user that names these outputs."""
    try:
        yield
    except OSError as error:
        # The traceback's frames hold staged files open, and Windows cannot delete those.
        for each in filter(None, (error, error.__context__)):
            clear_frames(each.__traceback__)
        output, cause = "”, “".join(titles), as_clause(error)
        raise build_refusal(
            "Output “{output}” cannot be written: {cause}.", output=output, cause=cause
        ) from None


def as_clause(cause: OSError | str) -> str:
    """Return the cause of a failure on one line and without a period, to go inside a sentence."""
    return " ".join((getattr(cause, "strerror", "") or str(cause)).split()).rstrip(".")


def make_staging_name() -> str:
    """Make a unique name, which shows where it came from if a killed run leaves it behind."""
    return f"fckmeans_{uuid4().hex[:12]}"


def add_features(sink: QgsFeatureSink, batch: list[QgsFeature]) -> int:
    """Add the features to the sink, and return their number."""
    if not sink.addFeatures(batch, QgsFeatureSink.Flag.FastInsert):
        raise OSError(sink.lastError())
    return len(batch)


def require_all_stored(stored: int, written: int) -> None:
    """Fail if features are missing, since writers do not report a failure of their last flush."""
    if stored < written:
        arrived, total = amount(stored), amount(written)
        raise OSError(tr("only {stored} of {written} rows arrived", stored=arrived, written=total))
