"""How much work a search may do."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Effort:
    """Work is counted in steps and never in seconds, so a seed gives one answer on any machine."""

    seed: int = 0
    multiple: float = 1  # The standard search's work is 1.

    def scaled(self, factor: float) -> Effort:
        """A copy that allows `factor` times the work."""
        return replace(self, multiple=self.multiple * factor)


STANDARD_EFFORT = Effort()
