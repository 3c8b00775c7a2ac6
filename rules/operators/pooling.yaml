operators:
  AVERAGE_POOL_2D, MAX_POOL_2D, L2_POOL_2D: {label: POOLING_2D, constants: input, activation: before}
  AveragePool3D, MaxPool3D: {label: POOLING_3D, constants: input}

shared:
  - &fp16
    backends: CpuAcc
    when: {type_in: {of: input, types: F16}}
    message: This CPU architecture does not support F16 data type, you need v8.2 or above
    why: Debian's build has no FP16 kernels for the CPU. A build for Armv8.2 takes it.
    confirmed: false
  - &type
    backends: [GpuAcc, CpuAcc]
    when: {type_not_in: {of: input, types: [F32, F16, QASYMM8, QASYMM8_SIGNED]}}
    message: ITensor data type {acl_type} not supported by this kernel
  - &reference
    backends: CpuRef
    when: {type_not_in: {of: input, types: [F32, F16, QAsymmS8, UINT8, INT16]}}
    source: armnn/src/backends/reference/RefLayerSupport.cpp

rules:
  - operators: [AVERAGE_POOL_2D, MAX_POOL_2D, L2_POOL_2D]
    stage: validate
    source: acl/src/cpu/kernels/CpuPool2dKernel.cpp, acl/src/gpu/cl/kernels/ClPool2dKernel.cpp
    cause: data-type
    checks:
      - {id: cpu-pool-fp16, <<: *fp16}
      - {id: pool-type, <<: *type}
      - {id: ref-pool-type, <<: *reference, message: "Reference poolind2d: input is not a supported type."}

  # From reading alone: the lab has no TFLite kernel for these custom operators.
  - operators: [AveragePool3D, MaxPool3D]
    stage: validate
    source: acl/src/cpu/kernels/CpuPool3dKernel.cpp, acl/src/gpu/cl/kernels/ClPool3dKernel.cpp
    cause: data-type
    confirmed: false
    checks:
      - {id: pool3d-before-23-02, stage: visit, when: always, fixed_in: "23.02", cause: operator,
         message: "Operator CUSTOM [32] is not supported by armnn_delegate.", why: "This release of the delegate has no code for {operator}.",
         source: armnn/delegate/classic/src/armnn_delegate.cpp}
      - {id: cpu-pool3d-fp16, <<: *fp16}
      - {id: pool3d-type, <<: *type}
      - {id: ref-pool3d-type, <<: *reference, message: "Reference poolind3d: input is not a supported type."}
