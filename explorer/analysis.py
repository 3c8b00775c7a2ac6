"""Read, judge, report: the path that every entry point takes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from explorer.errors import ExplorerError
from explorer.logs import Log, LogText, read_logs
from explorer.model import Graph, read_model
from explorer.predict.rulebook import Rulebook, load_rulebook
from explorer.predict.target import Target, choices, make_target
from explorer.report.advice import rewrite
from explorer.report.build import report_on_log, report_on_model
from explorer.report.types import Report

FilePath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Inputs:
    """The user's files, read once, to be reported on under any number of targets."""

    graph: Graph | None
    model_path: Path | None
    log: Log | None


def analyze(
    model: FilePath | None = None,
    *,
    logs: Sequence[FilePath] = (),
    backends: Sequence[str] | None = None,
    armnn: str | None = None,
    options: Mapping[str, object] | None = None,
    rules: FilePath | None = None,
    run: int | None = None,
) -> Report:
    """Say whether a model loads in Arm NN's delegate, where each operator runs, why, and what to change.

    Give a model, logs, or both. `backends` and `armnn` (a release, such as "24.02") default to what the log shows,
    else to GpuAcc,CpuAcc and 23.08. `options` are the delegate's. `rules` is a folder of rules for a patched build.
    `run` picks one of several runs in the logs, from 1. Bad input raises ExplorerError.
    """
    return report_on(read_inputs(model, logs, run=run), backends=backends, armnn=armnn, options=options, rules=rules)


def read_inputs(
    model: FilePath | None,
    logs: Sequence[FilePath | LogText] = (),
    *,
    model_name: str | None = None,
    run: int | None = None,
) -> Inputs:
    given = [logs] if isinstance(logs, str | os.PathLike) else logs
    sources = [log if isinstance(log, LogText | str) else Path(log) for log in given]
    if run is not None and not sources:
        raise ExplorerError("A run can only be chosen in a log, and none was given.")
    path = None if model is None else Path(model).expanduser()
    return Inputs(
        read_model(path, model_name) if path else None, path, read_logs(sources, run=run) if sources else None
    )


def report_on(
    inputs: Inputs,
    *,
    backends: Sequence[str] | str | None = None,
    armnn: str | None = None,
    options: Mapping[str, object] | None = None,
    rules: FilePath | None = None,
) -> Report:
    target, sources = target_for(inputs.log, backends, armnn, options)
    if inputs.graph:
        return report_on_model(inputs.graph, inputs.log, target, sources, rulebook(rules))
    if inputs.log:
        return report_on_log(inputs.log, target, sources)
    raise ExplorerError("Give a model, a log, or both.")


def target_for(
    log: Log | None, backends: Sequence[str] | str | None, armnn: str | None, options: Mapping[str, object] | None
) -> tuple[Target, dict[str, str]]:
    """The target, and where each part of it came from."""
    logged_backends, logged_release = (log.backends or None, log.release) if log else (None, None)
    logged_switches = {key: value for key, value in log.options.items() if key in choices().switches} if log else {}
    target = make_target(
        logged_backends if backends is None else backends,
        logged_release if armnn is None else armnn,
        {**{key: str(value).lower() in ("1", "true") for key, value in logged_switches.items()}, **(options or {})},
    )
    return target, {"backends": _source(backends, logged_backends), "armnn": _source(armnn, logged_release)}


def rulebook(folder: FilePath | None) -> Rulebook:
    book = load_rulebook(None if folder is None else Path(folder))
    for rule in book.rules.values() if folder else ():
        try:
            list(map(rewrite, rule.rewrites))
        except ExplorerError as error:
            raise rule.entry.error(str(error)) from None
    return book


def _source(given: object, logged: object) -> str:
    if given is not None:
        return "argument"
    return "log" if logged else "default"
