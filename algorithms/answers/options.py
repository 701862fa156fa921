"""A question's effort, in the core's terms."""

from __future__ import annotations

from ...core.model.options import Method, Options, Search
from ..questions import Effort


def options_for(effort: Effort, method: str = Method.FC_KMEANS2.value) -> Options:
    """The core's options."""
    return Options(Search(effort.search), effort.seed, effort.max_iterations, Method(method))
