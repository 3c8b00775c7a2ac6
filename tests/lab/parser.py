"""Asks the real TfLite parser about models."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from tests.lab.probe import emulate
from tests.lab.toolchain import HERE, HOME, LIBS, compiler_flags, probe_program, run


def parser_program() -> Path:
    """Compile the probe on first use, and after a change to it."""
    program, source = HOME / "parser", HERE / "parser.cpp"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        probe_program()
        run("aarch64-linux-gnu-g++", *compiler_flags(), source, LIBS / "libarmnnTfLiteParser.so",
            LIBS / "libarmnn.so.33", "-Wl,--unresolved-symbols=ignore-in-shared-libs", "-o", program)  # fmt: skip
    return program


def load(models: Sequence[Path], backends: str) -> list[dict[str, str]]:
    """For each model, its `outcome` (loads, throws or crashes) and its `log`."""
    parts = re.split(r"\n@@(\w+)\n", emulate(parser_program(), backends, *models))
    if len(parts) != 2 * len(models) + 1:
        raise RuntimeError(f"the probe stopped early: {parts[-1]}")
    return [{"outcome": outcome, "log": log} for log, outcome in zip(parts[:-1:2], parts[1::2], strict=True)]
