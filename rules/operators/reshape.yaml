operators:
  RESHAPE: {inputs: [input, shape], constants: input}
  SQUEEZE: {constants: input}
  EXPAND_DIMS: {inputs: [input, axis], constants: input, skip: scalar-output}
  TRANSPOSE: {inputs: [input, permutation], constants: input}
  SHAPE: {constants: input, skip: scalar-output}
  FILL: {inputs: [shape, value], constants: shape}
  TILE: {inputs: [input, multiples], constants: input, skip: scalar-output}
  BROADCAST_TO: {inputs: [input, shape], delegated: false}
  RANK: {delegated: false}
rules:
  - {id: broadcast-to-not-implemented, operators: [BROADCAST_TO, RANK], stage: visit, when: always, cause: operator,
     message: "Operator {operator} [{code}] is not supported by armnn_delegate.", source: armnn/delegate/classic/src/armnn_delegate.cpp}
  - {id: shape-only-on-reference, operators: SHAPE, backends: [GpuAcc, CpuAcc], stage: validate, when: always, cause: operator,
     message: "", source: armnn/src/backends/cl/ClLayerSupport.cpp}
