"""What one run of the server can show: the files of its command line, the samples, and uploads."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from explorer.analysis import Inputs, read_inputs, report_on
from explorer.errors import ExplorerError
from explorer.report.comparison import compare
from explorer.report.comparison_columns import column_of
from explorer.report.comparison_formats import comparison_to_dict, figure_rows
from explorer.report.types import Report
from explorer.samples import samples
from explorer.view.files import Files
from explorer.view.fixes import Fixes
from explorer.view.payload import Json, log_payload, model_payload, result_payload, target_choices

_OPEN_MODELS = 4
_Chosen: TypeAlias = Mapping[str, str | int | None]


def _given(chosen: _Chosen) -> dict[str, str]:
    return {key: str(value) for key, value in chosen.items() if value is not None}


class Session:
    """A *source* is what a tab shows: `model` and `log` (keys of Files; several logs joined by commas),
    and optionally `run`, `backends` and `armnn`. The tab keeps it in its URL, so the server holds nothing per tab."""

    def __init__(self, upload_dir: Path, options: Mapping[str, object] | None = None, rules: str | None = None) -> None:
        self.files = Files(upload_dir)
        self.fixes = Fixes(upload_dir)
        self._options, self._rules = options, rules
        self._lock = threading.Lock()  # One analysis at a time: they share caches, and each may be large.
        self._inputs = lru_cache(_OPEN_MODELS)(self._read)
        self._report = lru_cache(_OPEN_MODELS)(self._judge)
        self._opening: dict[str, str] = {}
        self._comparing: list[dict[str, str]] = []
        self._samples = [
            {
                "title": sample.title,
                "description": sample.description,
                "source": self._offer(sample.name, sample.model, [sample.log] if sample.log else [])
                | {"backends": ",".join(sample.backends)},
            }
            for sample in samples()
        ]

    def open_with(self, model: Path | None, logs: Sequence[Path], **chosen: str | int | None) -> None:
        """Set what a new tab shows. Bad input is refused here, before anything is served."""
        self._opening = self._offer("given", model, logs) | _given(chosen)
        if model or logs:
            self._report_for(self._opening)

    def open_comparing(self, columns: Sequence[tuple[Path | None, Sequence[Path], _Chosen]]) -> None:
        """The same, for a tab that opens on a comparison. Each column is a model, its logs and what was chosen."""
        self._comparing = [
            self._offer(f"column{number}", model, logs) | _given(chosen)
            for number, (model, logs, chosen) in enumerate(columns, 1)
        ]
        self._opening = self._comparing[0]
        self.comparison(self._comparing)

    def comparison(self, sources: Sequence[Mapping[str, str]]) -> Json:
        compared = compare([column_of(self._report_for(source), self._log_names(source)) for source in sources])
        return comparison_to_dict(compared) | {"figures": figure_rows(compared)}

    def greeting(self) -> Json:
        return {
            "opening": self._opening,
            "comparing": self._comparing,
            "samples": self._samples,
            "choices": target_choices(),
        }

    def view(self, source: Mapping[str, str]) -> Json:
        report = self._report_for(source)
        return {
            "model": model_payload(report),
            "log": log_payload(report),
            "log_names": self._log_names(source),
            "result": result_payload(report),
        }

    def result(self, source: Mapping[str, str]) -> Json:
        return result_payload(self._report_for(source))

    def _log_names(self, source: Mapping[str, str]) -> list[str]:
        return [self.files.get(key).name for key in source.get("log", "").split(",") if key]

    def start_fix(self, source: Mapping[str, str]) -> str:
        """For the target that the tab shows. `allow` and `skip` are rewrites' ids, joined by commas."""
        from explorer.rewrite.fixing import Request

        target = self._report_for(source).target
        allow, skip = ([name for name in source.get(key, "").split(",") if name] for key in ("allow", "skip"))
        request = Request(target.backends, target.armnn, dict.fromkeys(target.switches, True), self._rules, allow, skip)
        with self._lock:
            return self.fixes.start(self._inputs(*(source.get(key) for key in ("model", "log", "run"))), request)

    def _offer(self, prefix: str, model: Path | None, logs: Sequence[Path]) -> dict[str, str]:
        source = {"model": self.files.offer(f"{prefix}.model", model)} if model else {}
        if logs:
            source["log"] = ",".join(self.files.offer(f"{prefix}.log{n}", log) for n, log in enumerate(logs, 1))
        return source

    def _report_for(self, source: Mapping[str, str]) -> Report:
        with self._lock:
            return self._report(*(source.get(key) for key in ("model", "log", "run", "backends", "armnn")))

    def _judge(
        self, model: str | None, log: str | None, run: str | None, backends: str | None, armnn: str | None
    ) -> Report:
        inputs = self._inputs(model, log, run)
        return report_on(inputs, backends=backends, armnn=armnn, options=self._options, rules=self._rules)

    def _read(self, model_key: str | None, log_keys: str | None, run: str | None) -> Inputs:
        if run is not None and not run.isdecimal():
            raise ExplorerError(f"A run is chosen by its number, from 1, not by {run!r}.")
        model = self.files.get(model_key) if model_key else None
        logs = [self.files.get(key) for key in log_keys.split(",")] if log_keys else []
        try:
            return read_inputs(
                model.path if model else None,
                [log.path for log in logs],
                model_name=model.name if model and model.name != model.path.name else None,
                run=None if run is None else int(run),
            )
        except ExplorerError as error:
            message = str(error)
            for log in logs:
                if log.name != log.path.name:  # An upload: its place on disk means nothing to the user.
                    message = message.replace(str(log.path), log.name)
            raise ExplorerError(message) from None
