operators:
  EQUAL, NOT_EQUAL, GREATER, GREATER_EQUAL, LESS, LESS_EQUAL:
    label: COMPARISON
    inputs: [left, right]
    constants: [left, right]

rules:
  - operators: [EQUAL, NOT_EQUAL, GREATER, GREATER_EQUAL, LESS, LESS_EQUAL]
    checks:
      - id: cpu-comparison-type
        backends: CpuAcc
        stage: validate
        when: {type_not_in: {of: left, types: [U8, QASYMM8, QASYMM8_SIGNED, F16, S32, F32]}}
        message: ITensor data type {acl_type} not supported by this kernel
        source: acl/src/cpu/kernels/CpuElementwiseKernel.cpp
        cause: data-type
      - id: comparison-ranks-differ
        stage: load
        fixed_in: "24.05"
        when: {ranks_differ: {of: [left, right]}}
        message: >-
          ComparisonQueueDescriptor: Tensors input_0 & input_1 must have the same number of dimensions in order to
          be broadcasted
        why: The support check pads the lower rank, but the layer that is built keeps it, so loading fails.
        source: armnn/src/backends/backendsCommon/WorkloadData.cpp
        cause: shape
        rewrites: match-ranks
