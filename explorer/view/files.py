"""The files that the server may read. The browser knows each by a key, never by a path."""

from __future__ import annotations

import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from explorer.errors import ExplorerError

_CHUNK_BYTES = 1 << 20
_NAME_LENGTH = 200


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # What the user calls it.


class Files:
    """An upload's key is random and only its own tab is told it, so tabs do not mix."""

    def __init__(self, upload_dir: Path) -> None:
        self._upload_dir = upload_dir
        self._by_key: dict[str, File] = {}

    def offer(self, key: str, path: Path) -> str:
        self._by_key[key] = File(path, path.name)
        return key

    def receive(self, name: str, stream: IO[bytes]) -> str:
        key = secrets.token_hex(12)
        file = File(self._upload_dir / key, " ".join(name.split())[:_NAME_LENGTH] or "The upload")
        try:
            with file.path.open("wb") as out:
                shutil.copyfileobj(stream, out, _CHUNK_BYTES)
            self._by_key[key] = file
        except OSError as error:
            raise ExplorerError(
                f"Cannot store {file.name}: {error.strerror}. Give its path to `explorer serve`."
            ) from None
        finally:
            if key not in self._by_key:
                file.path.unlink(missing_ok=True)
        return key

    def get(self, key: str) -> File:
        if key not in self._by_key:
            raise ExplorerError(
                "This server does not have that file: uploads are deleted when it stops. Open it again."
            )
        return self._by_key[key]
