"""Small ONNX models, written in ONNX's text syntax."""

import onnx
import onnx.parser

import explorer

MIXED = """(int64[1,4] ids, float[1,4] x) => (int64[4] flat, float[1,4] y) <int64[1] s = {4}>
    { y = Relu(x) flat = Reshape(ids, s) }"""


def model_of(text):
    """Each node is named for its type and position, as in Relu_0."""
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 13]> main {text}')
    for index, node in enumerate(model.graph.node):
        node.name = f"{node.op_type}_{index}"
    return model


def saved(folder, model, name="model.onnx"):
    path = folder / name
    path.write_bytes((model_of(model) if isinstance(model, str) else model).SerializeToString())
    return path


def report(folder, model, log=None):
    if log:
        (folder / "run.log").write_text(log)
    return explorer.analyze(saved(folder, model), logs=[folder / "run.log"] * bool(log)).to_dict()
