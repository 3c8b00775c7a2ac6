"""Times `explorer check` against starting Python with numpy: `python -m tests.benchmarks.check_speed`."""

import compileall
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import explorer
from tests.benchmarks.models import transformer

RUNS = 7


def seconds(*arguments) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> int:
    compileall.compile_dir(Path(explorer.__file__).parent, quiet=1)  # As an installed package is.
    with tempfile.TemporaryDirectory() as folder:
        commands = [["-c", "import numpy"]]
        commands += [["-m", "explorer", "check", transformer(Path(folder, f"{n}.tflite"), n)] for n in (100, 23_000)]
        rounds = [[seconds(*command) for command in commands] for _ in range(RUNS)]
    numpy, small, large = (min(times) for times in zip(*rounds, strict=True))
    print(f"import numpy      {numpy:5.2f} s")
    print(f"100 operators     {small:5.2f} s  {small / numpy:.1f} times numpy (at most 6)")
    print(f"23,000 operators  {large:5.2f} s  {large / small:.1f} times 100 operators (at most 3)")
    return small > 6 * numpy or large > 3 * small


if __name__ == "__main__":
    sys.exit(main())
