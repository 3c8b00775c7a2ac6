"""Makes a virtual environment in the checkout, with nothing but the standard library."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements-dev.lock"


def run(*command: str | Path) -> None:
    if subprocess.run([str(word) for word in command], cwd=ROOT).returncode:
        sys.exit(f"This step failed: {' '.join(map(str, command))}")


def ensure(name: str, *install: str | Path) -> Path:
    """Return the environment's folder of programs. It is made again when the dependencies or Python change."""
    if sys.version_info < (3, 10):  # noqa: UP036 (whichever python3 is on PATH runs this)
        sys.exit(f"Python 3.10 or later is needed; this is {sys.version.split()[0]}.")
    folder = ROOT / name
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    stamp = folder / "installed"
    made_from = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + f"{sys.version} {ROOT}".encode()
    wanted = hashlib.sha256(made_from).hexdigest()
    if not stamp.is_file() or stamp.read_text() != wanted:
        print(f"Setting up {name}. The first run takes a minute or two.", file=sys.stderr, flush=True)
        _create(folder)
        run(programs / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *install)
        stamp.write_text(wanted)
    return programs


def is_root_on_debian() -> bool:
    return Path("/etc/debian_version").exists() and os.geteuid() == 0


def apt_install(package: str) -> None:
    run("apt-get", "update", "-qq")
    run("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qq", "-y", "--no-install-recommends", package)


def _create(folder: Path) -> None:
    # Debian and Ubuntu ship Python without the part of venv that installs pip.
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        package = f"python3.{sys.version_info.minor}-venv"
        if not is_root_on_debian():
            sys.exit(f"This Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt install {package}")
        apt_install(package)
    run(sys.executable, "-m", "venv", "--clear", folder)
