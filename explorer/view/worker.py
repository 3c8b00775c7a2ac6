"""Runs work in a forked copy of this process, so that it has a core to itself."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


def can_fork() -> bool:
    """macOS's libraries do not survive a fork, nor does a lock that another thread holds."""
    return sys.platform == "linux" and threading.active_count() == 1


class Worker(Generic[T]):
    """It only saves time. If it fails for any reason its answers end, and the caller does the work itself."""

    def __init__(self, work: Callable[[], Iterator[T]]) -> None:
        reading, writing = os.pipe()
        self._pid = None
        with contextlib.suppress(OSError):  # No room for another process.
            self._pid = os.fork()
        if self._pid == 0:
            try:
                os.close(reading)
                with os.fdopen(writing, "wb") as pipe:
                    for answer in work():
                        pickle.dump(answer, pipe)
                        pipe.flush()
            finally:
                os._exit(0)  # What the parent would clean up is still the parent's.
        os.close(writing)
        self._pipe = os.fdopen(reading, "rb")

    def answer(self) -> T | None:
        """Wait for the next thing that the work yields."""
        try:
            answer: T = pickle.load(self._pipe)
        except (EOFError, pickle.UnpicklingError):
            return None
        return answer

    def stop(self) -> None:
        pid, self._pid = self._pid, None
        if pid:
            with contextlib.suppress(ChildProcessError, ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
