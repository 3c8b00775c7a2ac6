"""The delegate as Python users have it: libarmnnDelegate.so, in an arm64 Python with tflite-runtime."""

from __future__ import annotations

import shlex
import sys
import tempfile
from pathlib import Path

from tests.lab.toolchain import HOME, LIBS, apt_get, compiler_flags, delegate_sources, link, probe_program, qemu, run

FOLDER = HOME / "python"
DELEGATE = FOLDER / "lib/libarmnnDelegate.so"
PYTHON = FOLDER / "python3"
# The TFLite that the delegate is built against. Its wheels end at Python 3.11, which is in Debian 12.
VERSION, SUITE, WHEELS = "3.11", "bookworm", ["tflite-runtime==2.14.0", "numpy==1.26.4"]


def install() -> None:
    """Add what is missing beside the lab's other files."""
    probe_program()
    if not PYTHON.exists():
        _install_python()
    if not DELEGATE.exists():
        _build_delegate()


def trace(arguments: list[str]) -> int:
    from explorer.cli import main

    install()
    return main(["trace", f"--delegate={DELEGATE.name}", f"--python={PYTHON}", *arguments])


def _install_python() -> None:
    root, apt = FOLDER / "root", FOLDER / "apt"
    run(*apt_get(apt, [SUITE], ["deb"]), "install", "-y", "--download-only", f"python{VERSION}")
    for package in (apt / "archives").glob("*.deb"):
        run("dpkg", "-x", package, root)
    run(sys.executable, "-m", "pip", "install", "--upgrade", "--no-compile", "--only-binary=:all:",
        f"--python-version={VERSION}", "--platform=manylinux_2_34_aarch64", "--platform=manylinux2014_aarch64",
        f"--target={root}/usr/lib/python3/dist-packages", *WHEELS)  # fmt: skip
    # The lab's libraries come first: Arm NN needs their newer C and C++ runtimes.
    folders = [DELEGATE.parent, LIBS, root / "usr/lib/aarch64-linux-gnu", root / "lib/aarch64-linux-gnu"]
    command = [
        *qemu(folders),
        "-E",
        f"PYTHONPATH={root}/usr/lib/python3/dist-packages",
        root / f"usr/bin/python{VERSION}",
    ]
    PYTHON.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    PYTHON.chmod(0o755)


def _build_delegate() -> None:
    """The probe's objects are not position independent, so the sources are compiled again."""
    DELEGATE.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        built = Path(scratch) / DELEGATE.name
        link([*compiler_flags(), "-O0", "-shared", "-fPIC", *delegate_sources()], built)
        built.replace(DELEGATE)
