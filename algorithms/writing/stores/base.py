"""The steps that every store goes through."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import clear_frames
from typing import Callable
from uuid import uuid4

from qgis.core import QgsFeature, QgsFeatureSink, QgsProcessingException

from ....i18n import tr
from ...styles.loading import Style
from ...wording import amount
from ..destinations import Destination, Destinations
from ..layouts import Batches, Layout


class Store:
    """Takes the outputs that go to one file or database. A failure is an OSError with the cause.

    The order is `stage` and `stage_style` for each output, `prepare`, `commit`, and always `close`.
    """

    reversible = True  # whether `undo` can take back a commit

    def check(self, destination: Destination, sample: Layout) -> None:
        """Fail now if the destination cannot work, and leave it as it is."""

    def stage(self, destination: Destination, layout: Layout, batches: Batches) -> None:
        """Write the rows where nobody sees them, and make sure that all arrived."""
        raise NotImplementedError

    def stage_style(
        self, destination: Destination, style: Style | None, everywhere: Destinations
    ) -> str:
        """Let the style take the old one's place. Returns why it cannot, if it should have."""
        return ""

    def stage_page(self, html: str) -> None:
        """The same for the report, which only a file can hold."""
        raise NotImplementedError

    def prepare(self, canceled: Callable[[], bool]) -> None:
        """Do all that is slow or likely to fail, short of changing the destination."""

    def commit(self) -> None:
        """Put what is staged in place."""
        raise NotImplementedError

    def undo(self) -> None:
        """Take back a commit, or as much of one as was done."""

    def close(self) -> None:
        """Remove whatever is still aside."""

    def result(self, destination: Destination) -> str:
        """The text by which Processing finds the committed output."""
        return f"{destination.provider}://{destination.address}"


@contextmanager
def explained(titles: list[str]) -> Iterator[None]:
    """Tell the user which outputs a store's failure is about."""
    try:
        yield
    except OSError as error:
        # The frames hold staged files open, and Windows cannot delete those.
        for each in filter(None, (error, error.__context__)):
            clear_frames(each.__traceback__)
        raise QgsProcessingException(
            tr(
                "Output “{output}” cannot be written: {cause}.",
                output="”, “".join(titles),
                cause=cause_of(error),
            )
        ) from None


def cause_of(error: OSError) -> str:
    """The error's text on one line, to go inside a sentence."""
    return " ".join((error.strerror or str(error)).split()).rstrip(".")


def staging_name() -> str:
    """A name that nothing else has, and that says where it came from if a kill leaves it."""
    return f"fckmeans_{uuid4().hex[:12]}"


def add(sink: QgsFeatureSink, batch: list[QgsFeature]) -> int:
    """Write the features, and count them."""
    if not sink.addFeatures(batch, QgsFeatureSink.Flag.FastInsert):
        raise OSError(sink.lastError())
    return len(batch)


def expect_rows(stored: int, written: int) -> None:
    """Fail if rows are missing: writers report no failure of their last flush."""
    if stored < written:
        raise OSError(
            tr(
                "only {stored} of {written} rows arrived",
                stored=amount(stored),
                written=amount(written),
            )
        )
