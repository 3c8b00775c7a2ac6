"""File -> Graph. Knows model formats and nothing of Arm NN."""

from explorer.model.files import read_model
from explorer.model.graph import ABSENT, Graph, Operator, Quantization, Signature, Subgraph, Tensor

__all__ = ["ABSENT", "Graph", "Operator", "Quantization", "Signature", "Subgraph", "Tensor", "read_model"]
