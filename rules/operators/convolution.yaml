operators:
  CONV_2D: {label: CONV2D, inputs: [input, weights, bias], activation: before}
  DEPTHWISE_CONV_2D: {label: DEPTHWISE_CONV2D, inputs: [input, weights, bias], activation: before}
  CONV_3D: {label: CONV3D, inputs: [input, weights, bias], activation: before}

shared:
  - &hybrid {all: [{type_in: {of: input, types: FLOAT32}}, {types_differ: {of: [input, weights]}}]}
  - &per-channel {type_in: {of: weights, types: QSymmS8}}
  - &not-8-bit {type_not_in: {of: input, types: [INT8, UINT8]}}
  - &input-type {type_not_in: {of: input, types: [QASYMM8, QASYMM8_SIGNED, F16, F32]}}
  - &mixed {types_differ: {of: [input, weights]}}

rules:
  - {id: conv-grouped, operators: CONV_2D, stage: visit, since: "24.11", when: convolution_grouped, cause: parameter,
     message: "TfLiteArmnnDelegate: Group convolution is not supported.", rewrites: split-groups,
     source: armnn/delegate/opaque/src/Convolution.hpp}

  # A constant bias. From 23.11 the visitor counts the DEQUANTIZE of a constant as one.
  - stage: validate
    cause: non-constant
    checks:
      - operators: CONV_2D
        backends: GpuAcc
        message: ArmNN ClDepthwiseConv2dWorkload does not support non constant bias.
        source: armnn/src/backends/cl/workloads/ClConvolution2dWorkload.cpp
        checks:
          - {id: gpu-conv-bias-computed, when: {computed_at_run_time: {of: bias}}}
          - {id: gpu-conv-bias-dequantized, when: {dequantized_constant: {of: bias}}, fixed_in: "23.11"}
      - operators: CONV_2D
        backends: CpuAcc
        fixed_in: "23.11"
        message: ArmNN NeonConvolution2dWorkload does not support non constant bias.
        source: armnn/src/backends/neon/workloads/NeonConvolution2dWorkload.cpp
        checks:
          - {id: cpu-conv-bias-not-constant, when: {not_constant: {of: bias}}}
      - operators: DEPTHWISE_CONV_2D
        backends: CpuAcc
        message: ArmNN NeonDepthwiseConvolutionWorkload does not support non constant bias.
        source: armnn/src/backends/neon/workloads/NeonDepthwiseConvolutionWorkload.cpp
        checks:
          - {id: cpu-depthwise-bias-computed, when: {computed_at_run_time: {of: bias}}}
          - {id: cpu-depthwise-bias-dequantized, when: {dequantized_constant: {of: bias}}, fixed_in: "23.11"}
      - message: Dynamic weights are not supported
        checks:
          - operators: CONV_2D
            backends: [GpuAcc, CpuAcc]
            source: acl/src/runtime/NEON/functions/NEConvolutionLayer.cpp
            checks:
              - {id: conv-weights-computed, when: {computed_at_run_time: {of: weights}}}
              - {id: conv-weights-dequantized, when: {dequantized_constant: {of: weights}}, fixed_in: "23.11"}
          - operators: DEPTHWISE_CONV_2D
            backends: GpuAcc
            source: acl/src/runtime/CL/functions/CLDepthwiseConvolutionLayer.cpp
            checks:
              - {id: gpu-depthwise-weights-computed, when: {computed_at_run_time: {of: weights}}}
              - {id: gpu-depthwise-weights-dequantized, when: {dequantized_constant: {of: weights}}, fixed_in: "23.11"}

  - operators: CONV_2D
    stage: validate
    cause: data-type
    checks:
      - {id: conv-input-type, backends: [GpuAcc, CpuAcc], when: *input-type, source: acl/src/cpu/operators/CpuGemmConv2d.cpp,
         message: "ITensor data type {acl_type} not supported by this kernel"}
      - backends: GpuAcc
        source: acl/src/gpu/cl/operators/ClGemmConv2d.cpp
        checks:
          - {id: gpu-conv-weights-type, when: {all: [{not: *per-channel}, *mixed]}, message: Tensors have different data types}
          - {id: gpu-conv-grouped, when: convolution_grouped, cause: parameter, rewrites: split-groups,
             message: "(weights->dimension(idx_channel) * conv2d_info.num_groups) != src->dimension(idx_channel)"}
      - backends: CpuAcc
        source: acl/src/cpu/operators/CpuGemmConv2d.cpp
        checks:
          - {id: cpu-conv-grouped, when: convolution_grouped, cause: parameter, rewrites: split-groups,
             message: "weights->dimension(idx_channel) != src->dimension(idx_channel)"}
          - {id: cpu-conv-hybrid, when: *hybrid, message: Tensors have different data types}

  - operators: DEPTHWISE_CONV_2D
    stage: validate
    cause: data-type
    checks:
      - backends: GpuAcc
        source: acl/src/core/CL/kernels/CLDepthwiseConvolutionLayerNativeKernel.cpp
        checks:
          - {id: gpu-depthwise-weights-type, when: {all: [{quantized: {of: input}}, {not: *per-channel}, *mixed]},
             message: Tensors have different data types}
          - {id: gpu-depthwise-input-type, when: *input-type, message: "ITensor data type {acl_type} not supported by this kernel"}
          - {id: gpu-depthwise-multiplier, when: depth_multiplier_fractional, cause: shape,
             message: "weights->dimension(idx_c) != (input->dimension(idx_c) * conv_info.depth_multiplier)"}
          - {id: gpu-depthwise-hybrid, when: *hybrid, message: Tensors have different data types}
      - backends: CpuAcc
        source: acl/src/cpu/kernels/CpuDepthwiseConv2dNativeKernel.cpp
        checks:
          - {id: cpu-depthwise-input-type, when: *input-type, message: "ITensor data type {acl_type} not supported by this kernel"}
          - {id: cpu-depthwise-multiplier, when: depth_multiplier_fractional, cause: shape,
             message: "(src->dimension(0) * info.depth_multiplier) != weights->dimension(0)"}
          - {id: cpu-depthwise-hybrid-per-channel, when: {all: [*per-channel, *hybrid]},
             message: ITensor data type F32 not supported by this kernel}
          - {id: cpu-depthwise-hybrid, when: *hybrid, message: Tensors have different data types}

  - {id: conv3d-dilated, operators: CONV_3D, stage: validate, backends: [GpuAcc, CpuAcc], when: convolution_dilated, cause: parameter,
     message: "_info.dilation != Size3D(1U, 1U, 1U)", source: acl/src/cpu/kernels/CpuDirectConv3dKernel.cpp}

  - backends: CpuRef
    stage: validate
    cause: data-type
    source: armnn/src/backends/reference/RefLayerSupport.cpp
    checks:
      - {id: ref-conv-weights-type, operators: CONV_2D, when: {all: [*not-8-bit, *mixed]},
         message: "Reference Convolution2d: input and weights types mismatched."}
      - {id: ref-depthwise-weights-type, operators: DEPTHWISE_CONV_2D, when: {all: [*not-8-bit, *mixed]},
         message: "Reference DepthwiseConvolution2d: input and weights types mismatched."}

  - operators: CONV_2D
    stage: load
    cause: quantization
    source: armnn/src/backends/backendsCommon/WorkloadData.cpp
    checks:
      - id: conv-hybrid
        when: *hybrid
        message: "Convolution2dQueueDescriptor: input & weight must have identical data types."
        why: GpuAcc's support check lets per-channel weights through whatever the input's type, so loading fails.
