"""Downloads the real libraries and builds the probes."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = Path(os.environ.get("ARMNN_LAB_HOME", Path.home() / ".cache" / "armnn-lab"))
LIBS = HOME / "root/usr/lib/aarch64-linux-gnu"
ARMNN = HOME / "src/armnn-23.08"
HOST_PACKAGES = ["qemu-user-static", "g++-aarch64-linux-gnu", "debian-archive-keyring"]
ARM_PACKAGES = [
    "libarm-compute43/trixie",
    "libarmnn33t64/trixie",
    "libarmnnaclcommon33t64/trixie",
    "libarmnn-cpuacc-backend33/trixie",
    "libarmnn-gpuacc-backend33/trixie",
    "libarmnn-cpuref-backend33/trixie",
    "libarmnntfliteparser24t64/trixie",
    "libarmnntfliteparser-dev/trixie",
    "libarmnn-dev/trixie",
    "libtensorflow-lite-dev",
    "libflatbuffers-dev",
    "opencl-c-headers",
]
SOURCES = ["armnn/trixie", "arm-compute-library/trixie", "tensorflow/sid"]


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def apt_get(apt: Path, suites: list[str], kinds: list[str]) -> list[str]:
    """An updated apt-get for arm64, which keeps its state in `apt` and leaves the machine's alone."""
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[0]
    for folder in ("lists/partial", "archives/partial"):
        (apt / folder).mkdir(parents=True, exist_ok=True)
    (apt / "status").touch()
    (apt / "sources.list").write_text("\n".join(f"{kind} {mirror} {suite} main" for kind in kinds for suite in suites))
    settings = {
        "Dir::Etc::sourcelist": apt / "sources.list",
        "Dir::Etc::sourceparts": "-",
        "Dir::State::lists": apt / "lists",
        "Dir::State::status": apt / "status",
        "Dir::Cache": apt,
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "APT::Install-Recommends": "false",
    }
    command = ["apt-get", *(f"-o{key}={value}" for key, value in settings.items())]
    run(*command, "update")
    return command


def qemu(libraries: list[Path]) -> list[str | Path]:
    """What goes before an arm64 command."""
    emulator = ["qemu-aarch64-static", "-cpu", "cortex-a76", "-L", HOME / "root"]
    return ["prlimit", "--core=0", *emulator, "-E", f"LD_LIBRARY_PATH={':'.join(map(str, libraries))}"]


def download() -> None:
    """Unpack Debian's arm64 libraries and the sources of Arm NN, Compute Library and TFLite into HOME."""
    run("apt-get", "update")
    run("apt-get", "install", "-y", *HOST_PACKAGES)
    apt = HOME / "apt"
    arm_apt = apt_get(apt, ["trixie", "sid"], ["deb", "deb-src"])  # TensorFlow Lite is in unstable only.
    run(*arm_apt, "install", "-y", "--download-only", *ARM_PACKAGES)
    for package in (apt / "archives").glob("*.deb"):
        run("dpkg", "-x", package, HOME / "root")
    if not (HOME / "root/lib").exists():
        (HOME / "root/lib").symlink_to("usr/lib")
    source = HOME / "src"
    source.mkdir(exist_ok=True)
    run(*arm_apt, "source", "--download-only", "--tar-only", *SOURCES, cwd=source)
    for archive in source.glob("*.orig.tar.*"):
        only = ["--wildcards", "*/tensorflow/lite"] if archive.name.startswith("tensorflow") else []
        run("tar", "xf", archive, *only, cwd=source)


def compiler_flags() -> list[str]:
    folders = "include third-party src/armnnUtils profiling profiling/common/include profiling/client/include"
    folders += " delegate/classic/include delegate/classic/src delegate/common/include delegate/common/src"
    flags = ["-std=c++17", "-O1", "-w", "-DFMT_HEADER_ONLY", "-include", "algorithm", "-include", "cstdint"]
    flags += [f"-ffile-prefix-map={ARMNN.parent}/=", f"-I{HOME / 'include'}"]
    return flags + [f"-I{ARMNN / folder}" for folder in folders.split()]


def delegate_sources() -> list[Path]:
    return [*ARMNN.glob("delegate/classic/src/*.cpp"), *ARMNN.glob("delegate/common/src/*.cpp")]


def link(inputs: list[str | Path], program: Path) -> None:
    run("aarch64-linux-gnu-g++", *inputs, LIBS / "libarmnn.so.33", LIBS / "libtensorflow-lite.so",
        "-Wl,--unresolved-symbols=ignore-in-shared-libs", "-o", program)  # fmt: skip


def build() -> None:
    """Compile the delegate, which Debian ships as source only, with the probe and the stub GPU."""
    include, objects = HOME / "include", HOME / "objects"
    for folder in (include, objects):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    for name in ("tensorflow", "flatbuffers", "CL"):
        shutil.copytree(HOME / "root/usr/include" / name, include / name)
    version = include / "tensorflow/core/public/version.h"
    version.parent.mkdir(parents=True, exist_ok=True)
    version.write_text("#define TF_MAJOR_VERSION 2\n#define TF_MINOR_VERSION 14\n")

    stub = (HERE / "opencl_stub.c", HERE / "opencl_noop.c")
    run("aarch64-linux-gnu-gcc", "-shared", "-fPIC", "-w", "-Wl,-Bsymbolic", f"-I{include}", *stub,
        "-o", LIBS / "libOpenCL.so")  # fmt: skip
    flags = compiler_flags()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda file: run("aarch64-linux-gnu-g++", *flags, "-c", file, cwd=objects),
                      [*delegate_sources(), HERE / "probe.cpp"]))  # fmt: skip
    link(list(objects.glob("*.o")), HOME / "probe")


def probe_program() -> Path:
    if not (HOME / "probe").exists():
        sys.exit("run `python -m tests.lab setup` first")
    return HOME / "probe"


def batch_folder() -> Path:
    """Holds the batch probe and its cached answers. It is named for the probe's source, so neither goes stale."""
    source = (HERE / "batch.cpp").read_bytes() + (HERE / "delegate.hpp").read_bytes()
    return HOME.with_name(f"{HOME.name}-batch") / hashlib.sha256(source).hexdigest()[:12]


def batch_program() -> Path:
    """Compile the batch probe on first use."""
    program = batch_folder() / "batch"
    if not program.exists():
        probe_program()
        program.parent.mkdir(parents=True, exist_ok=True)
        delegate = [file for file in (HOME / "objects").glob("*.o") if file.name != "probe.o"]
        with tempfile.TemporaryDirectory(dir=program.parent) as scratch:
            built = Path(scratch) / "batch"
            link([*compiler_flags(), "-rdynamic", HERE / "batch.cpp", *delegate], built)
            built.replace(program)
    return program
