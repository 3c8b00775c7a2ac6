import ctypes
import os
import time

from ai_edge_litert import interpreter as real

OpResolverType = real.OpResolverType


def load_delegate(library, options):
    ctypes.CDLL(None).puts(b"Info: ArmNN v33.0.0")  # Through C's buffer, as the real one does.
    os.write(2, b"INFO: TfLiteArmnnDelegate: Created TfLite ArmNN delegate.\n")
    if library == "old" and "enable-internal-profiling" in options:
        raise ValueError("Unknown option for the ArmNN Delegate given: enable-internal-profiling")
    return library


class Interpreter(real.Interpreter):
    def __init__(self, experimental_delegates=(None,), **keywords):
        self.fault = experimental_delegates[0]
        if self.fault == "crashes":
            ctypes.string_at(0)
        elif self.fault == "exits":
            os._exit(0)
        elif self.fault == "hangs":
            time.sleep(600)
        super().__init__(**keywords)
