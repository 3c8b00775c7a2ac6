"""Lines in the programs' own formats, from which the tests compose logs."""

from explorer.logs import LogText, read_logs

OPENING = """\
Info: ArmNN v33.0.0
Info: Initialization time: 12.50 ms.
INFO: TfLiteArmnnDelegate: Created TfLite ArmNN delegate.
"""
BEGUN = "Info: ArmnnSubgraph creation\n"
PARSED = BEGUN + "Info: Parse nodes to ArmNN time: 0.40 ms\n"
BUILT = PARSED + (
    "Info: Optimize ArmnnSubgraph time: 1.10 ms\n"
    "Info: Load ArmnnSubgraph time: 2.20 ms\n"
    "Info: Overall ArmnnSubgraph creation time: 3.90 ms\n"
)
INT64 = "ITensor data type S64 not supported by this kernel"
_SOURCES = {"GpuAcc": "src/gpu/cl/kernels/ClKernel.cpp:51", "CpuAcc": "src/cpu/kernels/CpuKernel.cpp:72"}


def refusal(layer, reason=INT64, backend="GpuAcc"):
    return f"WARNING: {layer}: not supported by armnn: in validate {_SOURCES[backend]}: {reason}\n"


def rejection(layer, reason=INT64):
    return refusal(layer, reason) + f"ERROR: {layer}: not supported by any specified backend\n"


def unsupported(operator):
    return f"ERROR: Operator {operator} [0] is not supported by armnn_delegate.\n"


def load_failure(layer, reason):
    return f"Error: An error occurred when preparing the network workloads:  {layer}QueueDescriptor: {reason}\n"


def read(text, run=None):
    return read_logs([LogText("pasted", text)], run=run)


def gist(log):
    return log.outcome, log.stage, log.release, log.backends, [(fault.id, fault.title) for fault in log.faults]
