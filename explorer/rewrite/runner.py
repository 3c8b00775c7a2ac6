"""Runs models in LiteRT, in a process of their own, since a broken model can crash or hang it."""

from __future__ import annotations

import importlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Arrays: TypeAlias = dict[str, NDArray[Any]]
# By signature key. None is the first subgraph where no signature leads to it; its ports go by position.
Runs: TypeAlias = Mapping[str | None, Sequence[Arrays]]
T = TypeVar("T")

_SECONDS = 120
_SECONDS_PER_GIGABYTE = 1200


class CannotRun(Exception):
    """The message says what LiteRT did."""


def apart(function: Callable[..., T], model: Path, *arguments: object, seconds: float = _SECONDS) -> T:
    """Call `function(model, *arguments)` in a new process."""
    seconds += _SECONDS_PER_GIGABYTE * model.stat().st_size / 1e9
    with tempfile.TemporaryDirectory(prefix="explorer-") as folder:
        job, answer = Path(folder, "job"), Path(folder, "answer")
        job.write_bytes(pickle.dumps((function, model.resolve(), arguments)))
        # In the empty folder, so that no file of the user's is taken for a module.
        command = [sys.executable, "-c", f"import {__name__} as runner; runner.do_job()"]
        try:
            done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise CannotRun(f"LiteRT did not finish in {seconds:.0f} seconds") from None
        if done.returncode < 0:
            raise CannotRun(f"LiteRT crashed ({signal.strsignal(-done.returncode)})")
        if done.returncode:
            raise CannotRun(done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "LiteRT stopped")
        result: T | CannotRun = pickle.loads(answer.read_bytes())
    if isinstance(result, CannotRun):
        raise result
    return result


def do_job() -> None:
    function, model, arguments = pickle.loads(Path("job").read_bytes())
    cap_memory()
    try:
        result = function(model, *arguments)
    except MemoryError:
        result = CannotRun("it needs more memory than this machine has")
    except (RuntimeError, ValueError) as error:
        result = CannotRun(" ".join(str(error).split())[:300].rstrip("."))
    Path("answer").write_bytes(pickle.dumps(result))


def cap_memory() -> None:
    """A model may claim tensors of any size. Failing to allocate them is better than the machine's swapping."""
    if sys.platform == "linux":
        import resource

        share = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 3 // 4
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (share if soft < 0 else min(share, soft), hard))


def run_all(model: Path, inputs: Runs) -> Runs:
    """One run after another in one interpreter, so that state carries over as it does in use."""
    calls = open_model(model, list(inputs))
    return {key: [calls[key](arrays) for arrays in runs] for key, runs in inputs.items()}


def open_model(model: Path, keys: Sequence[str | None]) -> Mapping[str | None, Callable[[Arrays], Arrays]]:
    shared = new_interpreter(model) if any(key is not None for key in keys) else None
    return {key: _first_subgraph(new_interpreter(model)) if key is None else _signature(shared, key) for key in keys}


def new_interpreter(model: Path) -> Any:
    litert = importlib.import_module("ai_edge_litert.interpreter")
    # Without XNNPACK, which would take other parts of each model and so round them differently.
    kernels = litert.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    return litert.Interpreter(model_path=str(model), experimental_op_resolver_type=kernels)


def _signature(interpreter: Any, key: str) -> Callable[[Arrays], Arrays]:
    runner = interpreter.get_signature_runner(key)
    details = runner.get_input_details()
    return lambda arrays: runner(**{name: np.asarray(array, details[name]["dtype"]) for name, array in arrays.items()})


def _first_subgraph(interpreter: Any) -> Callable[[Arrays], Arrays]:
    def call(arrays: Arrays) -> Arrays:
        ports = list(zip(interpreter.get_input_details(), arrays.values(), strict=True))
        for port, array in ports:
            if tuple(port["shape"]) != array.shape:
                interpreter.resize_tensor_input(port["index"], array.shape)
        interpreter.allocate_tensors()
        for port, array in ports:
            interpreter.set_tensor(port["index"], np.asarray(array, port["dtype"]))
        interpreter.invoke()
        return {
            str(n): interpreter.get_tensor(port["index"]) for n, port in enumerate(interpreter.get_output_details())
        }

    return call
