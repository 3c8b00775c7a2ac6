"""Time and peak memory of `explorer check --log` on large logs: `python -m tests.benchmarks.log_speed [MB]`."""

import gzip
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.logs.texts import OPENING, load_failure

MOST_MEGABYTES = 300
MOST_GROWTH = 15  # In time, for ten times the text.
FORMS = {"lines": ("\n", open), "one line": (" ", open), "gzip": ("\n", gzip.open)}


def write(path: Path, megabytes: int, form: str) -> None:
    """An application's own lines, all different, among Arm NN's. The failure comes last."""
    ending, opener = FORMS[form]
    with opener(path, "wt") as file:
        file.write(OPENING)
        size = frame = 0
        while size < megabytes * 1_000_000:
            frame += 1
            line = f"2024-03-09 10:11:12.131 camera {frame}: read a frame of 1920x1080 pixels, and queued it"
            size += file.write((line if frame % 10 else f"Info: Optimization time: {frame} ms") + ending)
        file.write(load_failure("Gather", "Tensor type is not supported."))


def measure(path: Path) -> tuple[float, float]:
    """Processor seconds and peak megabytes."""
    process = subprocess.Popen([sys.executable, "-m", "explorer", "check", "--log", path], stdout=subprocess.PIPE)
    if b"Gather" not in process.stdout.read():
        raise SystemExit("The failure at the end of the log was not found.")
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(megabytes: int = 100) -> int:
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for form in FORMS:
            figures = []
            for size in (megabytes // 10, megabytes):
                write(Path(folder, "run.log"), size, form)
                figures.append(measure(Path(folder, "run.log")))
            (short, _), (seconds, peak) = figures
            print(
                f"{form:9} {megabytes} MB  {seconds:5.1f} s  {seconds / short:4.1f} times a tenth of it  {peak:.0f} MB",
                flush=True,
            )
            missed |= peak > MOST_MEGABYTES or seconds > MOST_GROWTH * short
    return missed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
