"""Small generated graphs, and their comparison with the real delegate. See README.md here."""

from tests.graphs.builder import GraphBuilder, Quant, Spec, Tensor
from tests.graphs.case import Case, to_tflite, write_model

__all__ = ["Case", "GraphBuilder", "Quant", "Spec", "Tensor", "to_tflite", "write_model"]
