"""A question's effort, in the core's terms."""

from __future__ import annotations

from ...core.solver import Search, Settings
from ..questions import Effort


def settings_for(effort: Effort) -> Settings:
    """The core's settings."""
    return Settings(Search(effort.search), effort.seed, effort.max_iterations)
