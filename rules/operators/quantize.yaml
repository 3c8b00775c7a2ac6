operators:
  QUANTIZE: {constants: input}
  DEQUANTIZE: {constants: input, skip: scalar-output}

rules:
  - backends: [GpuAcc, CpuAcc]
    stage: validate
    message: ITensor data type {acl_type} not supported by this kernel
    cause: data-type
    checks:
      - operators: QUANTIZE
        source: acl/src/cpu/kernels/CpuQuantizeKernel.cpp
        checks:
          - {id: quantize-input-type, when: {type_not_in: {of: input, types: [F32, F16, QASYMM8, QASYMM8_SIGNED]}}}
          - {id: quantize-output-type, when: {type_not_in: {of: output, types: [QASYMM8, QASYMM8_SIGNED]}}}
      - operators: DEQUANTIZE
        source: acl/src/cpu/kernels/CpuDequantizeKernel.cpp
        checks:
          - {id: dequantize-float16, when: {all: [{not_constant: {of: input}}, &half {type_in: {of: input, types: F16}}]},
             why: Compute Library dequantizes integers only.}
          - {id: dequantize-float16-weights, when: {all: [{constant: {of: input}}, *half]}, fixed_in: "23.11",
             why: "Compute Library dequantizes integers only, so TFLite expands these weights and they reach Arm NN as inputs."}
