"""Runs a model once in LiteRT, in a process of its own, since a kernel may crash and a loop may never end."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

_SECONDS = 20


def why_it_cannot_run(path: Path, *, same_shapes: bool = False) -> str | None:
    """With `same_shapes`, each tensor of a fixed shape must also come out as the file says."""
    command = [sys.executable, __file__, str(path), *["same-shapes"] * same_shapes]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return f"it did not finish in {_SECONDS} seconds"
    return (done.stdout.strip() or "LiteRT crashed") if done.returncode else None


def _run(path: str, fill: int, same_shapes: bool) -> None:
    import numpy as np
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    kernels = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(path, experimental_op_resolver_type=kernels)

    def fixed_shapes() -> dict[int, list[int]]:
        tensors = interpreter.get_tensor_details() if same_shapes else []
        return {t["index"]: t["shape"].tolist() for t in tensors if t["name"] and -1 not in t["shape_signature"]}

    stated = fixed_shapes()
    interpreter.allocate_tensors()
    for port in interpreter.get_input_details():
        interpreter.set_tensor(port["index"], np.full(port["shape"], fill).astype(port["dtype"]))
    interpreter.invoke()
    if any(stated.get(index, shape) != shape for index, shape in fixed_shapes().items()):
        raise ValueError("its shapes do not fit together")


def _main(path: str, same_shapes: bool) -> int:
    for fill in (1, 0):  # A size or a divisor must not be 0, and an index may have to be.
        try:
            _run(path, fill, same_shapes)
        except (RuntimeError, ValueError) as error:
            problem = " ".join(str(error).split())
        else:
            return 0
    print(problem[:300])
    return 1


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1], len(sys.argv) > 2))
