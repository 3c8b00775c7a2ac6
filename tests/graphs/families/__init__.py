"""Each module here is a family of generators: `GENERATORS: dict[str, Callable[[random.Random], Case]]`."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from random import Random

from tests.graphs.case import Case


def names() -> list[str]:
    """A module whose name starts with an underscore holds what families share."""
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def generators(family: str) -> dict[str, Callable[[Random], Case]]:
    return importlib.import_module(f"{__name__}.{family}").GENERATORS
