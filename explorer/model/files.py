"""Opens a model file: picks its reader, and turns every kind of bad file into one clear message."""

from __future__ import annotations

import mmap
from pathlib import Path

import numpy as np

from explorer.errors import ExplorerError
from explorer.model.graph import Graph
from explorer.model.integrity import check_integrity
from explorer.model.tables import BrokenFileError
from explorer.model.tflite_reader import read_tflite

_HEAD_BYTES = 512
_OTHER_FILES = {
    b"version https://git-lfs": "a Git LFS pointer; fetch the model itself with `git lfs pull`",
    b"PK\x03\x04": "a zip archive (or a Keras, PyTorch or MediaPipe bundle); unpack or convert it first",
    b"\x1f\x8b": "gzip data; unpack it first",
    b"\x89HDF": "a Keras HDF5 model; convert it to TFLite first",
    b"GGUF": "a GGUF model, which Arm NN does not run",
    b"\x7fELF": "a program or library",
}


def read_model(path: Path, name: str | None = None) -> Graph:
    """Read the graph and leave the weights on disk. `name` replaces the path in messages, for uploads."""
    shown = name or str(path)
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
            if not head:
                raise ExplorerError(f"{shown} is empty.")
            if head[4:8] != b"TFL3":
                raise ExplorerError(f"{shown} is not a TFLite model: it is {_describe(head)}.")
            # The mapping closes with its last view, which an exception's traceback may still hold.
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        graph = read_tflite(np.frombuffer(mapped, np.uint8), name or path.name, lambda: _release(mapped))
        check_integrity(graph)
    except OSError as error:
        raise ExplorerError(f"Cannot read {shown}: {(error.strerror or str(error)).lower()}.") from None
    except BrokenFileError as error:
        raise ExplorerError(f"{shown} is damaged: {error}.") from None
    return graph


def _release(mapped: mmap.mmap) -> None:
    if hasattr(mmap, "MADV_DONTNEED"):  # Windows has no such call.
        mapped.madvise(mmap.MADV_DONTNEED)


def _describe(head: bytes) -> str:
    for magic, description in _OTHER_FILES.items():
        if head.startswith(magic):
            return description
    if len(head) < 8:
        return f"only {len(head)} bytes long, so it is probably truncated"
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith((b"<!doctype html", b"<html")):
        return "an HTML page, probably saved in place of a download"
    if b"\0" not in head and head.decode(errors="replace").count("\ufffd") < 4:
        return "text; give a log with --log"
    return "some other kind of file (the TFL3 identifier is missing)"
