"""Does a model load in Arm NN, where does each operator run, why, and what should change?

The names in `__all__` are the public interface. Every submodule is internal.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.analysis import analyze
    from explorer.errors import ExplorerError
    from explorer.report.types import Report
    from explorer.rewrite.fixing import fix
    from explorer.view.notebook import show

__all__ = ["ExplorerError", "Report", "analyze", "fix", "show"]

# Each is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "ExplorerError": "errors",
    "Report": "report.types",
    "analyze": "analysis",
    "fix": "rewrite.fixing",
    "show": "view.notebook",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
