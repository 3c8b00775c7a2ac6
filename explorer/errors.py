"""The package's exception tree."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class ExplorerError(Exception):
    """Something that the user can put right. The message is one line that names the cause."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> ExplorerError:
    """Refuse a misspelt name, offering the nearest valid one."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0)
    hint = f" Did you mean {by_lower[nearest[0]]}?" if nearest else ""
    return ExplorerError(f"Unknown {kind} {name!r}.{hint}")
